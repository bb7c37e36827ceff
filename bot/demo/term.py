"""Setting the example class up, by doing in the workspace what its teacher and students would."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from bot.demo.example_essays import ESSAYS, load, upload
from bot.sandbox import Sandbox
from bot.sandbox.actor import Actor
from bot.sandbox.slack_objects import Json, Message, controls
from storage.errors import Refused

_T = TypeVar("_T")
_TEACHER, _CLASS = "UTEACHER1", "CCLASS"
_LABEL = "An example, written by a model."
_PATIENCE = 300  # seconds for one step: the first run downloads the embedding model


class Stopped(Exception):
    """The visitor did not wait."""


class Term:
    def __init__(self, sandbox: Sandbox, stopped: Callable[[], bool]) -> None:
        self._sandbox, self._stopped, self._teacher = sandbox, stopped, Actor(sandbox, _TEACHER)
        self.threads: dict[str, Message] = {}  # each student's first message, by their id
        for name in dict.fromkeys(essay.student for essay in ESSAYS if essay.student):
            if f"@{name}" not in sandbox.named:
                sandbox.add_user(name)

    def set_work(self, question: str, cases_channel: str) -> None:
        course = {"name": "Example class", "teachers": self._sandbox.teacher_ids, "cases_channel": cases_channel}
        self._fill("/course", course)
        self._wait(lambda: _button([*self._dm(), *self._messages(_CLASS)], "Edit"))
        reading = ("Sleep and the school day.md", upload("reading.md")[1])
        assignment = {"title": "A later start", "question": question, "hold": "no"}
        self._fill("/assignment", assignment | {"rubric_file": [upload("rubric.csv")], "readings": [reading]})
        preview, block, button = self._wait(lambda: _button(self._dm(), "Confirm and announce"))
        self._teacher.act(preview, block["block_id"], button["action_id"])
        self._wait(lambda: _button(self._messages(_CLASS), "Submit"))

    def hand_in(self) -> None:
        """Returns once every essay has its review, or is with a teacher."""
        sent = []
        for essay in (essay for essay in ESSAYS if essay.student):
            id = self._sandbox.named[f"@{essay.student}"]
            first = self.threads.get(id)
            if first:
                self._wait_for_review(first)
            student = Actor(self._sandbox, id)
            sent.append(student.send(_LABEL, [upload(essay.file)], thread_ts=first.ts if first else None))
            self.threads.setdefault(id, sent[-1])
        for message in sent:
            self._wait_for_review(message)

    def show_guide(self, own_model: bool) -> None:
        guide = load("class/guide.yml")
        for step in (step for step in guide["steps"] if "file" in step):
            step["file"], self._sandbox.handouts[step["file"]] = upload(step["file"])
        about = [guide["about"], guide["with_a_model" if own_model else "without_a_model"]]
        self._sandbox.guide = {"about": " ".join(about), "steps": guide["steps"]}

    def _fill(self, command: str, entries: Json) -> None:
        self._teacher.command(command, channel=_CLASS)
        self._wait(lambda: (form := self._teacher.modal) and "submit" in form.body)
        if errors := self._teacher.submit({"channels": [_CLASS], **entries}):
            raise Refused(f"The example class could not be set up: {' '.join(errors.values())}")

    def _wait_for_review(self, sent: Message) -> None:
        """The first reply is the receipt."""
        self._wait(lambda: len(self._replies(sent)) > 1)

    def _replies(self, sent: Message) -> list[Message]:
        thread = self._sandbox.thread(sent.channel, sent.root_ts)
        return [message for message in thread if message.from_bot and message.ts > sent.ts and not message.files]

    def _dm(self) -> list[Message]:
        return self._messages(self._teacher.user.dm_channel)

    def _messages(self, channel: str) -> list[Message]:
        return [message for thread in self._sandbox.threads(channel, _TEACHER) for message in thread]

    def _wait(self, condition: Callable[[], _T | None]) -> _T:
        def unless_stopped() -> _T | None:
            if self._stopped():
                raise Stopped
            return condition()

        return self._sandbox.wait_until(unless_stopped, _PATIENCE)


def _button(messages: Iterable[Message], label: str) -> tuple[Message, Json, Json] | None:
    found = ((message, block, element) for message in messages for block, element in controls(message.blocks))
    return next((one for one in found if one[2]["type"] == "button" and one[2]["text"]["text"] == label), None)
