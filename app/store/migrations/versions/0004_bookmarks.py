"""A bookmark in each student's run."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    student = sa.ForeignKey("students.id", ondelete="CASCADE")
    op.create_table(
        "bookmarks",
        sa.Column("student_id", sa.String(32), student, primary_key=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
