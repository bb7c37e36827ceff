"""Keep what catching up needs."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "bookmarks",
        sa.Column("read_until", sa.Double(), nullable=False),
        sa.Column("forgotten", sa.Double(), nullable=False),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("owner", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    with op.batch_alter_table("bookmarks", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_bookmarks_owner"), ["owner"], unique=False)

    op.create_table(
        "hearing",
        sa.Column("first", sa.Double(), nullable=False),
        sa.Column("last", sa.Double(), nullable=False),
        sa.Column("gap_start", sa.Double(), nullable=True),
        sa.Column("gap_end", sa.Double(), nullable=False),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("owner", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    with op.batch_alter_table("hearing", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_hearing_owner"), ["owner"], unique=False)

    op.create_table(
        "held_jobs",
        sa.Column("job", sa.String(), nullable=False),
        sa.Column("request_id", sa.String(), nullable=False),
        sa.Column("lane", sa.String(), nullable=False),
        sa.Column("tag", sa.String(), nullable=False),
        sa.Column("retry", sa.String(), nullable=False),
        sa.Column("release_at", sa.Double(), nullable=False),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("owner", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    with op.batch_alter_table("held_jobs", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_held_jobs_lane"), ["lane"], unique=False)
        batch_op.create_index(batch_op.f("ix_held_jobs_owner"), ["owner"], unique=False)
