"""An assignment with held feedback, which is marked in Word or released during a storm."""

from dataclasses import dataclass

from bot.sandbox.actor import Actor
from bot.slack.blocks import SEPARATOR
from tests.support.classroom import propose
from tests.support.marking_in_word import InWord
from tests.support.people import Message, Thread, View, controls
from tests.support.storm_seminar import Pupil

CHANNEL, WORKSHOP = "CWORKSHOP", "The workshop"
HELD, LET_GO = "reads the feedback on this assignment before it goes out", "has released your feedback"
RELEASE, SAVE = "Release held feedback", "Save 1 review"


@dataclass
class Writer(Pupil):
    asked_for_copy: bool = False
    returned: Thread | None = None  # where the teacher sent their marked copy
    preview: Message | None = None  # once Save was tried

    @property
    def summary(self):
        return f"What the teacher made of {self.person.name}."


class Workshop:
    """Its teacher is not the seminar's, so that each keeps one assignment on their desk."""

    def __init__(self, people, essays, choices):
        self.people, self.teacher, self._choices = people, people.other_teacher, choices
        self.writers = [Writer(people.add_student(f"Writer {number}"), essay) for number, essay in enumerate(essays)]
        self.release_tried, self.released_up_to = False, 0.0
        members = [*people.sandbox.teacher_ids, *(writer.person.id for writer in self.writers)]
        people.sandbox.add_channel("workshop", members, private=True, id=CHANNEL)

    def announce(self):
        feedback = "Hold feedback until a teacher has read it"
        preview = propose(self.people, channel=CHANNEL, Title=WORKSHOP, Feedback=feedback)
        self.people.teacher.click(preview, "Confirm and announce")
        self.people.teacher.wait_for(f"{WORKSHOP} is saved")

    def hand_in(self):
        if writer := next((writer for writer in self.writers if not writer.drafts), None):
            writer.thread, writer.drafts = writer.person.dm(files=[("first.txt", writer.essay.encode())]), 1

    def release(self):
        home, self.release_tried = self._home(), True
        values = [e["value"] for _, e in controls(home.blocks) if e.get("text", {}).get("text") == RELEASE]
        self.teacher.click(home, RELEASE)
        self.released_up_to = max(self.released_up_to, float(values[0].split(SEPARATOR)[1]))

    def mark_in_word(self):
        """Take each copy one step on, and ask for another."""
        for writer in self.writers:
            if writer.returned and not writer.preview:
                self._save(writer)
            elif writer.asked_for_copy and not writer.returned:
                self._send_back(writer)
        if unread := [w for w in self.writers if w.times_told(HELD) and not w.asked_for_copy]:
            self._ask_for_copy(self._choices.choice(unread))

    def _ask_for_copy(self, writer):
        self.teacher.click(self._home(), "Open a student's work")
        if self.teacher.has_form and not self.teacher.submit({"Student": writer.person.id}):
            self.teacher.click(self.teacher.form, "Mark in Word")
            writer.asked_for_copy = True

    def _send_back(self, writer):
        files = (file for message in self.teacher.messages() for file in message.files)
        if copy := next((file for file in files if file.name.startswith(f"{writer.person.name} - ")), None):
            marked = InWord(copy.data).type("Summary", writer.summary).saved()
            writer.returned = self.teacher.dm(files=[(copy.name, marked)])

    def _save(self, writer):
        if preview := next((message for message in writer.returned.bot_messages if SAVE in message.buttons), None):
            writer.preview = preview
            self.teacher.click(preview, SAVE)
            writer.marked = True

    def _home(self):
        """As it was last drawn, since a new one may never come."""
        Actor(self.people.sandbox, self.teacher.id).open_tab("home")
        return View(self.people, self.people.sandbox.homes[self.teacher.id])
