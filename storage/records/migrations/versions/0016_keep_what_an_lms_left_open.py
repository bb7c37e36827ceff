"""Keep how late an imported draft was, and who shares a group's work."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.add_column("drafts", sa.Column("lateness", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column("works", sa.Column("group_of", sa.String(), nullable=False, server_default=""))
