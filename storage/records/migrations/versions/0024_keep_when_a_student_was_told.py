"""Keep when a student was last told of a concern."""

import sqlalchemy as sa
from alembic import op

revision = "0024"
down_revision = "0023"


def upgrade() -> None:
    op.add_column("concerns", sa.Column("told_at", sa.Double(), nullable=False, server_default="0"))
