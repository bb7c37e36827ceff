"""Keep when an assignment opened or closed."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("assignments", sa.Column("state_since", sa.Double(), nullable=False, server_default="0"))
