"""Keep when an assignment closed."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("assignments", sa.Column("closed_since", sa.Double(), nullable=False, server_default="0"))
