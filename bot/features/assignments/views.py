"""An assignment: its preview for the teacher, and its announcement."""

from collections.abc import Sequence
from textwrap import wrap

from bot.actions.read_assignment_sheet import DRAFTED
from bot.classroom.assignment_settings import AssignmentSettings, rubric_meant_for, rubric_of, settings_of
from bot.classroom.criteria import Succession
from bot.features.assignments.ids import AssignmentAction
from bot.slack.blocks import (
    SECTION,
    Block,
    Message,
    actions,
    button,
    context,
    header,
    message,
    modal,
    notice,
    section,
    sections,
)
from bot.slack.ids import SharedAction
from bot.slack.markup import Markup, bold, channel, clip, count, escape, joined, lines, md, short
from graphs.marking.outlook import tie_of
from graphs.rubrics import Criterion, Rubric
from storage.records.classwork import Assignment, AssignmentState
from storage.records.courses import Course

MOST_LISTED = 15
RUBRIC_ROOM = 7500  # characters of one message


def facts(settings: AssignmentSettings, rubric: Rubric) -> str:
    words = ""
    if settings.min_words and settings.max_words:
        words = f"{settings.min_words:,}–{settings.max_words:,} words"
    elif settings.min_words or settings.max_words:
        words = f"{'at least' if settings.min_words else 'at most'} {settings.min_words or settings.max_words:,} words"
    marked = not settings.feedback_only
    parts = [
        f"Due {settings.deadline}" if settings.due else "No due date",
        f"out of {settings.total or rubric.max:g}, pass mark {settings.pass_percent:g}%" if marked else "feedback only",
        words,
        f"{settings.spelling.capitalize()} spelling" if settings.spelling != "any" else "",
        f"up to {count(settings.drafts, 'draft')}"
        + (f" (the {settings.counts} on time counts)" if marked and settings.drafts > 1 else ""),
        f"late work loses {settings.late_penalty:g}% a day" if marked and settings.late_penalty else "",
        "a teacher reads the feedback before it goes out" if settings.hold_feedback else "",
        "marks are held until a teacher approves them" if marked and settings.hold else "",
        "marks come once they are on the teacher's scale"
        if marked and settings.until_calibrated and not settings.hold
        else "",
    ]
    return " · ".join(filter(None, parts))


def preview(assignment: Assignment, rubric: Rubric, notes: Sequence[object] = ()) -> Message:
    settings, both = settings_of(assignment), (assignment.id, rubric.version)
    confirm = "Confirm and announce" if assignment.state == AssignmentState.UNANNOUNCED else "Use this rubric"
    said = DRAFTED if rubric.drafted else "This is the rubric as I read it."
    return message(
        f"Check the rubric for {assignment.name}",
        header(assignment.name),
        _question(assignment, 600),
        context(joined(" · ", [facts(settings, rubric), joined(", ", map(channel, settings.channels))])),
        section(
            lines(
                *notes,
                *rubric.notes[:MOST_LISTED],
                joined(" ", [bold(said, 200), "Students see nothing of it until you confirm."]),
            )
        ),
        *_rubric(rubric, settings, ties=True),
        actions(
            button(confirm, AssignmentAction.CONFIRM_RUBRIC, *both, style="primary"),
            button("Correct the rubric", AssignmentAction.CORRECT_RUBRIC, *both),
            None if settings.feedback_only else button("Change what is measured", AssignmentAction.TIES, *both),
            button("Try a sample essay", AssignmentAction.TRY_SAMPLE, *both),
            button("Edit details", AssignmentAction.EDIT_ASSIGNMENT, assignment.id),
        ),
    )


def pick(assignment: Assignment, rubrics: Sequence[Rubric], notes: Sequence[object]) -> Message:
    question = md("That file holds {} rubrics. Which is for {}?", len(rubrics), bold(assignment.name))
    choices = (
        button(r.title or f"Rubric {n}", AssignmentAction.PICK_RUBRIC, assignment.id, r.version)
        for n, r in enumerate(rubrics, 1)
    )
    return notice(lines(*notes, question), *choices)


def announcement(assignment: Assignment) -> Message:
    settings, rubric, closed = (
        settings_of(assignment),
        rubric_of(assignment),
        assignment.state == AssignmentState.CLOSED,
    )
    names = " · ".join(short(criterion.name, 60) for criterion in rubric.criteria)
    return message(
        f"Assignment: {assignment.name}",
        header(assignment.name),
        _question(assignment, 2500),
        context(lines(facts(settings, rubric), f"{'Feedback' if settings.feedback_only else 'Marked'} on: {names}")),
        context("This assignment is closed.")
        if closed
        else actions(button("Submit", SharedAction.SUBMIT, assignment.id, style="primary")),
    )


