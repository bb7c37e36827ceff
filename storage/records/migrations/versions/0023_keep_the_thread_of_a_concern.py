"""Keep the thread in which a student was told of a concern."""

import sqlalchemy as sa
from alembic import op

revision = "0023"
down_revision = "0022"


def upgrade() -> None:
    op.add_column("concerns", sa.Column("thread_ts", sa.String(), nullable=False, server_default=""))
