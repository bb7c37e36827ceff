"""A term's events in a seeded order, with what everyone sees checked after each."""

import random
import re
from datetime import date, timedelta

import pytest

from storage.records.runs import Run
from tests.support.essay_replies import synthesis
from tests.support.model_server import Failure
from tests.support.school import HOLD, SHOW, draft, word_text

TOTAL = re.compile(r"Total: ([\d.]+) (?:/|out of) ([\d.]+)")


def share(score, out_of):
    return pytest.approx(float(score) / float(out_of), abs=0.001)


class Term:
    """Each event returns the students whose grade a teacher has set or withdrawn by it."""

    def __init__(self, school, seed, held):
        self.school, self.random, self.held = school, random.Random(seed), held
        self.students = [school.student, school.classmate]
        self.sent, self.criterion, self.approved, self.ever_approved = 0, "Thesis", {}, set()
        school.announce(**{"Due date": str(date.today() - timedelta(days=3)), "Drafts": "10"}, **HOLD if held else SHOW)
        for student in self.students:
            self.hand_in(student)

    def hand_in(self, student):
        self.sent += 1
        self.school.hand_in(student, draft(self.sent), self.random.choice([0.25, 0.5, 1]), f"try{self.sent}.txt")

    def edit(self, student):
        if "Edit" in self.school.open(student).buttons:
            given = {
                name: self.random.randint(0, 4) for name in (self.criterion, "Evidence", "Other views", "Language")
            }
            self.school.mark(student, **given)
            assert self.school.row(*given, student=student) == [str(mark) for mark in given.values()]
        return [student]

    def approve(self, student):
        if "Approve" in (sheet := self.school.open(student)).buttons:
            self.school.teacher.click(sheet, "Approve")
            self.school.teacher.submit() if "no mark yet" in self.school.teacher.form.text else None
        return [] if student in self.approved else [student]

    def reject(self, student):
        if "Reject" in self.school.open(student).buttons:
            self.school.open(student, "Reject")
            self.school.teacher.submit({"Reason": "The wrong file."})
        return [student]

    def accept(self, student):
        cards = self.school.teacher.messages("CTEACHERS")
        for card in [card for card in cards if "Accept the new draft" in card.buttons and student.name in card.text]:
            self.school.teacher.click(card, "Accept the new draft")
        return [student]

    def release(self, _):
        self.press("Release held marks")
        return [student for student in self.students if student not in self.approved]

    def rename(self, _):
        self.criterion, old = f"{self.criterion}!", self.criterion
        self.school.change_rubric((f"\n{old},", f"\n{self.criterion},"))

    def rescale(self, _):
        self.school.edit(Total=str(self.random.choice([10, 16, 100])))

    def mark_again(self, _):
        self.school.reword()
        self.school.model.on("Synthesis", synthesis(share=self.random.choice([0, 0.75])))
        self.press("Mark again")

    def outage(self, student):
        before = [row["Total"] for row in self.school.export().values()]
        self.school.model.fault = lambda call: Failure(503)
        self.mark_again(student)
        self.school.model.fault = None
        self.school.bot.try_the_model_again()
        assert [row["Total"] for row in self.school.export().values()] == before

    def extend(self, student):
        self.school.open(student, "Give an extension")
        self.school.teacher.submit({"Due date": str(date.today() + timedelta(days=2))})

    def press(self, label):
        if label in (home := self.school.teacher.open_home()).buttons:
            self.school.teacher.click(home, label)

    def check(self, graded):
        sheet = self.school.export()
        for student in self.students:
            row, home = sheet[student.name], student.open_home().text
            approved = row["Status"].startswith("Approved")
            if student in self.approved and student not in graded:
                assert approved and float(row["Total"]) / float(row["Out of"]) == self.approved[student]
            assert student in (*self.approved, *graded) or not approved
            self.approved.pop(student, None)
            if approved:
                self.approved[student] = share(row["Total"], row["Out of"])
                self.ever_approved.add(student)
            if self.held and student not in self.ever_approved:
                assert not re.search(r"\d (/|out of) \d", home + student.everything_seen() + self.word_files(student))
            elif row["Total"] and (approved or not self.held):
                assert self.shown_to(student, home) == [share(row["Total"], row["Out of"])] * 3

    def word_files(self, student, name=""):
        files = [file for message in student.messages() for file in message.files if file.name.startswith(name)]
        return " ".join(word_text(file.data) for file in files)

    def shown_to(self, student, home):
        """The share that Home, the thread and the Word file last gave for the draft that counts."""
        drafts = re.findall(r"Draft \d+: ([\d.]+) / ([\d.]+)(.*)", home)
        on_home = next((marks for *marks, rest in drafts if "(counts)" in rest), drafts[-1][:2])
        counting = self.school.work(student).counting.draft
        about_it = (
            message.text
            for message in student.messages()
            for block in message.blocks
            for element in block.get("elements", ())
            if (run := self.school.db.find(Run, element.get("value", ""))) and run.draft_id == counting.id
        )
        in_word = self.word_files(student, counting.title.replace(".txt", " "))
        totals = [on_home, TOTAL.findall(" ".join(about_it))[-1], TOTAL.findall(in_word)[-1]]
        return [float(score) / float(out_of) for score, out_of in totals]


EVENTS = (
    *[Term.hand_in] * 3,
    *(Term.edit, Term.approve, Term.reject, Term.accept, Term.release),
    *(Term.rename, Term.rescale, Term.mark_again, Term.outage, Term.extend),
)


@pytest.mark.parametrize(("seed", "held"), [(1, True), (2, False)])
def test_a_teachers_grade_stands_and_every_surface_agrees(school, seed, held):
    term = Term(school, seed, held)

    for event in term.random.sample(EVENTS, len(EVENTS)):
        student = term.random.choice(term.students)
        print(event.__name__, student.name)
        term.check(event(term, student) or [])
