"""Keep the file name or link by which a reading is replaced."""

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    op.add_column("readings", sa.Column("key", sa.String(), nullable=False, server_default=""))
