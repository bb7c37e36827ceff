"""Keep what decides which draft counts, and what came of each adjustment."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column("works", sa.Column("chosen_before", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("works", sa.Column("preferred", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column("adjustments", sa.Column("detail", sa.String(), nullable=False, server_default=""))
