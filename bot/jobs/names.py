"""What a job is. The values of job names and queue names are stored data."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import Protocol, Self

from storage.records import digest


class Queue(StrEnum):
    QUICK = "quick"  # clicks and commands
    INTAKE = "intake"  # reading what was sent, and the receipt
    REVIEWS = "reviews"
    PAPERS = "papers"  # and other slow reading
    FILES = "files"  # Slack takes uploads more slowly than posts, so no result waits for one


class TellFailure(Enum):
    """Where the sender of a request hears that its job failed. A run's failure is always told in its thread."""

    BY_DM = auto()  # what went wrong with a click or a command is not the channel's business
    IN_THREAD = auto()


class JobName(StrEnum):
    """A kind of job, with the queue that it runs in. Each feature lists its own in a subclass, in its `ids.py`."""

    queue: Queue
    tell_failure: TellFailure

    def __new__(cls, name: str, queue: Queue = Queue.QUICK, tell_failure: TellFailure = TellFailure.BY_DM) -> Self:
        member = str.__new__(cls, name)
        member._value_, member.queue, member.tell_failure = name, queue, tell_failure
        return member


def job_named(stored: str) -> JobName:
    """Return the kind of job that has this stored name, whichever feature declares it."""
    return {str(name): name for names in JobName.__subclasses__() for name in names}[stored]


class SharedJob(JobName):
    """The jobs that are started from below the feature that handles them."""

    REFRESH_HOME = "refresh_home"
    CHECK_COMMAND = "heed_command"
    REVIEW = "review", Queue.REVIEWS
    HOME = "home"
    BRIEF = "brief", Queue.REVIEWS
    PAPER = "paper", Queue.PAPERS
    POST_CARDS = "post_cards"
    CLOSE_CARDS = "close_cards"
    ASK_FOR_MARKS = "ask_for_marks"
    SCORE_EXAMPLES = "score_examples", Queue.PAPERS
    RECALIBRATE = "recalibrate"
    OFFER_IMPORT = "offer_import"


@dataclass(frozen=True)
class Job:
    """A job on one record. Jobs in the same lane of a queue run one at a time, in order."""

    name: JobName
    id: str
    lane: str
    tag: str = ""  # tells apart several jobs of one name on one record
    retry: str = ""  # tells a user's retry from the job that failed

    @property
    def queue(self) -> Queue:
        return self.name.queue

    @property
    def key(self) -> str:
        """The same for a job and its retries, so that what it posts is posted once."""
        return f"{self.id}:{self.name}:{self.tag}"


class Jobs(Protocol):
    def enqueue(self, job: Job) -> None:
        """Return only when the job is stored."""


def lane_of(user: str) -> str:
    """Return one person's lane. Jobs outlive a request to be forgotten, so they name nobody."""
    return digest(user)
