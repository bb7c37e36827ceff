"""Keep a reading's authors, year and DOI."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("readings", sa.Column("publication", sa.JSON(), nullable=False, server_default="{}"))
