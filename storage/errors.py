"""The product's one family of errors, and the three kinds that every service's failures are sorted into."""

import errno
import sqlite3
import ssl
from collections.abc import Iterator
from enum import StrEnum

_POSTGRES_DISK_FULL = "53100"


class Kind(StrEnum):
    PASSING = "passing"  # the same request may work later
    NEEDS_A_PERSON = "needs a person"  # no such request will work until someone mends the cause
    WRONG_REQUEST = "wrong request"  # this request will never work, though others do


class Service(StrEnum):
    """The services whose failures are watched until they are mended. The names are stored."""

    MODEL = "model"
    BUDGET = "budget"
    WEB = "web search"
    EMBEDDINGS = "embedding model"
    DISK = "disk"
    SLACK = "Slack"  # all of it
    CHANNEL = "Slack channel"
    SCOPES = "Slack scopes"
    POSTS = "Slack posts"
    UPLOADS = "Slack uploads"


class RubricateError(Exception):
    """A failure whose message is a plain sentence, fit to show a user."""

    kind = Kind.WRONG_REQUEST


class Refused(RubricateError):
    """An input or request that cannot be used. The message names the cause and the way out."""


class NeedsPerson(RubricateError):
    """A failure that lasts until someone mends its cause.

    `cause` is a clause, and `cure` a sentence for whoever runs the app. Neither holds a secret or a user's text.
    """

    kind = Kind.NEEDS_A_PERSON
    about = ""  # the part of the service, if only one is affected

    def __init__(self, service: str, cause: str, cure: str, message: str = "") -> None:
        self.service, self.cause, self.cure = service, cause, cure
        # Not `super()`: a subclass is also one of its service's errors, which have arguments of their own.
        RubricateError.__init__(self, message or self.advice)

    @property
    def advice(self) -> str:
        return f"{self.cause[:1].upper()}{self.cause[1:]}. {self.cure}"


def needs_person(error: BaseException) -> NeedsPerson | None:
    """Returns what a person must mend before this error will stop, whichever library raised it."""
    if is_full_disk(error):
        cure = "Make room on the disk that holds the data folder or the database."
        return NeedsPerson(Service.DISK, "the disk is full", cure)
    return next((each for each in (error, error.__cause__) if isinstance(each, NeedsPerson)), None)


def is_full_disk(error: BaseException) -> bool:
    """Says whether a full disk caused the error. It goes by the codes, since a locked store raises the same class."""
    return any(
        (isinstance(cause, OSError) and cause.errno in (errno.ENOSPC, errno.EDQUOT))
        # The second is what SQLite says when the index of its write-ahead log cannot grow.
        or getattr(cause, "sqlite_errorcode", None) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)
        or getattr(cause, "sqlstate", None) == _POSTGRES_DISK_FULL
        for cause in _causes(error)
    )


def is_bad_certificate(error: BaseException) -> bool:
    return any(isinstance(cause, ssl.SSLCertVerificationError) for cause in _causes(error))


def certificate_cure(variable: str = "SSL_CERT_FILE") -> str:
    return f"Check this machine's clock and, if the network inspects HTTPS, set {variable} to its authority's file."


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or error.__context__
