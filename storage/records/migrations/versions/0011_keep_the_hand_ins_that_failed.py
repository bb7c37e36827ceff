"""Keep the hand-ins whose jobs were given up."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "unanswered",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("owner", sa.String(), nullable=False),
        sa.Column("created", sa.Double(), nullable=False),
        *(sa.Column(name, sa.String(), nullable=False) for name in ("course_id", "cause", "job", "record_id")),
        *(sa.Column(name, sa.String(), nullable=False) for name in ("lane", "tag")),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_unanswered_owner", "unanswered", ["owner"])
    op.create_index("ix_unanswered_created", "unanswered", ["created"])
