"""A student's term in seeded orders, against a simple model of the rules.

Buttons come from the real views and go to the real listeners, at once or much later. Reviews are made up, and nothing
is posted, so that many orders can be tried.
"""

import json
import os
import random
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace

from bot.actions.adjust_work import adjust_work, prefer_draft
from bot.actions.cases import close_moot_cases, open_question
from bot.actions.decide_case import decide_case
from bot.actions.hand_in import add_draft
from bot.actions.release_marks import drafts_to_release, release_marks
from bot.actions.save_assignment import save_assignment
from bot.actions.withdraw_draft import withdraw_draft
from bot.classroom import grading
from bot.classroom.adjustments import Adjusting, Change
from bot.classroom.assignment_settings import AssignmentSettings, submission_for
from bot.classroom.cases import raised_by
from bot.classroom.course_totals import course_rows
from bot.classroom.gradebook import Gradebook
from bot.classroom.history import history_of
from bot.classroom.work import StudentWork, work_on
from bot.features.home import desk_listeners
from bot.features.home.views import Progress, student_home
from bot.features.marking import listeners, student_listeners, student_views, views
from bot.features.marking.cards import card_of
from bot.features.marking.ids import MarkingAction, MarkingJob
from bot.features.marking.payloads import Deciding, OnWork
from bot.features.reviews.showing import shown
from bot.payloads import EssayInputs
from bot.slack.blocks import SEPARATOR
from bot.slack.router import Act
from graphs.review import Mark, Review
from graphs.rubrics import Criterion, Level, Rubric
from storage import clock
from storage.documents import from_text
from storage.erasure import erase
from storage.errors import Refused
from storage.records import new_id
from storage.records.classwork import Assignment, AssignmentState
from storage.records.courses import Course, Enrolment, Role
from storage.records.deletions import Part, Scope
from storage.records.files import save_document
from storage.records.messages import DAY, Request
from storage.records.runs import Run, RunKind, RunState

RUBRIC = Rubric(criteria=[Criterion(name="Ideas", weight=20, levels=[Level(points=20)])])
TEACHERS = ("UTEACHER1", "UTEACHER2")
BUTTONS = ("Approve", "Reject", "Accept the new draft", "Keep the grade", "Make this draft count")
SEEDS = int(os.environ.get("SEEDS", "8"))


@dataclass(eq=False)
class Sent:
    id: str
    number: int
    day: int  # after the due date
    mark: int
    approvals: int = 0


class Rules:
    """What the manual says, with no records and no cases."""

    def __init__(self, counts):
        self.counts, self.penalty, self.extension = counts, 0, 0
        self.live, self.settled, self.preferred = [], [], None

    def final(self, draft):
        return max(draft.mark - 20 * self.penalty * max(draft.day - self.extension, 0) / 100, 0)

    def by_rule(self):
        eligible = [draft for draft in self.live if draft.day <= self.extension] or self.live
        return max(reversed(eligible), key=self.final) if self.counts == "best" else eligible[-1]

    @property
    def counting(self):
        if settled := [draft for draft in self.settled if draft in self.live]:
            return settled[-1]
        if self.preferred and self.preferred[0] in self.live and self.live[-1].number <= self.preferred[1]:
            return self.preferred[0]
        return self.by_rule() if self.live else None

    @property
    def is_settled(self):
        return self.counting in self.settled

    @property
    def snapshot(self):
        return [(draft.id, draft.approvals) for draft in self.live], self.is_settled and self.counting.id


