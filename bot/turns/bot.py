"""What a turn works with."""

import threading
from collections.abc import Callable
from functools import cached_property
from typing import Any

from langgraph.graph.state import CompiledStateGraph

from bot.services import Services
from bot.slack.api import Api, web_client
from bot.slack.people import People
from bot.slack.posting import Place, Poster
from bot.slack.progress import Progress
from bot.tasks import Task
from bot.views.blocks import Block, notice
from graphs import brief, paper
from graphs.essay import graph as essay
from storage.errors import Refused
from storage.records.classwork import Assignment
from storage.records.messages import Request, charged_today
from storage.records.runs import Run


class Bot:
    def __init__(self, services: Services) -> None:
        self.services, self.db, self.settings = services, services.db, services.settings
        self.stopped = threading.Event()
        self.api = Api(web_client(services.settings))
        self.poster = Poster(self.api, self.db)
        self.progress = Progress(self.poster)
        self.people = People(self.api, self.db, services.settings.teachers)
        saver = services.saver
        self.graphs: dict[str, CompiledStateGraph[Any, Any, Any, Any]] = {
            "essay": essay.build(saver),
            "paper": paper.build(saver),
            "brief": brief.build(saver),
        }

    def request(self, task: Task) -> Request:
        return self.db.get(Request, task.id)

    def assignment(self, request: Request) -> Assignment:
        return self.db.get(Assignment, request.fields["assignment"])

    def say(self, about: Request | Run, text: object, *buttons: Block | None, key: str = "reply") -> None:
        self.poster.post(f"{about.id}:{key}", place_of(about), notice(text, *buttons))

    def whisper(self, request: Request, text: object, *buttons: Block | None) -> None:
        place = Place(request.owner, request.channel, request.thread_ts)
        self.poster.whisper(f"{request.id}:notice", place, notice(text, *buttons))

    def charge(self, request: Request) -> None:
        """Count a request against its sender's daily allowance, once."""
        if request.charged or self.people.teaches(request.owner):
            return
        if charged_today(self.db, request.owner) >= (allowance := self.settings.daily_allowance):
            raise Refused(f"You have used your allowance of {allowance} requests in 24 hours. Try again tomorrow.")
        self.db.change(request, charged=True)

    def teachers_places(self, owner: str, assistant: str | None = None) -> list[Place]:
        """Where to reach the teachers about one person, out of the class's sight."""
        channel = self.settings.teachers_channel
        shared = channel if channel and self.people.members(channel) else None
        others = [user for user in (*self.people.teachers, assistant) if user]
        alone = [
            user
            for user in dict.fromkeys(others)
            if not shared or (user == assistant and not self.people.is_in(user, [shared]))
        ]
        return [Place(owner, where) for where in (shared, *map(self.poster.dm, alone)) if where]

    def link(self, channel: str, ts: str) -> str:
        return f"{self._workspace_url}archives/{channel}/p{ts.replace('.', '')}?thread_ts={ts}&cid={channel}"

    @cached_property
    def _workspace_url(self) -> str:
        return str(self.api.call("auth.test").get("url") or "https://slack.com/").rstrip("/") + "/"


Turn = Callable[[Bot, Task], list[Task]]


def place_of(row: Request | Run) -> Place:
    """The thread that a request or a run belongs to. A message is the start of its own."""
    return Place(row.owner, row.channel, row.thread_ts or (row.ts if isinstance(row, Request) else ""))
