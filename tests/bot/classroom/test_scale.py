"""Asking for blind marks, and moving grades to the teacher's scale."""

import time

import pytest

from bot.classroom import blind, grading
from bot.classroom.assignment_settings import AssignmentSettings
from bot.classroom.blind import Ask
from bot.classroom.cases import failed_for_good
from bot.classroom.course_totals import tallies
from bot.classroom.gradebook import Gradebook
from bot.classroom.grading import Marking
from bot.classroom.scale import agreement, move_grades, sharing_its_scale
from bot.classroom.work import StudentWork, work_on
from bot.features.marking.blind_views import asking, side_by_side
from bot.features.reviews.showing import shown
from graphs.marking.examples import calibration_for
from graphs.review import Review
from graphs.rubrics import Criterion, Level, Rubric
from storage.documents import from_text
from storage.records.classwork import Assignment, AssignmentState, Draft
from storage.records.files import save_document
from storage.records.grades import Origin
from storage.records.messages import DAY
from storage.records.runs import Case, CaseKind, Run, RunKind, RunState

RUBRIC = Rubric(criteria=[Criterion(name="Ideas", weight=40, levels=[Level(points=40)])])


class Class:
    """The model gives student n the mark 20 + n. Their teacher gives eight less."""

    def __init__(self, db, size, name="A", course="first", rubric=RUBRIC, **terms):
        self.rubric = rubric
        self.db, self.name, terms = db, name, AssignmentSettings(**{"until_calibrated": True, **terms}).model_dump()
        more = {"state": AssignmentState.OPEN, "roster": [f"S{n}" for n in range(30)], "course_id": course}
        self.assignment = Assignment(id=name, owner="T", name=name, settings=terms, rubric=rubric.model_dump(), **more)
        db.add(self.assignment)
        self.hand_in(*range(size))

    def hand_in(self, *numbers):
        for n in numbers:
            self.db.add(work_on(self.assignment, f"S{n}"))
            work, key = self.work(n), f"{self.name}{n}"
            document = save_document(self.db, f"S{n}", from_text(f"El río número {n} está más limpio que antes."))
            rubric = self.rubric
            marks = [calibration_for(self.db, rubric, self.name).mark(c, None, 20 + n) for c in rubric.criteria]
            result = Review(status="passed", marks=marks, max=rubric.max, rubric=rubric).model_dump(mode="json")
            own = {"id": key, "owner": f"S{n}", "title": "", "document_id": document}
            run = Run(**own, kind=RunKind.ESSAY, state=RunState.DONE, draft_id=key, result=result)
            place = {"work_id": work.work.id, "assignment_id": self.name, "number": 1, "run_id": key}
            grading.hand_in(self.db, work, Draft(**own, **place, file_ids=[], sent_at=0), run)
            grading.record(self.db, self.work(n), run)

    def work(self, n):
        return StudentWork.on(self.db, self.assignment, f"S{n}")

    def __getitem__(self, n):
        return self.work(n).counting

    def run(self, n):
        return self.db.get(Run, f"{self.name}{n}")

    def mark(self, *numbers, off=8, blind=True):
        for n in numbers:
            marking = Marking(action="edit", by="T", marks={"Ideas": 20 + n - off}, blind=blind)
            grading.approve(self.db, self.work(n), self.run(n), marking, f"mark {n} at {time.time()}")

    def move(self, cause="five"):
        return sorted(int(standing.draft.owner[1:]) for standing in move_grades(self.db, self.assignment, cause))

    @property
    def book(self):
        return Gradebook.of(self.db, self.assignment)

    @property
    def ask(self):
        return blind.ask_of(self.db, self.book)

    @property
    def chosen(self):
        return sorted(int(draft[1:]) for draft in blind.chosen(self.db, self.book, self.ask))


def test_five_are_asked_for_once_enough_is_in_and_stay_the_same_five(db):
    group = Class(db, 9)
    assert group.ask is None
    group.hand_in(*range(9, 15))
    assert (group.ask, group.chosen) == (Ask(5), [1, 4, 7, 10, 13])
    group.mark(4, 13)
    assert (group.ask, group.chosen) == (Ask(3), [1, 7, 10])
    db.add(Case(id="A7/question", owner="S7", run_id="A7", kind=CaseKind.QUESTION, state="decided"))
    assert len(group.chosen) == 3 and 7 not in group.chosen


def test_the_teacher_is_told_when_some_criteria_will_be_left_to_them(db):
    group = Class(db, 6, due=1)
    assert "only some" not in str(asking(group.assignment, group.ask))
    on_time = Criterion(name="On time", weight=5, levels=[Level(points=5)], teacher_only=True)
    rubric = Rubric(criteria=[*RUBRIC.criteria, on_time])
    group = Class(db, 6, "B", rubric=rubric, due=1)
    assert "only some of this rubric's criteria" in str(asking(group.assignment, group.ask))


@pytest.mark.parametrize(("size", "ask"), [(5, None), (6, Ask(5))])
def test_a_few_essays_are_enough_after_the_due_date(db, size, ask):
    assert Class(db, size, due=1).ask == ask


