"""What people sent to the bot, and what it posted."""

from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Mapped, mapped_column

from storage import clock
from storage.records.database import Database, Dated, Row

DAY = 24 * 60 * 60


class Request(Dated, Row):
    """A message, command, click or form, stored before it is acknowledged. A job's argument is its id."""

    __tablename__ = "requests"

    channel: Mapped[str] = mapped_column(default="")  # none means the sender's DM
    thread_ts: Mapped[str] = mapped_column(default="")
    ts: Mapped[str] = mapped_column(default="")  # of a message
    text: Mapped[str] = mapped_column(default="")
    files: Mapped[list[dict[str, Any]]] = mapped_column(default_factory=list)
    fields: Mapped[dict[str, Any]] = mapped_column(default_factory=dict)
    charged: Mapped[bool] = mapped_column(default=False)  # against the daily allowance
    course_id: Mapped[str] = mapped_column(default="")  # once it is known
    about: Mapped[str] = mapped_column(default="", index=True)  # a student's run or work, with which this is deleted

    @property
    def sent_at(self) -> float:
        return float(self.ts) if self.ts else self.created


class Post(Dated, Row):
    """The intent to post something once. `ts` is set when it is known to have arrived."""

    __tablename__ = "posts"

    channel: Mapped[str]
    ts: Mapped[str] = mapped_column(default="")


class Person(Row):
    """A class member's name and address, for exported grades."""

    __tablename__ = "people"

    name: Mapped[str]
    email: Mapped[str]
    human: Mapped[bool] = mapped_column(default=True)  # a channel's members include apps


def known_as(db: Database, user: str) -> list[str]:
    """Return the name and the email that are on record for someone."""
    return list(filter(None, (person.name, person.email))) if (person := db.find(Person, user)) else []


def recent_messages(db: Database, owner: str, channel: str, since: float) -> list[Request]:
    query = select(Request).filter_by(owner=owner, channel=channel).where(Request.ts != "", Request.created >= since)
    return sorted(db.all(query), key=lambda request: request.sent_at)


def charged_today(db: Database, owner: str) -> int:
    today = select(func.count()).where(Request.owner == owner, Request.charged, Request.created > clock.now() - DAY)
    return db.all(today)[0]
