"""Setting the example class up, by doing in the workspace what its teacher and students would."""

from collections.abc import Callable, Iterable
from copy import copy
from pathlib import Path
from typing import TypeVar

from pydantic import SecretStr

from bot import manifest
from bot.demo.examples import CORRECTED, HANDED_IN, QUESTION, upload
from bot.features.marking.form_views import PART
from bot.sandbox import Sandbox
from bot.sandbox.actor import Actor
from bot.sandbox.limits import options_of
from bot.sandbox.slack_objects import Json, Message, View, controls
from bot.settings import Settings
from storage.errors import Refused

_T = TypeVar("_T")
_TEACHER, _CLASS, _CASES = "UTEACHER1", "CCLASS", "CTEACHERS"
_LABEL = "An example, written by a model."


class Stopped(Exception):
    """The visitor did not wait."""


class Term:
    def __init__(self, sandbox: Sandbox, patience: float = 300) -> None:
        """`patience` is the seconds that one step may take. The first run downloads the embedding model."""
        self._sandbox, self._patience, self._teacher = sandbox, patience, Actor(sandbox, _TEACHER)
        self.is_stopped: Callable[[], bool] = lambda: False
        self.threads: dict[str, Message] = {}  # each student's first message, by their name
        sandbox.commands = manifest.commands()
        for name in HANDED_IN:
            if f"@{name}" not in sandbox.named:
                sandbox.add_user(name)

    def settings(self, usual: Settings, folder: Path) -> Settings:
        """Return settings for an app in this workspace, whose records must not mix with a real one's."""
        return usual.model_copy(
            update={
                "slack_api_url": self._sandbox.api_url,
                "slack_bot_token": SecretStr(self._sandbox.bot_token),
                "slack_app_token": SecretStr(self._sandbox.app_token),
                "teachers": tuple(self._sandbox.teacher_ids),
                "teachers_channel": _CASES,
                "data_dir": folder,
                "deletions_file": folder / "deletions",
                "database_url": None,
                "chroma_url": None,
            }
        )

    def set_up(self) -> None:
        """Set the assignment, have its essays reviewed, and make the teacher's first corrections."""
        self.set_work()
        self.hand_in(HANDED_IN)
        for student, summary in CORRECTED.items():
            self.correct(student, summary)

    def hand_in(self, essays: dict[str, str]) -> None:
        """Have each student send a file, in their thread if they have one, and wait for the reviews."""
        sent = []
        for name, file in essays.items():
            first, student = self.threads.get(name), Actor(self._sandbox, self._sandbox.named[f"@{name}"])
            sent.append(student.send(_LABEL, [upload(file)], thread_ts=first.ts if first else None))
            self.threads.setdefault(name, sent[-1])
        self._wait(lambda: all(map(self._has_word_file, sent)))

    def correct(self, student: str, summary: str) -> None:
        """Have the teacher rewrite the summary of a student's letter."""
        self._teacher.open_tab("home")
        self._press("Open a student's work", lambda: [self._sandbox.homes.get(_TEACHER)])
        self._submit({"student": self._sandbox.named[f"@{student}"]})
        self._press("Edit", lambda: [self._teacher.modal])
        self._submit({PART.format("Summary"): summary})
        self._wait(lambda: any(summary in str(each.blocks) for each in self._thread(self.threads[student])))
        while self._teacher.modal:
            self._teacher.close_modal()

    def set_work(self) -> None:
        """Have the teacher make the course and announce its assignment."""
        self._sandbox.wait_connected()
        self._teacher.command("/course", channel=_CLASS)
        staff = {"teachers": self._sandbox.teacher_ids, "cases_channel": _CASES}
        self._submit({"name": "Example class", "channels": [_CLASS], **staff})
        self._wait(lambda: _button([*self._dm(), *self._messages(_CLASS)], "Edit"))
        self._teacher.command("/assignment", channel=_CLASS)
        reading = ("Sleep and the school day.md", upload("reading.md")[1])
        assignment = {"title": "A later start", "question": QUESTION, "hold": "no", "channels": [_CLASS]}
        self._submit(assignment | {"rubric_file": [upload("rubric.csv")], "readings": [reading]})
        self._press("Confirm and announce", self._dm)
        self._wait(lambda: _button(self._messages(_CLASS), "Submit"))

    def _press(self, label: str, places: Callable[[], Iterable[Message | View | None]]) -> None:
        place, block, button = self._wait(lambda: _button(map(copy, places()), label))  # as seen, since Home changes
        self._teacher.act(place, block["block_id"], button["action_id"], label)

    def _submit(self, entries: Json) -> None:
        self._wait(lambda: (form := self._teacher.modal) and "submit" in form.body)
        if errors := self._teacher.submit(entries):
            raise Refused(f"The example class could not be set up: {' '.join(errors.values())}")

    def _has_word_file(self, sent: Message) -> bool:
        """Say whether a review has ended, which it does with the marked-up essay."""
        return any(each.from_bot and each.files and each.ts > sent.ts for each in self._thread(sent))

    def _thread(self, sent: Message) -> list[Message]:
        return self._sandbox.thread(sent.channel, sent.root_ts)

    def _dm(self) -> list[Message]:
        return self._messages(self._teacher.user.dm_channel)

    def _messages(self, channel: str) -> list[Message]:
        return [message for thread in self._sandbox.threads(channel, _TEACHER) for message in thread]

    def _wait(self, condition: Callable[[], _T | None]) -> _T:
        def unless_stopped() -> _T | None:
            if self.is_stopped():
                raise Stopped
            return condition()

        return self._sandbox.wait_until(unless_stopped, self._patience)


def _button(places: Iterable[Message | View | None], label: str) -> tuple[Message | View, Json, Json] | None:
    """Return the first button with this label, or menu that offers it, with where it is."""
    found = ((place, block, element) for place in places if place for block, element in controls(place.blocks))
    return next((one for one in found if label in _labels(one[2])), None)


def _labels(control: Json) -> list[str]:
    return [each["text"]["text"] for each in ([control] if control["type"] == "button" else options_of(control))]
