"""Slack's payloads as plain objects, and refusals as private notices."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from slack_bolt import Ack, App, Respond

from bot.actions.field_error import FieldError
from bot.jobs.names import Job, JobName, Jobs, SharedJob, lane_of
from bot.manifest import prefixed
from bot.payloads import Payload
from bot.slack.blocks import Block, Message, modal, notice, section
from bot.slack.context import Bot
from bot.slack.form_values import elements_of, is_touched, value_of
from bot.slack.ids import SEPARATOR, Action, Form
from bot.slack.text import as_typed
from storage.errors import RubricateError
from storage.records import new_id
from storage.records.classwork import Assignment
from storage.records.messages import Request

Body = dict[str, Any]


@dataclass(frozen=True)
class Act:
    """What someone did: a command, a click or a submitted form."""

    bot: Bot
    jobs: Jobs
    user: str
    trigger_id: str
    channel: str = ""
    thread_ts: str = ""
    text: str = ""  # after a command, or on a button
    values: list[str] = field(default_factory=list)  # of a button, or of the button that opened a form
    inputs: Body = field(default_factory=dict)
    message_ts: str = ""
    modal_id: str = ""
    labels: dict[str, str] = field(default_factory=dict)  # of a form's inputs
    elements: dict[str, Block] = field(default_factory=dict)  # the same, as the form showed them

    @property
    def touched(self) -> Body:
        """The inputs that they changed. The rest may be out of date by now."""
        return {name: value for name, value in self.inputs.items() if is_touched(self.elements[name], value)}

    def enqueue(
        self,
        job_name: JobName,
        payload: Payload | None = None,
        *,
        text: str = "",
        files: Any = (),
        by_dm: bool = False,
        request_id: str = "",
        about: str = "",
        course_id: str = "",
        **fields: Any,
    ) -> bool:
        """Store the request and its job, and say whether the request is new."""
        request = Request(
            id=request_id or new_id(self.user, self.trigger_id),
            owner=self.user,
            channel="" if by_dm else self.channel,
            thread_ts="" if by_dm else self.thread_ts,
            text=text,
            files=list(files or ()),
            fields=payload.stored() if payload else fields,
            about=about,
            course_id=course_id,
        )
        new = self.bot.db.add(request)
        self.jobs.enqueue(Job(job_name, request.id, lane_of(self.user)))
        return new

    def open(self, view: Block, *values: str) -> None:
        self.show(self.holding(view, *values))

    def show(self, view: Block) -> None:
        """A modal that holds its values already."""
        if self.modal_id:
            self.bot.api.call("views.update", patience=0, view_id=self.modal_id, view=view)
        else:
            self.bot.api.call("views.open", patience=0, trigger_id=self.trigger_id, view=view)

    def holding(self, view: Block, *values: str) -> Block:
        """A modal that remembers where it was opened and for what."""
        return {**view, "private_metadata": json.dumps([self.channel, self.thread_ts, values or self.values])}

    def taught(self, assignment_id: str) -> Assignment:
        """The assignment, if this person teaches it."""
        assignment = self.bot.db.get(Assignment, assignment_id)
        self.bot.people.require_teacher(self.user, assignment)
        return assignment

    def led(self, assignment_id: str) -> Assignment:
        """The assignment, if this person may change it. A course's assistant only marks."""
        assignment = self.bot.db.get(Assignment, assignment_id)
        self.bot.people.require_setter(self.user, assignment)
        return assignment


