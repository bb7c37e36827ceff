"""Keep which drafts' feedback is held for a teacher to read."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("drafts", sa.Column("feedback_held", sa.Boolean(), nullable=False, server_default=sa.false()))
