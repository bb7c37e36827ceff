"""What a person has to mend, the jobs that wait for that, and those that failed."""

from sqlalchemy.orm import Mapped, mapped_column

from storage.records.database import Dated, Row


class Outage(Dated, Row):
    """A failure that only a person can end. Its row lasts until they have."""

    __tablename__ = "troubles"

    service: Mapped[str]
    cause: Mapped[str]
    cure: Mapped[str]
    about: Mapped[str]  # the channel or the scopes, if it is about some
    worker: Mapped[str]  # that watches it: a key or a file may be bad on one machine alone
    tried: Mapped[float]  # when it was last seen to be there
    told: Mapped[bool] = mapped_column(default=False)


class DeferredJob(Dated, Row):
    """A job that is queued again once an outage has gone, and keeps no worker busy meanwhile."""

    __tablename__ = "parked_jobs"

    trouble_id: Mapped[str]
    job: Mapped[str]
    record_id: Mapped[str]
    lane: Mapped[str]
    tag: Mapped[str]


class Unanswered(Dated, Row):
    """A job on its owner's hand-in or message that was given up. It waits on their teachers' Home."""

    __tablename__ = "unanswered"

    course_id: Mapped[str]  # empty if it failed before its course was known
    cause: Mapped[str]
    job: Mapped[str]
    record_id: Mapped[str]
    lane: Mapped[str]
    tag: Mapped[str]