class Router:
    """A handler may return something to show its sender in private. So is any refusal that it raises."""

    def __init__(self, app: App, bot: Bot, jobs: Jobs) -> None:
        self.app, self.bot, self.jobs = app, bot, jobs
        self.commands: list[str] = []
        self._handlers: dict[str, Callable[[Act], Message | None]] = {}
        self._clicks: dict[str, Callable[[Act], Message | None]] = {}

    def command(self, name: str, handler: Callable[[Act], Message | None]) -> None:
        def listener(ack: Ack, body: Body) -> None:
            text = as_typed(body.get("text") or "", styles=False)
            jobs = _Watched(self.jobs)
            act = Act(self.bot, jobs, body["user_id"], body["trigger_id"], body["channel_id"], text=text)
            reply = _reply(handler, act)
            if len(text.split()) > 1 and not jobs.used:  # a job that takes words is behind the intake pipeline
                act.enqueue(SharedJob.CHECK_COMMAND, text=text)
            if reply:
                ack(text=reply.text, blocks=reply.blocks)
            else:
                ack()

        self.commands.append(name)
        self._handlers[name] = handler
        self.app.command(prefixed(name, self.bot.settings.command_prefix))(listener)

    def as_command(self, act: Act) -> Message | None:
        """Run the command whose name and text a button holds."""
        name, *text = act.values
        return self._handlers[name](replace(act, text=SEPARATOR.join(text), values=[], thread_ts=""))

    def as_click(self, act: Act) -> Message | None:
        """Press the button that the chosen option of a `menu` stands for."""
        action, *values = act.values
        return self._clicks[action](replace(act, values=values))

    def click(self, action: Action, handler: Callable[[Act], Message | None]) -> None:
        def listener(ack: Ack, body: Body, respond: Respond) -> None:
            act = self._click(body)
            if reply := _reply(handler, act):
                with suppress(RubricateError, OSError):
                    if body.get("response_url"):
                        respond(
                            reply.text,
                            reply.blocks,
                            response_type="ephemeral",
                            replace_original=False,
                            thread_ts=act.thread_ts or None,
                        )
                    else:
                        act.open(modal("Rubricate", *reply.blocks))
            ack()

        self._clicks[action] = handler
        self.app.action(re.compile(rf"^{action}(\.\d+)?$"))(listener)

    def form(self, name: Form, handler: Callable[[Act], Block | None]) -> None:
        def listener(ack: Ack, body: Body) -> None:
            view = body["view"]
            channel, thread_ts, values = json.loads(view.get("private_metadata") or '["", "", []]')
            inputs = {block: value_of(*states.values()) for block, states in view["state"]["values"].items()}
            act = Act(
                self.bot,
                self.jobs,
                body["user"]["id"],
                body.get("trigger_id", ""),
                channel,
                thread_ts,
                values=values,
                inputs=inputs,
                labels={block["block_id"]: block["label"]["text"] for block in view["blocks"] if "label" in block},
                elements=elements_of(view),
            )
            try:
                next_view = handler(act)
            except FieldError as error:
                ack(response_action="errors", errors={error.field_name: str(error)})
                return
            except RubricateError as error:
                next_view = modal("Rubricate", section(_words(error)))
            ack(response_action="update", view=self.bot.api.named(next_view)) if next_view else ack()

        self.app.view(str(name))(listener)

    def _click(self, body: Body) -> Act:
        pressed, message, view = body["actions"][0], body.get("message") or {}, body.get("view") or {}
        return Act(
            self.bot,
            self.jobs,
            user=body["user"]["id"],
            trigger_id=body["trigger_id"],
            channel=(body.get("channel") or {}).get("id", ""),
            thread_ts=message.get("thread_ts", "") if message.get("thread_ts") != message.get("ts") else "",
            text=pressed.get("text", {}).get("text", ""),
            values=(pressed.get("selected_option") or pressed).get("value", "").split(SEPARATOR),
            message_ts=message.get("ts", ""),
            modal_id=view["id"] if view.get("type") == "modal" else "",
        )


@dataclass
class _Watched:
    jobs: Jobs
    used: bool = False

    def enqueue(self, job: Job) -> None:
        self.jobs.enqueue(job)
        self.used = True


def _reply(handler: Callable[[Act], Message | None], act: Act) -> Message | None:
    try:
        reply = handler(act)
    except RubricateError as error:
        reply = notice(_words(error))
    return reply and Message(*act.bot.api.named([reply.text, reply.blocks]))


def _words(error: RubricateError) -> object:
    """The message as it was given, so that our own mrkdwn stays mrkdwn."""
    return error.args[0]
