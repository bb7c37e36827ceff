"""Index the runs by their state and setback together, so that finding those that failed reads no others."""

from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.drop_index("ix_runs_state", "runs")
    op.drop_index("ix_runs_setback", "runs")
    op.create_index("ix_runs_state_setback", "runs", ["state", "setback"])
