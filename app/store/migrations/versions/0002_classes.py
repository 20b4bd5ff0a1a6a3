"""Classes, students, challenge entries and the teacher key."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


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
        "classes",
        sa.Column("code", sa.String(16), nullable=False, unique=True),
        sa.Column("token", sa.String(64), nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
    )
    owned(
        "students",
        sa.Column("class_id", sa.String(32), nullable=False, index=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("token", sa.String(64), nullable=False),
        sa.Column("place", sa.Text, nullable=False),
        sa.Column("kept", sa.Text, nullable=False),
    )
    owned(
        "entries",
        sa.Column("class_id", sa.String(32), nullable=False, index=True),
        sa.Column("challenge", sa.Integer, nullable=False),
        sa.Column("validation_loss", sa.Double, nullable=False),
        sa.Column("scores", sa.Text, nullable=False),
        sa.Column("request", sa.Text, nullable=False),
    )
    op.create_table(
        "server_keys",
        sa.Column("name", sa.String(32), primary_key=True),
        sa.Column("token", sa.String(64), nullable=False),
    )
