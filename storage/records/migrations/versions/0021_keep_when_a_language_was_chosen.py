"""Keep when a language of feedback was chosen."""

import sqlalchemy as sa
from alembic import op

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    op.add_column("preferences", sa.Column("created", sa.Double(), nullable=False, server_default="0"))
    op.create_index("ix_preferences_created", "preferences", ["created"])
