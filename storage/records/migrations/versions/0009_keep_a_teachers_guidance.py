"""Keep a course's guidance, and what was learned from a teacher's edits."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("courses", sa.Column("guidance", sa.String(), nullable=False, server_default=""))
    _create(
        "guidance_proposals",
        sa.Column("lines", sa.JSON(), nullable=False),
        sa.Column("draft_ids", sa.JSON(), nullable=False),
        sa.Column("decided_in", sa.String(), nullable=False),
    )
    _create(
        "voice_comments",
        sa.Column("draft_id", sa.String(), nullable=False, index=True),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("proposal_id", sa.String(), nullable=False),
    )


def _create(table: str, *columns: sa.Column[str]) -> None:
    op.create_table(
        table,
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("owner", sa.String(), nullable=False, index=True),
        sa.Column("created", sa.Double(), nullable=False, index=True),
        sa.Column("assignment_id", sa.String(), nullable=False, index=True),
        *columns,
    )
