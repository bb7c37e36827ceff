"""What has been used of the model, and of each student's practice. Deleting work gives neither back."""

from collections.abc import Collection

from sqlalchemy import case, delete, func, select, update
from sqlalchemy.orm import Mapped, mapped_column

from storage import clock
from storage.records.database import Database, Dated, Row
from storage.records.messages import DAY


class Spending(Row):
    """The tokens of one day, on one assignment or on none, or those that are reserved for a review under way."""

    __tablename__ = "spending"

    day: Mapped[int] = mapped_column(index=True)  # since 1970, in UTC
    assignment_id: Mapped[str]
    tokens: Mapped[int]


class Practice(Dated, Row):
    """One practice review, under its run's id, for a day. It names a lane, and so no person."""

    __tablename__ = "practice"

    lane: Mapped[str] = mapped_column(index=True)


def spend(db: Database, assignment_id: str, tokens: int) -> None:
    row = Spending(id=f"{(day := _today())}:{assignment_id}", owner="", day=day, assignment_id=assignment_id, tokens=0)
    while True:
        with db.write() as session:
            more = update(Spending).filter_by(id=row.id).values(tokens=Spending.tokens + tokens)
            if session.connection().execute(more).rowcount:
                return
        db.add(row)


def reserve(db: Database, reservation: str, tokens: int, budget: int) -> bool:
    """Counts tokens as spent ahead of their use, unless the day's budget has gone, and says whether it did."""
    with db.write() as session:
        others = select(func.sum(Spending.tokens)).filter_by(day=_today()).where(Spending.id != reservation)
        if (session.scalar(others) or 0) >= budget:
            return False
        session.merge(Spending(id=reservation, owner="", day=_today(), assignment_id="", tokens=tokens))
        return True


def use_reserved(db: Database, reservation: str, tokens: int) -> None:
    """Takes tokens that are now really spent off a reservation."""
    left = case((Spending.tokens > tokens, Spending.tokens - tokens), else_=0)
    with db.write() as session:
        session.execute(update(Spending).filter_by(id=reservation).values(tokens=left))


def spent_today(db: Database) -> int:
    return db.all(select(func.sum(Spending.tokens)).filter_by(day=_today()))[0] or 0


def spent_on(db: Database, assignment_ids: Collection[str]) -> dict[str, int]:
    each = select(Spending.assignment_id, func.sum(Spending.tokens)).group_by(Spending.assignment_id)
    with db.read() as session:
        return dict(session.execute(each.where(Spending.assignment_id.in_(assignment_ids))).all())


def practice_today(db: Database, lane: str) -> list[Practice]:
    """Returns a lane's practice reviews of the last 24 hours, oldest first."""
    recent = select(Practice).filter_by(lane=lane).where(Practice.created > clock.now() - DAY)
    return db.all(recent.order_by(Practice.created))


def drop_old_practice(db: Database) -> None:
    with db.write() as session:
        session.execute(delete(Practice).where(Practice.created <= clock.now() - DAY))


def _today() -> int:
    return int(clock.now() // DAY)