class Term:
    def __init__(self, school, seed):
        self.bot, self.db, self.services, self.dice = school.bot, school.db, school.bot.services, random.Random(seed)
        self.student, self.rules = f"USEED{seed}", Rules("best" if seed % 3 == 1 else "latest")
        self.day, self.numbers, self.drawn, self.noted = -1, [], [], []
        self.course, self.staff = Course(id=f"course{seed}", owner="", name=f"Course {seed}"), set()
        terms = {"due": clock.now() + DAY, "drafts": 20, "hold": self.dice.random() < 0.5, "counts": self.rules.counts}
        self.settings = AssignmentSettings(**terms)
        self.assignment = Assignment(
            id=f"set{seed}", owner="", name="Rivers", settings=terms, rubric=RUBRIC.model_dump()
        )
        self.assignment.course_id, self.assignment.state = self.course.id, AssignmentState.OPEN
        for row in (self.course, self.assignment):
            self.db.add(row)
        for teacher in TEACHERS:
            self.join_or_leave(teacher)
        self.handlers = {}
        router = SimpleNamespace(
            click=self.handlers.__setitem__, form=lambda name, f: self.handlers.update({(name,): f})
        )
        for module in (listeners, student_listeners, desk_listeners):
            module.register(router)

    @property
    def work(self):
        return StudentWork.on(self.db, self.assignment, self.student)

    @property
    def now(self):
        return self.settings.due + (self.day - 0.5) * DAY

    def hand_in(self, mark=None, days=None):
        self.db.add(work_on(self.assignment, self.student))
        self.day += days or self.dice.random() < 0.5
        mark, key = mark or self.dice.randint(4, 20), new_id(self.student)
        document = save_document(self.db, self.student, from_text(f"El río {key} está más limpio."))
        marks = [Mark(name="Ideas", score=mark, max=20, weight=20, source="model")]
        run = Run(id=key, owner=self.student, kind=RunKind.ESSAY, state=RunState.DONE, document_id=document)
        run.result = Review(status="passed", marks=marks, max=20, rubric=RUBRIC).model_dump(mode="json")
        run.inputs = EssayInputs(submission=submission_for(self.assignment, document)).stored()
        number = add_draft(self.db, self.work, run, [], self.now).number
        grading.record(self.db, self.work, run)
        close_moot_cases(self.services, self.work, key)
        for case in raised_by(self.db, self.work, run):
            self.db.add(case)
        assert number not in self.numbers
        self.numbers.append(number)
        self.rules.live.append(Sent(key, number, self.day, mark))
        self.noted.append((self.student, f"handed in draft {number}"))

    def repeat(self):
        rules, draft = self.rules, self.dice.choice(self.rules.live)
        may = rules.counts == "latest" and not rules.is_settled and self.day <= rules.extension
        with suppress(Refused):
            prefer_draft(self.services, self.work[draft.id].draft, self.now, new_id())
        if may and draft is not rules.counting:
            rules.preferred = draft, self.numbers[-1]
            self.noted.append((self.student, f"went back to draft {draft.number}"))

    def withdraw(self):
        draft = self.rules.live[-1]
        may = not (draft.approvals or draft in self.rules.settled or hasattr(self, "has_withdrawn"))
        with suppress(Refused):
            withdraw_draft(self.services, self.work[draft.id].draft, clock.now(), new_id())
        if may:
            self.has_withdrawn = self.rules.live.pop()
            self.noted.append((self.student, f"withdrew draft {draft.number}"))

    def delete(self):
        """Delete the oldest draft by its age, or the newest as one that came from an LMS."""
        if len(self.rules.live) > 1:
            gone = self.rules.live.pop(self.dice.choice([0, -1]))
            if gone.number < self.rules.live[0].number:
                scope = Scope(self.db.get(Run, self.rules.live[0].id).created)
            else:
                self.db.change(self.work[gone.id].draft, days_late=0)
                scope = Scope(clock.now(), Part.IMPORTED, self.assignment.id)
            erase(self.db, self.services.saver, self.student, scope)
            self.noted = [(by, what) for by, what in self.noted if "draft" not in what]
            self.noted.append(("", f"deleted draft {gone.number}"))

    def extend(self):
        rules, stood, picked, before = self.rules, self.rules.counting, self.rules.by_rule(), self.work.counting.final
        rules.extension += self.dice.randint(1, 2)
        change = Change(kind=Adjusting.EXTEND, by=TEACHERS[0], due=self.settings.due + rules.extension * DAY)
        assert adjust_work(self.services, self.work, change, new_id()).work.counting.final >= before
        if not rules.is_settled and rules.final(rules.by_rule()) < rules.final(stood):
            rules.preferred = rules.preferred if rules.counting is stood else (stood, self.numbers[-1])
        elif not rules.is_settled and rules.by_rule() is not picked:
            rules.preferred = None
        self.noted.append((TEACHERS[0], "gave an extension"))

    def penalise(self):
        self.rules.penalty = self.dice.choice([each for each in (5, 10, 25) if each != self.rules.penalty])
        self.settings = self.settings.model_copy(update={"late_penalty": self.rules.penalty})
        by = TEACHERS[0]
        save_assignment(self.services, self.assignment, "Rivers", self.settings, earlier=None, by=by, cause=new_id())
        self.noted.append((by, f"→ {self.rules.penalty})"))

    def release(self):
        drafts, _ = drafts_to_release(self.db, self.assignment, "", None)
        release_marks(self.db, drafts, TEACHERS[0], new_id())
        if drafts:
            assert self.settings.hold and drafts == [self.rules.counting.id] and not self.rules.counting.approvals
            self.rules.counting.approvals += 1
            self.noted.append((TEACHERS[0], f"released draft {self.rules.counting.number}"))

    def join_or_leave(self, teacher=TEACHERS[1]):
        row = Enrolment(id=f"{self.course.id}:{teacher}", owner=teacher, course_id=self.course.id, role=Role.TEACHER)
        self.db.delete(Enrolment, row.id) if teacher in self.staff else self.db.add(row)
        self.staff ^= {teacher}

    def open_work(self, label=None):
        """Keep one of the buttons on a draft's sheet: by chance, or the one with this label on the latest draft's."""
        draft = self.rules.live[-1] if label else self.dice.choice([*self.rules.live, self.rules.live[-1]])
        (sheet,), _ = self.act(TEACHERS[0], MarkingAction.OPEN_DRAFT, [draft.id])
        buttons = [e for b in sheet["blocks"] if b["type"] == "actions" for e in b["elements"]]
        button = self.dice.choice([each for each in buttons if each["text"]["text"] in ([label] if label else BUTTONS)])
        self.drawn.append((button, draft, self.rules.snapshot))

    def ask(self):
        """Keep one of the buttons on the card of a question, which stays open whatever else happens."""
        draft, label = self.dice.choice(self.rules.live), self.dice.choice(["Approve", "Reject"])
        run = self.db.get(Run, draft.id)
        case = open_question(self.db, run, f"{run.id}/question{len(self.drawn)}", "Why this mark?")
        buttons = views.card_message(card_of(self.bot, run, case), []).blocks[-1]["elements"]
        self.drawn.append((next(each for each in buttons if each["text"]["text"] == label), draft, self.rules.snapshot))

    def press_at_once(self, label=None):
        self.open_work(label)
        teacher = TEACHERS[0] if label else self.dice.choice(TEACHERS)
        assert self.press(teacher, *self.drawn[-1]) == (teacher in self.staff)

    def press_later(self):
        if self.drawn:
            teacher, (button, draft, then) = self.dice.choice(TEACHERS), self.dice.choice(self.drawn[-4:])
            may = teacher in self.staff and then == self.rules.snapshot
            assert may >= self.press(teacher, button, draft, then)

    def press(self, teacher, button, draft, _):
        """Say whether the press was taken, and have the rules follow it if it was."""
        label, values = button["text"]["text"], button["value"].split(SEPARATOR)
        forms, jobs = self.act(teacher, button["action_id"].partition(".")[0], values)
        if label == "Reject" and forms:
            _, jobs = self.act(teacher, (forms[0]["callback_id"],), values, {"note": "The wrong file."})
        for job in jobs:
            request = self.db.get(Request, job.id)
            if job.name == MarkingJob.DECIDE:
                asked = Deciding.of(request)
                decide_case(self.services, asked.case, asked.decision, request, asked.answers)
            else:
                adjust_work(self.services, self.work, OnWork.of(request).change, request.id)
            if label == "Approve":
                draft.approvals += 1
            elif label == "Reject":
                self.rules.live.remove(draft)
            elif label != "Keep the grade":
                self.rules.settled.append(draft)
            did = {"Approve": "approved", "Reject": "withdrew", "Keep the grade": "kept the grade, so"}
            self.noted.append((teacher, f"{did.get(label, 'made')} draft {draft.number}"))
        return bool(jobs)

    def act(self, user, handler, values, inputs=None):
        """Return the views that a listener opens, and the jobs that it queues."""
        opened, jobs = [], []
        watched = type("Watched", (Act,), {"show": lambda _, view: opened.append(view)})
        queue, labels = SimpleNamespace(enqueue=jobs.append), {"note": "Reason"}
        with suppress(Refused):
            act = watched(
                self.bot, queue, user, new_id(), values=values, inputs=inputs or {}, labels=labels, modal_id="V"
            )
            self.handlers[handler](act)
        return opened, jobs

    def check(self):
        rules, work = self.rules, self.work
        if (draft := rules.counting) is None:
            assert work.counting is None
            return
        if draft.approvals and not rules.is_settled:
            rules.settled.append(draft)
        final, entries = round(rules.final(draft), 2), history_of(self.db, work)
        row = dict(zip(*Gradebook.of(self.db, self.assignment).rows(self.db), strict=True))
        assert (work.counting.draft.number, row["Total"]) == (draft.number, draft.mark)
        assert row.get("After penalty", draft.mark) == final == course_rows(self.db, self.course)[1][3]
        is_approved = [row["Status"].startswith("Approved"), not course_rows(self.db, self.course)[1][-1]]
        assert is_approved == [bool(draft.approvals)] * 2

        line = f"Draft {draft.number}: {draft.mark} / 20, {'approved' if draft.approvals else 'provisional'}"
        history, home = (
            json.dumps(view, ensure_ascii=False)
            for view in (
                student_views.history(work, work.counting, entries),
                student_home([Progress(self.assignment, work.drafts, work=work)], [], None),
            )
        )
        assert f"What counts now is {line}" in history and (final == draft.mark or f"so {final:g})" in history)
        assert all(any(entry.by == by and what in entry.what for entry in entries) for by, what in self.noted)

        may_see, review = bool(draft.approvals) or not self.settings.hold, shown(self.db, self.db.get(Run, draft.id))
        assert (line in home) == review.marks == may_see and review.review.total == draft.mark
        assert re.findall(r"Draft (\d+): [^•]*\(counts\)", home) in ([], [str(draft.number)])
        told = re.findall("This (meets|is under) the pass", review.caption)
        assert told == (["meets" if final >= 10 else "is under"] if draft.approvals else [])


