"""Keep which work has outlasted a concern that its owner raised, and which is a group's."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.add_column("works", sa.Column("shielded", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("works", sa.Column("is_group", sa.Boolean(), nullable=False, server_default=sa.false()))
