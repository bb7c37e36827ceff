"""A class over a term: the real listeners, turns and graphs, with the jobs run one by one so that each step ends."""

import csv
import io
from collections import deque
from contextlib import contextmanager

import docx

from bot import app, transports
from bot.classroom.work import StudentWork
from bot.features.wiring import HANDLERS
from bot.jobs.runner import perform
from bot.services import connect
from bot.settings import Settings
from bot.slack.context import Bot
from storage.records.classwork import assignment_named
from tests.support.app import environment
from tests.support.classroom import RUBRIC, TITLE
from tests.support.essay_replies import ESSAY, QUESTION, synthesis
from tests.support.people import Person, Workspace, unhurried
from tests.support.records import lay_records

HOLD = {"Marks": "Hold marks until a teacher approves"}
SHOW = {"Marks": "Show marks at once, as provisional"}


def draft(number):
    """Texts that differ, and that the scripted model marks alike."""
    return ESSAY.replace("Every morning", f"Every morning{' again' * (number - 1)}")


@contextmanager
def school_in(sandbox, folder, monkeypatch, model=None, **more):
    unhurried(monkeypatch)
    with monkeypatch.context() as patch:
        for name, value in environment(sandbox, folder, model, **more).items():
            patch.setenv(name, value)
        settings = Settings(_env_file=None)
    lay_records(folder)
    with connect(settings) as services:
        school = School(sandbox, Bot(services), model)
        with transports.socket_mode(app.build_app(school.bot, school), sandbox.app_token):
            sandbox.wait_connected()
            try:
                yield school
            finally:
                school.bot.stopped.set()
                sandbox.drop_sockets("cut")


class Patient(Person):
    """Lets every job finish after each thing that they do."""

    def say(self, *message, **more):
        return self._do(lambda: Person.say(self, *message, **more))

    def reply(self, *message, **more):
        return self._do(lambda: Person.reply(self, *message, **more))

    def _do(self, action, *args):
        __tracebackhide__ = True
        done = super()._do(action, *args)
        self.workspace.settle()
        return done

    def _wait(self, fn, what, timeout=0):
        __tracebackhide__ = True
        return super()._wait(fn, what, 0)


class School(Workspace):
    def __init__(self, sandbox, bot, model):
        super().__init__(sandbox)
        self.bot, self.db, self.model = bot, bot.db, model
        self.student, self.classmate = Patient(self, "USTUDENT1"), Patient(self, "USTUDENT2")
        self.teacher, self.other_teacher = Patient(self, "UTEACHER1"), Patient(self, "UTEACHER2")
        self.threads, self.rubric, self.title = {}, RUBRIC[1].decode(), TITLE
        self._waiting, self._known = deque(), set()

    def add_student(self, name, **details):
        return Patient(self, self.sandbox.add_user(name, **details))

    def enqueue(self, task):
        if task not in self._known:
            self._known.add(task)
            self._waiting.append(task)

    def settle(self):
        for delivery in list(self.sandbox.delivery.under_way):
            delivery.result()
        while self._waiting:
            for task in perform(HANDLERS, self.bot, self._waiting.popleft()):
                self.enqueue(task)

    def wait_until(self, fn, timeout=0, what="a condition", seen=None):
        __tracebackhide__ = True
        self.settle()
        if found := fn():
            return found
        raise self.failure(f"Every job has run, and still I wait for {what}.", seen)

    def propose(self, title=TITLE, teacher=None, channel="CCLASS", **form):
        teacher = teacher or self.teacher
        teacher.command("/assignment", channel=channel)
        assert teacher.submit({"Title": title, "Question": QUESTION, "Rubric file": [RUBRIC], **SHOW, **form}) == {}
        return teacher.wait_for("This is the rubric as I read it")

    def announce(self, title=TITLE, teacher=None, channel="CCLASS", **form):
        teacher = teacher or self.teacher
        teacher.click(self.propose(title, teacher, channel, **form), "Confirm and announce")
        self.announcement = teacher.wait_for(title, channel)
        return self.announcement

    def hand_in(self, student, essay=ESSAY, share=None, name="essay.txt"):
        """To the latest assignment. `share` is how the model marks from now on: 0.75 gives 13 of 16."""
        if share is not None:
            self.model.on("Synthesis", synthesis(share=share))
        if (student, self.announcement) not in self.threads:
            student.click(self.announcement, "Submit")
            self.threads[student, self.announcement] = student.wait_for("here: reply in this thread").thread
        thread = self.threads[student, self.announcement]
        student.reply(thread, files=[(name, essay.encode())])
        self.settle()
        return thread

    def ask(self, student, review, question):
        student.click(review, "Ask a teacher")
        student.submit({"Your question": question})

    def open(self, student, *labels, teacher=None):
        """Open a student's work from the desk, and press these buttons in turn."""
        teacher = teacher or self.teacher
        teacher.click(teacher.open_home(), "Open a student's work")
        assert teacher.submit({"Student": student.id}) == {}
        for label in labels:
            teacher.click(teacher.form, label)
        return teacher.form

    def mark(self, student, **entries):
        self.open(student, "Edit")
        assert self.teacher.submit({name: str(entry) for name, entry in entries.items()}) == {}

    def press(self, label):
        self.teacher.click(self.teacher.open_home(), label)

    def work(self, student):
        return StudentWork.on(self.db, assignment_named(self.db, self.title), student.id)

    def edit(self, **form):
        self.teacher.command("/assignment", f"edit {self.title}")
        assert self.teacher.submit(form) == {}

    def change_rubric(self, *replacements):
        """Returns the preview that the teacher confirmed."""
        for old, new in replacements:
            self.rubric = self.rubric.replace(old, new)
        self.edit(**{"Rubric file": [("rubric.csv", self.rubric.encode())]})
        self.teacher.click(preview := self.teacher.wait_for("This is the rubric as I read it"), "Use this rubric")
        return preview

    def reword(self):
        self.change_rubric(("A clear position", "A clear position, plainly put,"))

    def export(self, title=TITLE, teacher=None, channel=None):
        teacher = teacher or self.teacher
        assert "I will send you" in teacher.command("/grades", title, channel)
        sheet = teacher.messages()[-1].files[0].data.decode("utf-8-sig")
        return {row["Name"]: row for row in csv.DictReader(io.StringIO(sheet))}

    def row(self, *columns, student=None):
        row = self.export()[(student or self.student).name]
        return [row[column] for column in columns]


def word_text(data):
    return " ".join(docx.Document(io.BytesIO(data)).element.xpath("//w:t/text()"))
