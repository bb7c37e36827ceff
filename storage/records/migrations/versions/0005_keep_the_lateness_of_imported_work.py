"""Keep the lateness of imported work."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("drafts", sa.Column("days_late", sa.Integer(), nullable=True))
