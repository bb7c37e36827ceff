"""What a turn works with."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from langgraph.graph.state import CompiledStateGraph

from bot.jobs.names import Job
from bot.outages import Troubles
from bot.payloads import OnAssignment
from bot.services import Services
from bot.slack.api import NOT_A_MEMBER, Api, ChannelLost, SlackRefused, web_client
from bot.slack.blocks import Block, Message, notice
from bot.slack.names import named
from bot.slack.people import People
from bot.slack.posting import Place, Posted, Poster
from bot.slack.progress import Progress
from graphs import brief, paper
from graphs.essay import graph as essay
from storage.errors import NeedsPerson, Refused, RubricateError
from storage.records.classwork import Assignment
from storage.records.courses import FIRST, Course
from storage.records.messages import Request, charged_today
from storage.records.runs import Run


class WhichCourse(Refused):
    """The job is run again once its sender has said."""

    def __init__(self, request_id: str, courses: Sequence[Course]) -> None:
        super().__init__("Which course is this for?")
        self.request_id, self.courses = request_id, courses


class Bot:
    def __init__(self, services: Services) -> None:
        self.db, self.settings = services.db, services.settings
        self.services = replace(services, on_failure=self._on_failure)
        self.troubles = Troubles(self.db, self.settings.worker if self.settings.database_url else "")
        self.stopped = threading.Event()
        self.api = Api(web_client(services.settings), self._on_failure, partial(named, self.db))
        self.poster = Poster(self.api, self.db)
        self.progress = Progress(self.poster)
        self.people = People(self.api, self.db, services.settings.teachers, services.settings.teachers_channel)
        saver = services.saver
        self.graphs: dict[str, CompiledStateGraph[Any, Any, Any, Any]] = {
            "essay": essay.build(saver),
            "paper": paper.build(saver),
            "brief": brief.build(saver),
        }

    def request(self, job: Job) -> Request:
        return self.db.get(Request, job.id)

    def assignment(self, request: Request) -> Assignment:
        return self.db.get(Assignment, OnAssignment.of(request).assignment)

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

    def course_for(self, request: Request, among: Sequence[Course] | None = None) -> Course:
        """Raises `WhichCourse` only when neither the sender nor the channel tells."""
        courses = among or self.people.courses_of(request.owner, request.channel)
        fitting = [course for course in courses if course.id == request.course_id] or courses
        if len(fitting) > 1:
            raise WhichCourse(request.id, fitting)
        return fitting[0]

    def try_the_model_again(self) -> None:
        if model := self.services.model:
            model.breaker.reset()

    def teachers_places(self, owner: str, assistant: str | None = None, course_id: str = FIRST) -> list[Place]:
        """Where to reach a course's staff about one person, out of the class's sight."""
        channel = self.people.courses.get(course_id).cases_channel
        shared = channel if channel and self.people.members(channel) else None
        alone = [] if shared else list(self.people.courses.staff(course_id))
        if assistant and assistant not in alone and not (shared and self.people.is_in(assistant, [shared])):
            alone.append(assistant)
        return [Place(owner, where) for where in (shared, *map(self.poster.dm, alone)) if where]

    def tell_teachers(
        self, key: str, said: Message, owner: str, course_id: str, assistant: str | None = None
    ) -> list[Posted]:
        """By DM, if their channel turns out to take no posts."""
        places = self.teachers_places(owner, assistant, course_id)
        try:
            return [self.poster.post(f"{key}:{place.channel}", place, said) for place in places]
        except SlackRefused as error:
            if error.code not in NOT_A_MEMBER:
                raise
        staff = dict.fromkeys(filter(None, [*self.people.courses.staff(course_id), assistant]))
        return [self.poster.post(f"{key}:{dm}", Place(owner, dm), said) for dm in map(self.poster.dm, staff)]

    def link(self, channel: str, ts: str) -> str:
        return f"{self._workspace_url}archives/{channel}/p{ts.replace('.', '')}?thread_ts={ts}&cid={channel}"

    def _on_failure(self, error: RubricateError) -> None:
        """A channel that no course relies on is only the business of whoever used the bot there."""
        if isinstance(error, ChannelLost) and not self.people.courses.relying_on(error.channel):
            return
        if isinstance(error, NeedsPerson):
            self.troubles.report(error)

    @cached_property
    def _workspace_url(self) -> str:
        return str(self.api.call("auth.test").get("url") or "https://slack.com/").rstrip("/") + "/"


JobHandler = Callable[[Bot, Job], list[Job]]


def place_of(row: Request | Run) -> Place:
    """The thread that a request or a run belongs to. A message is the start of its own."""
    return Place(row.owner, row.channel, row.thread_ts or (row.ts if isinstance(row, Request) else ""))
