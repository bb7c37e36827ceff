"""The stores and clients that a process holds, built from the settings."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import TYPE_CHECKING

from sqlalchemy.exc import DatabaseError

from bot.budget import probe_budget
from bot.settings import DEFAULT_MODEL, Settings
from bot.tracing import tracing
from graphs.anonymity.blanking import Writer
from graphs.clients.arxiv_wikipedia import Sources
from graphs.clients.crossref import Registry
from graphs.clients.model import Model, ModelSession
from graphs.clients.model_config import ModelConfig
from graphs.clients.web import Web
from graphs.facts import Research
from graphs.gate import PROFILES, Policy
from storage.checkpoints import Saver, postgres_saver, sqlite_saver
from storage.disk import probe_disk
from storage.errors import Refused, RubricateError, Service
from storage.library import Library
from storage.library.embeddings import probe_embeddings
from storage.records import Database
from storage.records.messages import known_as
from storage.records.runs import Run
from storage.records.spending import spend

if TYPE_CHECKING:
    from bot.classroom.courses import Courses

TERMINAL = "terminal"  # the owner of whatever comes from the command line
# Gives a model to use in place of the usual one, or of none: for a run or, with no run, for work on a whole class.
StandIn = Callable[[Database, Run | None], Model | None]


@dataclass(frozen=True)
class Services:
    settings: Settings
    db: Database
    saver: Saver
    library: Library
    sources: Sources
    model: Model | None
    web: Web | None
    on_failure: Callable[[RubricateError], None] = lambda error: None  # of a service, in any workflow
    registry: Registry | None = None
    stand_in: StandIn | None = None
    look_up: Callable[[str], Sequence[str]] = lambda user: ()  # the name and email of someone who is not on record

    @property
    def policy(self) -> Policy:
        limits = {"max_seconds": self.settings.run_seconds, "max_tokens": self.settings.run_tokens}
        return PROFILES[self.settings.profile].model_copy(update=limits)

    @property
    def courses(self) -> "Courses":
        from bot.classroom.courses import Courses  # on use, since it brings the essay's graph with it

        return Courses(self.db, self.settings.teachers, self.settings.teachers_channel)

    def model_for(self, run: Run | None = None) -> Model | None:
        """Return the model for a run or, with no run, for work on a whole class."""
        return (self.stand_in(self.db, run) if self.stand_in else None) or self.model

    def within(self, course: str | None) -> "Services":
        """Return these services with only one course's readings. Among several, it must be named."""
        return replace(self, library=self.library.of(self.courses.named(course).id))

    def session(self, owner: str = TERMINAL, fresh_since: float = 0, assignment_id: str = "") -> ModelSession:
        session = ModelSession(
            self.model, self.db, owner, fresh_since, self.settings.run_seconds, self.settings.run_tokens
        )
        session.on_spend, session.on_failure = partial(spend, self.db, assignment_id), self.on_failure
        session.blank = Writer(cache(lambda: known_as(self.db, owner) or self.look_up(owner))).blank
        return session

    def require_budget(self) -> None:
        if spent := self.probe(Service.BUDGET):
            raise spent

    def research(self, session: ModelSession, prefer: Sequence[str] = (), within: Library | None = None) -> Research:
        return Research(
            session, within or self.library, self.web, prefer=tuple(prefer), max_claims=self.settings.max_claims
        )

    def probe(self, service: str) -> RubricateError | None:
        """What is wrong now with the service that a `NeedsPerson` names, by one small request. For Slack, ask `Api`."""
        match service:
            case Service.MODEL:
                return self.model.probe() if self.model else None
            case Service.BUDGET:
                return probe_budget(self.db, self.settings.daily_tokens) if self.model else None
            case Service.WEB:
                return self.web.probe() if self.web else None
            case Service.EMBEDDINGS:
                return probe_embeddings(afresh=True)
            case Service.DISK:
                return probe_disk(self.db, self.settings.data_dir)
        return None  # such as arXiv, where fetching again is the only test


@contextmanager
def connect(settings: Settings) -> Iterator[Services]:
    with (
        open_records(settings) as db,
        _open_saver(settings) as saver,
        open_library(settings, db) as library,
        tracing(settings),
    ):
        settings.deletions.catch_up(db, saver)
        sources = Sources(settings.arxiv_url, settings.wikipedia_url, contact=settings.contact)
        registry = Registry(settings.crossref_url, settings.doi_url, settings.contact)
        yield Services(
            settings,
            db,
            saver,
            library,
            sources,
            model_of(settings),
            web_of(settings),
            registry=registry if settings.look_up_sources else None,
        )


def open_records(settings: Settings) -> closing[Database]:
    try:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        return closing(Database(settings.url_of("records")))
    except (OSError, DatabaseError) as error:
        name = "RUBRICATE_DATABASE_URL" if settings.database_url else "RUBRICATE_DATA_DIR"
        cause = str(getattr(error, "orig", error)).splitlines()[0]
        raise Refused(f"The records could not be opened ({cause}). Check {name}.") from None


def open_library(settings: Settings, db: Database) -> closing[Library]:
    return closing(Library(db, settings.data_dir / "library", settings.chroma_url))


def model_of(settings: Settings, retries: int = 2, patience: float = 3600) -> Model | None:
    if not (settings.openai_api_key or settings.openai_base_url):
        return None
    return Model(
        ModelConfig(
            name=settings.model,
            base_url=settings.openai_base_url,
            is_openai=not settings.openai_base_url or "api.openai.com" in settings.openai_base_url,
            api_key=settings.openai_api_key,
            timeout=settings.model_timeout,
            retries=retries,
            patience=patience,
            concurrency=settings.model_concurrency,
            reply_tokens=settings.model_reply_tokens,
            # Left to itself the default model reasons, and a model that cannot reason refuses to be told how much.
            effort=settings.model_effort or ("none" if settings.model.endswith(DEFAULT_MODEL) else None),
            temperature=settings.model_temperature,
        )
    )


def web_of(settings: Settings, patience: float = 600) -> Web | None:
    key = settings.tavily_api_key
    return Web(key.get_secret_value(), settings.tavily_url, patience=patience) if key else None


def _open_saver(settings: Settings) -> AbstractContextManager[Saver]:
    if settings.database_url:
        return postgres_saver(settings.postgres_url)
    return sqlite_saver(settings.data_dir / "checkpoints.sqlite")
