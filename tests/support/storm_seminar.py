"""An assignment with held marks, which is handed in, marked, released and handed in again during a storm."""

from collections import Counter
from dataclasses import dataclass, field

from bot.sandbox.actor import Actor
from tests.support.classroom import propose
from tests.support.people import Person, Thread, View

CHANNEL = "CSEMINAR"
MARKED, RELEASED, WHOLE = "has marked this review", "Your marks have been released", "Change next"
AGAIN, OVERTAKEN = "so I have reviewed it again", "You have handed in another essay since"


@dataclass
class Pupil:
    person: Person
    essay: str
    thread: Thread | None = None
    drafts: int = 0
    tried: dict = field(default_factory=dict)  # the mark for Thesis that went with each comment
    marked: bool = False  # one of those was acknowledged
    released: bool = False  # so was a release, once their review was there
    exports: Counter = field(default_factory=Counter)  # of their own data: tried, and acknowledged

    def times_told(self, *phrases):
        said = [message.text for message in self.thread.bot_messages] if self.thread else []
        return sum(all(phrase in text for phrase in phrases) for text in said)


class Seminar:
    """It has a channel of its own, so that other students' essays stay practice."""

    def __init__(self, people, essays, choices):
        self.people, self.teacher, self._choices = people, people.teacher, choices
        self.pupils = [Pupil(people.add_student(f"Pupil {number}"), essay) for number, essay in enumerate(essays)]
        self.reteachings = Counter()  # tried, and acknowledged
        members = [*people.sandbox.teacher_ids, *(pupil.person.id for pupil in self.pupils)]
        people.sandbox.add_channel("seminar", members, private=True, id=CHANNEL)

    def announce(self):
        preview = propose(self.people, channel=CHANNEL, Marks="Hold marks until a teacher approves")
        self.teacher.click(preview, "Confirm and announce")
        self.teacher.wait_for("is saved")
        self.teacher.open_home()

    def hand_in(self):
        if pupil := next((pupil for pupil in self.pupils if not pupil.drafts), None):
            pupil.thread, pupil.drafts = pupil.person.dm(files=[("first.txt", pupil.essay.encode())]), 1

    def hand_in_again(self):
        """Two drafts at once, which must keep their order and leave the teacher's grade alone."""
        if pupil := self._one(lambda p: p.drafts == 1 and (p.times_told(MARKED) or p.times_told(RELEASED))):
            for name in ("second", "third"):
                text = f"{pupil.essay} This is my {name} try."
                pupil.person.reply(pupil.thread, files=[(f"{name}.txt", text.encode())])
                pupil.drafts += 1

    def mark(self):
        if pupil := self._one(lambda p: p.drafts == 1 and not p.marked and p.times_told("Review of draft 1")):
            self.teacher.click(self._home(), "Open a student's work")
            if self.teacher.has_form and not self.teacher.submit({"Student": pupil.person.id}):
                self.teacher.click(self.teacher.form, "Edit")
                comment = f"Try {len(pupil.tried)} for {pupil.person.name}."
                pupil.tried[comment] = thesis = self._choices.choice("124")
                marks = {"Thesis": thesis, "Evidence": "2", "Other views": "2", "Language": "2"}
                errors = self.teacher.submit({**marks, "Comment": comment})
                pupil.marked = not errors and (not self.teacher.has_form or "Saved @" in self.teacher.form.text)

    def release(self):
        ready = [pupil for pupil in self.pupils if pupil.times_told("Review of draft 1", WHOLE)]
        self.teacher.click(self._home(), "Release held marks")
        for pupil in ready:
            pupil.released = True

    def mend(self):
        self.teacher.click(self._home(), "Run the reviews again")

    def ask_for_data(self):
        if pupil := self._one(lambda p: p.drafts):
            pupil.exports["tried"] += 1
            pupil.person.command("/essay", "export")
            pupil.exports["acknowledged"] += 1

    def reteach(self):
        home = self._home()
        self.reteachings["tried"] += 1
        self.teacher.click(home, "What to reteach")
        self.reteachings["acknowledged"] += 1

    def _home(self):
        """As it was last drawn, since a new one may never come."""
        Actor(self.people.sandbox, self.teacher.id).open_tab("home")
        return View(self.people, self.people.sandbox.homes[self.teacher.id])

    def _one(self, suits):
        pupils = [pupil for pupil in self.pupils if suits(pupil)]
        return self._choices.choice(pupils) if pupils else None
