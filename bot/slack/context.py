"""What every listener and job works with: the services, and the ways to reach Slack. It holds no rules."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial

from bot.actions.runs import graph_for
from bot.jobs.names import Job, JobName
from bot.outages import Outages
from bot.payloads import OnAssignment
from bot.services import Services
from bot.slack.api import Api, web_client
from bot.slack.blocks import Block, notice
from bot.slack.failures import ChannelLost
from bot.slack.naming import named
from bot.slack.people import People
from bot.slack.posting import Place, Poster
from bot.slack.progress import Progress
from storage.errors import NeedsPerson, RubricateError
from storage.records.classwork import Assignment
from storage.records.messages import Request
from storage.records.runs import Run, RunKind


class Bot:
    def __init__(self, services: Services) -> None:
        self.db, self.settings = services.db, services.settings
        self.outages = Outages(self.db, self.settings.worker if self.settings.database_url else "")
        self.stopped = threading.Event()
        self.api = Api(
            web_client(services.settings), self._on_failure, partial(named, self.db, self.settings.command_prefix)
        )
        self.poster = Poster(self.api, self.db)
        self.progress = Progress(self.poster)
        self.people = People(self.api, self.db, services.settings.teachers, services.settings.teachers_channel)
        self.services = replace(services, on_failure=self._on_failure, look_up=self.people.look_up)
        for kind in (RunKind.ESSAY, RunKind.PAPER, RunKind.BRIEF):  # now, so that no student waits for it
            graph_for(kind, services.saver)

    def request(self, job: Job) -> Request:
        return self.db.get(Request, job.id)

    def assignment(self, request: Request) -> Assignment:
        return self.db.get(Assignment, OnAssignment.of(request).assignment)

    def say(self, about: Request | Run, text: object, *buttons: Block | None, key: str = "reply") -> None:
        self.poster.post(f"{about.id}:{key}", place_of(about), notice(text, *buttons))

    def whisper(self, request: Request, text: object, *buttons: Block | None) -> None:
        place = Place(request.owner, request.channel, request.thread_ts)
        self.poster.whisper(f"{request.id}:notice", place, notice(text, *buttons))

    def try_the_model_again(self) -> None:
        if model := self.services.model:
            model.breaker.reset()

    def link(self, channel: str, ts: str) -> str:
        return f"{self._workspace_url}archives/{channel}/p{ts.replace('.', '')}?thread_ts={ts}&cid={channel}"

    def _on_failure(self, error: RubricateError) -> None:
        """Report a failure that needs a person, unless it is the loss of a channel that no course relies on."""
        if isinstance(error, ChannelLost) and not self.people.courses.relying_on(error.channel):
            return
        if isinstance(error, NeedsPerson):
            self.outages.report(error)

    @cached_property
    def _workspace_url(self) -> str:
        return str(self.api.call("auth.test").get("url") or "https://slack.com/").rstrip("/") + "/"


JobHandler = Callable[[Bot, Job], list[Job]]
Handlers = dict[JobName, JobHandler]


def place_of(row: Request | Run) -> Place:
    """The thread that a request or a run belongs to. A message is the start of its own."""
    return Place(row.owner, row.channel, row.thread_ts or (row.ts if isinstance(row, Request) else ""))
