"""Keep when an assignment's marks were last exported."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.add_column("assignments", sa.Column("marks_exported", sa.Double(), nullable=False, server_default="0"))
