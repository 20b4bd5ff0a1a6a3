"""Progress through lessons."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "progress",
        sa.Column("owner", sa.String(64), primary_key=True),
        sa.Column("lesson", sa.String(100), primary_key=True),
        sa.Column("step", sa.String(32), primary_key=True),
        sa.Column("answer", sa.Integer),
        sa.Column("outcome", sa.Text),
    )
