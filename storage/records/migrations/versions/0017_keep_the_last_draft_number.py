"""Keep each piece of work's last draft number, so that a deleted draft's is not used again."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.add_column("works", sa.Column("last_number", sa.Integer(), nullable=False, server_default="0"))
    op.execute("UPDATE works SET last_number = (SELECT COALESCE(MAX(number), 0) FROM drafts WHERE work_id = works.id)")
