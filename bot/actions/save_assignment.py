"""Sets an assignment, changes its settings and its rubric, and copies it."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.actions.cases import close_moot_cases
from bot.actions.field_error import FieldError
from bot.classroom import adjustments, assignments
from bot.classroom.assignment_settings import AssignmentSettings, rubric_meant_for, rubric_of, settings_of
from bot.classroom.cases import ask_about_a_failed_last_draft
from bot.classroom.criteria import Succession, succession
from bot.classroom.gradebook import Gradebook
from bot.classroom.history import changes_of_terms
from bot.classroom.work import StudentWork
from bot.services import Services
from graphs.marking.outlook import unmarked_warning
from graphs.rubrics import Rubric
from graphs.rubrics.builtin import DEFAULT
from storage.errors import Refused
from storage.records import Database, classwork
from storage.records.classwork import Assignment, Draft, plain_title
from storage.records.runs import Case


@dataclass(frozen=True)
class Saved:
    """What a change to an assignment did to the work that had been handed in."""

    regraded: list[Draft]  # whose writers now see another grade
    closed: list[Case]  # that more drafts, or a lower pass mark, has settled


@dataclass(frozen=True)
class RubricEffects:
    """What a teacher should know before they confirm a rubric."""

    on_marks: Succession | None  # none while there are no marks for it to move
    unmarked: str  # a warning, if nothing would mark some criteria


def check_title(db: Database, course_id: str, title: str, assignment_id: str = "") -> None:
    """Raise `FieldError` unless the title tells this assignment from the course's others."""
    if not title.strip():
        raise FieldError("title", "Give it a title.")
    others = (other for other in classwork.assignments(db, course_id=course_id) if other.id != assignment_id)
    if any(plain_title(other.name) == plain_title(title) for other in others):
        raise FieldError("title", "Another assignment has this title. /assignment list shows them.")


def add_assignment(db: Database, assignment_id: str, *, title: str, course_id: str, teacher: str) -> Assignment:
    """Return the assignment with this id. If there is none, it is first stored, unannounced and with the defaults."""
    new = Assignment(id=assignment_id, owner=teacher, name=title, settings={}, rubric=DEFAULT.model_dump())
    new.course_id = course_id
    db.add(new)
    return db.get(Assignment, assignment_id)


def save_assignment(
    services: Services,
    assignment: Assignment,
    title: str,
    settings: AssignmentSettings,
    *,
    earlier: AssignmentSettings | None,
    by: str,
    cause: str,
) -> Saved:
    """Store a title and settings, which take effect at once, and close the cases that they settle.

    The caller gives the `earlier` settings, since on a second try the stored ones have changed already.
    """
    db, stored = services.db, settings_of(assignment)
    if stored.due and stored.due != settings.due:
        adjustments.keep_due_date(db, assignment.id, stored.due)
    if changed := changes_of_terms(stored, settings):
        adjustments.note_new_terms(db, assignment.id, by, changed, cause)
    db.change(assignment, name=title, settings=settings.model_dump())
    book = Gradebook.of(db, assignment)
    for counting in (each for each in book.counting.values() if each.is_marked_by_a_teacher and not each.chosen):
        adjustments.hold_fast(db, StudentWork.holding(db, counting.draft))
    if earlier:
        _ask_about_failed_last_drafts(db, book)
    regraded = [grade.draft for grade in book.changed_since(earlier)] if earlier else []
    return Saved(regraded, _close_settled_cases(services, book, cause))


def _close_settled_cases(services: Services, book: Gradebook, cause: str) -> list[Case]:
    questioned = (s for s, grades in book.drafts.items() if any(g.draft.id in book.under_question for g in grades))
    works = (StudentWork.on(services.db, book.assignment, student) for student in questioned)
    return [case for work in works for case in close_moot_cases(services, work, cause)]


def _ask_about_failed_last_drafts(db: Database, book: Gradebook) -> None:
    """Open a case for each last draft that today's settings leave under the pass mark."""
    for drafts in book.drafts.values():
        if any(each.passes is False for each in drafts):
            ask_about_a_failed_last_draft(db, StudentWork.holding(db, drafts[-1].draft))


def propose_rubrics(db: Database, assignment: Assignment, rubrics: Sequence[Rubric]) -> None:
    """Keep the rubrics that were read until the teacher confirms one. Nothing is marked by them meanwhile."""
    db.change(assignment, proposed=[rubric.model_dump() for rubric in rubrics])


def proposed_rubrics(assignment: Assignment) -> list[Rubric]:
    return [Rubric.model_validate(rubric) for rubric in assignment.proposed]


def rubric_version(assignment: Assignment, version: str) -> Rubric:
    """Return the proposed or present rubric that a preview showed, unless a later one has taken its place."""
    for rubric in (*proposed_rubrics(assignment), rubric_of(assignment)):
        if rubric.version == version:
            return rubric
    raise Refused("That preview is out of date. Use the latest one, or /assignment list.")


def effects_of(services: Services, assignment: Assignment, rubric: Rubric) -> RubricEffects:
    """Work out what confirming this rubric would do, and change nothing."""
    if settings_of(assignment).feedback_only:
        return RubricEffects(None, "")
    on_marks = succession(rubric_of(assignment), rubric) if assignments.has_marks(services.db, assignment) else None
    outlook = assignments.outlook_of(services.db, assignment, rubric, bool(services.model_for()))
    return RubricEffects(on_marks, unmarked_warning(outlook))


def confirm_rubric(services: Services, assignment: Assignment, rubric: Rubric, by: str, cause: str) -> list[Case]:
    """Make this the assignment's rubric, and return the cases that it settles.

    Marks follow their criteria, and grades are read under it from now on.
    """
    db, followed = services.db, succession(rubric_of(assignment), rubric).rubric
    if followed.version != rubric_of(assignment).version:
        adjustments.note_new_terms(db, assignment.id, by, "a new version of the rubric", f"{cause}:rubric")
    db.change(assignment, rubric=followed.model_dump(), proposed=[])
    book = Gradebook.of(db, assignment)
    _ask_about_failed_last_drafts(db, book)
    return _close_settled_cases(services, book, cause)


def copy_assignment(
    services: Services, source: Assignment, copy_id: str, *, title: str, course_id: str, teacher: str
) -> Assignment:
    """Store an unannounced copy with the question, rubric, settings and readings, and return it.

    The due date, the assistant and the students' work stay behind.
    """
    settings, course = settings_of(source), services.courses.get(course_id)
    shelf = services.library.of(course_id, assignment_id=copy_id)
    own = {
        "channels": settings.channels
        if course_id == source.course_id
        else course.channels or services.courses.channels(course),
        "readings": [reading.id for reading in map(shelf.copy_of, settings.readings) if reading],
        "due": None,
        "assistant": None,
    }
    rubric = rubric_meant_for(source).model_dump()
    copy = Assignment(id=copy_id, owner=teacher, name=title, settings=settings.model_dump() | own, rubric=rubric)
    copy.course_id = course_id
    services.db.add(copy)
    return services.db.get(Assignment, copy_id)