def test_grades_move_at_the_fifth_mark_by_a_new_row_and_only_once(db):
    group = Class(db, 8)
    group.mark(0, 2, 4, 6)
    group.hand_in(8)
    grading.release(db, group.work(1), "A1", "T", "release")
    assert group.move() == [] and not group[8].shows_marks and tallies(db, [group.assignment])[0].held == 4
    group.mark(7)

    assert group.move() == group.move() == [3, 5, 8] and group.move("again") == []
    assert [grade.origin for grade in group[3].draft.grades] == [Origin.MODEL, Origin.CALIBRATED]
    assert group[3].shows_marks and group[3].final == pytest.approx(15, abs=1) and group[1].final == 21
    assert tallies(db, [group.assignment])[0].held == len(group.book.held) == 0
    (mark,) = shown(db, group.run(3)).review.marks
    assert mark.low < mark.score == group[3].final < mark.high


def test_a_teacher_who_holds_marks_still_holds_them_and_one_who_shows_them_is_honest(db):
    holding, showing = Class(db, 6, hold=True), Class(db, 1, "B", until_calibrated=False)
    seen = shown(db, showing.run(0))
    assert seen.marks and "not on a teacher's scale" in seen.caption
    holding.mark(*range(5))
    assert holding.move() == [5] and not holding[5].shows_marks
    assert showing.move() == [0] and "not on a teacher's scale" not in shown(db, showing.run(0)).caption


def test_only_the_courses_own_assignments_share_the_scale(db):
    first, second, elsewhere = Class(db, 5), Class(db, 1, "B"), Class(db, 1, "C", course="history")
    first.mark(*range(5))
    assert [a.id for a in sharing_its_scale(db, first.assignment)] == ["A", "B"] and elsewhere.move() == []
    second.hand_in(1)
    assert second[1].shows_marks and not second[0].shows_marks


def test_five_marks_that_do_not_follow_the_bots_move_no_grade_and_the_teacher_is_told(db):
    group = Class(db, 6)
    for n in range(5):
        group.mark(n, off=2 * n)
    said = side_by_side(group.book, [blind.compared(group[0])], calibration_for(db, RUBRIC, "A"), 0)

    assert group.move() == [] and not group[5].shows_marks and group.ask == Ask(1, check=True)
    assert "Guessing your average would be nearer" in agreement(db, group.assignment)
    assert "my marks are not on your scale" in str(said.blocks) and "Release" not in str(said.blocks)


def test_a_teacher_who_sees_how_well_we_agree_can_release_the_rest(db):
    group = Class(db, 6, hold=True)
    group.mark(*range(5))
    said = side_by_side(group.book, [blind.compared(group[0])], calibration_for(db, RUBRIC, "A"), len(group.move()))
    assert "Our agreement is strong" in str(said.blocks) and "Release held marks" in str(said.blocks)


@pytest.mark.parametrize("terms", [{}, {"hold": True, "until_calibrated": False}])
def test_an_unearned_mark_fails_nobody(db, terms):
    group = Class(db, 6, drafts=1, pass_percent=90, **terms)
    assert failed_for_good(db, group.work(5), group.run(5)) == []
    group.mark(*range(5))
    group.move()
    assert [case.kind for case in failed_for_good(db, group.work(5), group.run(5))] == [CaseKind.DRAFTS]


def test_agreement_leaves_out_marks_that_were_approved_or_set_after_seeing_the_bots(db):
    group = Class(db, 12)
    group.mark(*range(5), off=0, blind=False)
    group.mark(5, blind=False)
    said = agreement(db, group.assignment)
    assert "none of your marks" in said and "5 that you approved unchanged, and 1 that you marked after" in said
    assert group.move() == []

    group.mark(*range(6, 11))
    group.mark(6, blind=False)  # to add a comment
    assert "I marked 5 of your essays" in agreement(db, group.assignment)
    group.mark(6, off=0, blind=False)
    assert "I have 4 of your marks" in agreement(db, group.assignment)


def test_a_check_is_offered_after_ten_more_essays_or_a_week_and_moves_grades_only_if_it_matters(db, clock):
    group = Class(db, 5)
    group.mark(*range(5))
    group.hand_in(*range(5, 14))
    assert group.ask is None
    group.hand_in(14, 15, 16)
    assert group.ask == Ask(1, check=True) and len(group.chosen) == 1

    group.mark(5)
    assert group.ask is None and group.move("agrees") == []
    assert [blind.compared(s).totals for s in blind.last_round(group.book)] == [[17, pytest.approx(17, abs=1)]]
    group.mark(12, off=14)
    before = group[10].final
    assert 10 in group.move("disagrees") and group[10].final < before
    clock.skip(8 * DAY)
    assert group.ask == Ask(1, check=True)


def test_a_review_that_has_been_replaced_meanwhile_is_not_moved(db):
    group = Class(db, 6)
    group.mark(*range(5))
    stale = group[5]
    db.change(db.get(Draft, "A5"), run_id="newer")
    assert not grading.recalibrate(db, stale, "five") and len(group[5].draft.grades) == 1
