"""Essays that a teacher marks without seeing the bot's marks: when to ask, which ones, and how the two compare."""

from dataclasses import dataclass

from bot.classroom.assignment_settings import rubric_of, settings_of
from bot.classroom.draft_grade import DraftGrade
from bot.classroom.gradebook import Gradebook
from bot.classroom.marks import GivenMark, under
from graphs.marking.evidence import FEWEST
from graphs.marking.examples import calibration_for
from graphs.marking.stored_reviews import spanning
from graphs.review import Review
from storage import clock
from storage.records import Database, digest
from storage.records.classwork import Assignment, AssignmentState
from storage.records.messages import DAY
from storage.records.runs import Run, cases_on

_ENOUGH = 10  # hand-ins that show a class's range
_CHECK_AFTER = 7 * DAY
_MOST_RANKED = 60  # a sample spans a large class as well, and the form has three seconds to open


@dataclass(frozen=True)
class Ask:
    count: int
    check: bool = False  # the marks are on the teacher's scale already
    partly: bool = False  # some criteria get no mark from the bot


@dataclass(frozen=True)
class Compared:
    """One essay, on the criteria that both have marked."""

    student: str
    pairs: list[tuple[GivenMark, GivenMark]]  # the teacher's, and the bot's
    worth: float  # in points of the total, of one unit of weight

    @property
    def totals(self) -> list[float]:
        sides = zip(*self.pairs, strict=True)
        return [self.worth * sum(m.weight * (m.score or 0) / m.max for m in side if m.max) for side in sides]

    @property
    def out_of(self) -> float:
        return self.worth * sum(mark.weight for mark, _ in self.pairs)


def ask_of(db: Database, book: Gradebook) -> Ask | None:
    """Return the blind marks to ask the teacher for now, if any, given the whole class's gradebook."""
    calibration, unmarked = calibration_for(db, rubric_of(book.assignment), book.assignment.id), _unmarked(book)
    if wanted := calibration.wanted:
        ready = wanted <= FEWEST and len(unmarked) > wanted and _enough_is_in(book)
        return Ask(wanted, partly=all(draft_grade.share is None for draft_grade in unmarked)) if ready else None
    last = max((_marked_at(draft_grade) for draft_grade in _marked(book)), default=0)
    unchecked = [s for s in unmarked if s.draft.created > last or clock.now() - last > _CHECK_AFTER]
    if calibration.loses_to_guessing and unmarked and calibration.evidence.current < 2 * FEWEST:
        return Ask(1, check=True)  # five essays can mislead, and a few more often show that the fit is sound
    can_check = calibration.calibrated or calibration.loses_to_guessing
    return Ask(1, check=True) if can_check and len(unchecked) >= _ENOUGH else None


def chosen(db: Database, book: Gradebook, ask: Ask) -> list[str]:
    """The drafts to mark: one by chance for a check, or else what it takes to span the class with those marked."""
    shuffled = sorted(_unmarked(book), key=lambda draft_grade: digest(draft_grade.draft.id))[:_MOST_RANKED]
    carded = {case.run_id for case in cases_on(db, *(draft_grade.draft.id for draft_grade in shuffled))}
    pool = [draft_grade for draft_grade in shuffled if draft_grade.draft.run_id not in carded]  # a card shows the marks
    if ask.check:
        return [draft_grade.draft.id for draft_grade in pool[:1]]
    done = _marked(book)
    reviews = {s.draft.id: Review.model_validate(db.get(Run, s.draft.run_id).result) for s in (*pool, *done)}
    return spanning(reviews, ask.count + len(done), [draft_grade.draft.id for draft_grade in done])


def note_export(db: Database, assignment: Assignment) -> None:
    """Remember that the bot's marks so far have left in a sheet or in Word copies, for a teacher to read."""
    db.change(assignment, marks_exported=clock.now())


def was_exported(draft_grade: DraftGrade, assignment: Assignment | None) -> bool:
    """Say whether the bot's marks on a draft have been in a sheet, so that only its marker knows if they are blind."""
    return assignment is not None and any(g.created <= assignment.marks_exported for g in draft_grade.draft.grades)


def last_round(book: Gradebook) -> list[DraftGrade]:
    """The latest check, or else the essays that set the scale. Oldest first."""
    marked = sorted(_marked(book), key=_marked_at)
    return marked[-1:] if marked and marked[-1].on_scale else [s for s in marked if not s.on_scale][-FEWEST:]


def compared(draft_grade: DraftGrade) -> Compared:
    assert draft_grade.rubric and draft_grade.provisional
    both = zip(draft_grade.marks_to_approve, under(draft_grade.rubric, draft_grade.provisional.marks), strict=True)
    pairs = [(theirs, ours) for theirs, ours in both if ours.score is not None]
    return Compared(draft_grade.draft.owner, pairs, draft_grade.out_of / draft_grade.rubric.max)


def _unmarked(book: Gradebook) -> list[DraftGrade]:
    """Return the unapproved drafts that have marks of the bot's to compare."""
    return [s for s in book.unapproved if s.summary.subtotal_max and s.provisional and not s.provisional.gist.failed]


def _marked(book: Gradebook) -> list[DraftGrade]:
    return [s for drafts in book.drafts.values() for s in drafts if s.reviewed and _marked_at(s)]


def _marked_at(draft_grade: DraftGrade) -> float:
    return next((grade.created for grade in draft_grade.draft.grades if grade.blind), 0)


def _enough_is_in(book: Gradebook) -> bool:
    assignment, reviewed = book.assignment, sum(each.reviewed for each in book.counting.values())
    over = assignment.state == AssignmentState.CLOSED or settings_of(assignment).is_late(clock.now())
    return over or bool(_marked(book)) or reviewed >= _ENOUGH or reviewed >= 3 * len(book.missing)
