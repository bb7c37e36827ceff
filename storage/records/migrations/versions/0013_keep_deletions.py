"""Keep the deletions that were made or asked for, and find a request by the work that it is about."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_index("ix_requests_about", "requests", ["about"])
    op.create_table(
        "deletions",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("owner", sa.String(), nullable=False, index=True),
        sa.Column("before", sa.Double(), nullable=False),
        sa.Column("part", sa.String(), nullable=False),
        sa.Column("of", sa.String(), nullable=False),
        sa.Column("spared", sa.JSON(), nullable=False),
        sa.Column("repeated", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "deletion_requests",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("owner", sa.String(), nullable=False, index=True),
        sa.Column("created", sa.Double(), nullable=False, index=True),
        sa.Column("course_id", sa.String(), nullable=False),
        sa.Column("cards", sa.JSON(), nullable=False),
    )
