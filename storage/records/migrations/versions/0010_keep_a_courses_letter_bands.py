"""Keep the bands by which a course shows totals as letters."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("courses", sa.Column("letter_bands", sa.String(), nullable=False, server_default=""))
