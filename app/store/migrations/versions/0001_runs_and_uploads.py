"""Runs, uploads, shared links and test reveals."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def owned(name: str, *columns: sa.schema.SchemaItem) -> None:
    op.create_table(
        name,
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("owner", sa.String(64), nullable=False),
        sa.Column("created_at", sa.DateTime, nullable=False),
        *columns,
    )
    op.create_index(f"{name}_by_owner", name, ["owner", "created_at"])


def upgrade() -> None:
    owned(
        "runs",
        sa.Column("result", sa.Text, nullable=False),
        sa.Column("encoder", sa.Text, nullable=False),
        sa.Column("parameters", sa.LargeBinary, nullable=False),
    )
    owned(
        "uploads",
        sa.Column("description", sa.Text, nullable=False),
        sa.Column("cells", sa.LargeBinary, nullable=False),
        sa.Column("file", sa.LargeBinary, nullable=False),
    )
    owned("shares", sa.Column("content", sa.Text, nullable=False))
    op.create_table(
        "reveals",
        sa.Column("owner", sa.String(64), primary_key=True),
        sa.Column("seal", sa.String(64), primary_key=True),
        sa.Column("count", sa.Integer, nullable=False),
    )