def whole_question(assignment: Assignment) -> Block:
    question = settings_of(assignment).question
    parts = (part for line in question.splitlines() for part in wrap(line, SECTION // 2) or [" "])
    return modal("The assignment", header(assignment.name), *sections(parts))


def _question(assignment: Assignment, room: int) -> Block | None:
    """Return as much of the question as there is room for, with a button for the whole if that is not all."""
    question = escape(settings_of(assignment).question)
    more = button("Read it all", AssignmentAction.WHOLE_QUESTION, assignment.id) if len(question) > room else None
    return section(clip(question, room), more)


def moved(assignment: Assignment) -> Message:
    return notice(md("{} is no longer set in this channel.", bold(assignment.name)))


def changes_of(criteria: Succession) -> list[Markup]:
    """What a new rubric does to the marks that have been given."""
    renamed = joined(", ", (md("{} → {}", bold(old, 60), bold(new, 60)) for old, new in criteria.renamed.items()))
    dropped, added = (joined(", ", (bold(name, 60) for name in names)) for names in (criteria.dropped, criteria.added))
    when = " once each essay is marked again, by you if you approved it" if added else ""
    said = {
        "Marks follow these new names: {}.": renamed,
        "⚠ Nothing in this rubric matches {}. Marks given there, yours too, will leave the totals"
        + when
        + ".": dropped,
        "New, with no marks yet: {}. Each grade keeps its percentage until its essay is marked on this too.": added,
    }
    return [md(template, names) for template, names in said.items() if names]


def invitation(assignment: Assignment, settings: AssignmentSettings) -> Message:
    """Return the start of a student's thread. The settings are theirs, with any extension."""
    rubric = rubric_of(assignment)
    text = md("Hand in {} here: reply in this thread with your file, or paste the text.", bold(assignment.name))
    private = context(f"{facts(settings, rubric)}. Only you and your teachers see your work.")
    return message(text, section(text), _question(assignment, 1500), private, *_rubric(rubric, settings))


def marking_again(assignment: Assignment, cost: str) -> str:
    """Return what a teacher should know before they have essays marked again."""
    unheld = "Those who have their feedback get the new letter unread. " * settings_of(assignment).hold_feedback
    return f"Your own marks will stand. {unheld}{cost}"


def saved(assignment: Assignment, out_of_date: int, cost: str, notes: Sequence[object]) -> Message:
    essays = count(out_of_date, "essay was", "essays were")
    stale = f"{essays} reviewed before the assignment changed. {marking_again(assignment, cost)}"
    return notice(
        lines(
            md("{} is saved, and is {}.", bold(assignment.name), assignment.state), *notes, stale if out_of_date else ""
        ),
        button("Mark them again", AssignmentAction.REMARK, assignment.id) if out_of_date else None,
        _import_button("Import earlier marks", assignment),
    )


def listing(assignments: Sequence[Assignment], courses: Sequence[Course] = ()) -> Message:
    """List assignments with their buttons.

    Given their courses, each of those can be exported whole, and is named if there are several.
    """
    blocks: list[Block | None] = []
    titles = {course.id: course.title for course in courses if len(courses) > 1}
    for assignment in assignments[:MOST_LISTED]:
        title = joined(
            " · ", [md("{} ({})", bold(assignment.name), assignment.state), titles.get(assignment.course_id)]
        )
        about = lines(title, facts(settings_of(assignment), rubric_meant_for(assignment)))
        blocks += [section(about), actions(*controls(assignment))]
    older = len(assignments) > MOST_LISTED and "For an older one, type /assignment edit and its title."
    return message(
        "Assignments",
        *blocks or [section("There are no assignments yet. Type /assignment to set one.")],
        context(older),
        actions(*(export_button(course, len(courses) > 1) for course in courses)) if assignments else None,
    )


def export_button(course: Course, by_name: bool = False) -> Block:
    return button(
        f"Export {course.title if by_name else 'the whole course'}", AssignmentAction.EXPORT_COURSE, course.id
    )


def controls(assignment: Assignment) -> list[Block | None]:
    closing = {
        AssignmentState.OPEN: button(
            "Close", AssignmentAction.CLOSE_ASSIGNMENT, assignment.id, "closed", confirm="It will take no more drafts."
        ),
        AssignmentState.CLOSED: button("Reopen", AssignmentAction.CLOSE_ASSIGNMENT, assignment.id, "open"),
    }
    return [
        button("Edit", AssignmentAction.EDIT_ASSIGNMENT, assignment.id),
        _import_button("Import marks", assignment),
        button("Export grades", AssignmentAction.EXPORT, assignment.id),
        button("Canvas or Moodle", SharedAction.LMS, assignment.id),
        button("Copy", AssignmentAction.COPY_ASSIGNMENT, assignment.id),
        closing.get(assignment.state),
    ]


def _import_button(label: str, assignment: Assignment) -> Block | None:
    return (
        None if settings_of(assignment).feedback_only else button(label, AssignmentAction.IMPORT_MARKS, assignment.id)
    )


def _rubric(rubric: Rubric, settings: AssignmentSettings, ties: bool = False) -> list[Block | None]:
    if settings.feedback_only:
        return list(sections(map(_aim, rubric.criteria), "\n\n"))
    room = RUBRIC_ROOM // sum(len(criterion.levels) + 2 for criterion in rubric.criteria)
    return list(sections((_criterion(criterion, min(room, 300), ties) for criterion in rubric.criteria), "\n\n"))


def _aim(criterion: Criterion) -> Markup:
    """Return a criterion with no points: what it is about, and what the best work does."""
    best = max(criterion.levels, key=lambda level: level.points)
    return lines(
        joined(" ", [bold(criterion.name, 80), short(criterion.description, 150)]), short(best.description, 200)
    )


def _criterion(criterion: Criterion, room: int, ties: bool) -> Markup:
    worth = f"{criterion.weight:g}" if criterion.weight == criterion.max else f"weight {criterion.weight:g}"
    own = ", left to the teacher" if criterion.teacher_only else ""
    own += f", {tie}" if ties and (tie := tie_of(criterion)) else ""
    levels = [
        f"• {'' if level.min_points is None else f'{level.min_points:g}–'}{level.points:g}  "
        + short(": ".join(filter(None, (level.name, level.description))), max(room - 8, 8))
        for level in criterion.levels
        if len(criterion.levels) > 1 or level.name or level.description or criterion.weight != criterion.max
    ]
    name = bold(criterion.name, max(80, room - len(criterion.description)))
    return lines(md("{} ({}{}) {}", name, worth, own, short(criterion.description, room)), *levels)
