"""Keep what a student has said since a concern was raised."""

import sqlalchemy as sa
from alembic import op

revision = "0022"
down_revision = "0021"


def upgrade() -> None:
    op.add_column("concerns", sa.Column("replies", sa.JSON(), nullable=False, server_default="{}"))