EVENTS = (
    *[Term.hand_in, Term.press_at_once] * 4,
    *[Term.ask, Term.press_later, Term.extend] * 2,
    *(Term.open_work, Term.repeat, Term.withdraw, Term.delete, Term.penalise, Term.release, Term.join_or_leave),
)

APPROVE, REJECT, ACCEPT, KEEP = (partial(Term.press_at_once, label=label) for label in BUTTONS[:4])
# Chance alone seldom reaches these states, so terms start from each in turn.
OPENINGS = (
    (),
    (Term.hand_in, APPROVE, Term.hand_in, KEEP, Term.hand_in, ACCEPT, REJECT),
    (partial(Term.hand_in, mark=18, days=1), partial(Term.hand_in, mark=6, days=1), Term.extend),
    (Term.hand_in, Term.ask, Term.hand_in, Term.press_later),
)


def test_the_draft_that_counts_its_total_and_its_status_follow_the_rules_on_every_surface(school):
    for seed in range(SEEDS):
        term = Term(school, seed)
        for event in (*OPENINGS[seed % len(OPENINGS)], *term.dice.sample(EVENTS, len(EVENTS))):
            event = event if term.rules.live else Term.hand_in
            print(seed, getattr(event, "__name__", event))
            event(term)
            term.check()
