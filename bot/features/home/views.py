"""The App Home: a student's progress, and the teacher's desk."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from bot.classroom.assignment_settings import rubric_of, settings_of
from bot.classroom.blind import Ask
from bot.classroom.counting import count_tells_a_held_mark, counted
from bot.classroom.course_totals import Tally
from bot.classroom.draft_grade import DraftGrade
from bot.classroom.gradebook import BANDS, Gradebook
from bot.classroom.work import StudentWork
from bot.features.assignments.views import facts
from bot.features.home.desk_controls import desk_controls
from bot.features.home.ids import HomeAction
from bot.features.intake import command_buttons
from bot.features.intake.views import HOW_TO
from bot.features.marking.blind_views import asking
from bot.features.marking.ids import MarkingAction
from bot.features.marking.student_views import own_settings
from bot.features.marking.views import KINDS, draft_line
from bot.features.privacy.ids import PrivacyAction
from bot.features.privacy.views import A_REQUEST
from bot.features.reviews.ids import ReviewAction
from bot.slack import inputs
from bot.slack.blocks import DIVIDER, Block, actions, button, context, header, home, link_button, section, sections
from bot.slack.ids import SEPARATOR, SharedAction
from bot.slack.markup import Markup, bold, bullets, count, joined, lines, md, person, short, waited
from storage import clock
from storage.records.classwork import Assignment, AssignmentState
from storage.records.courses import Course
from storage.records.messages import DAY

MOST_CASES, MOST_WORKS, MOST_FAULTS = 20, 20, 5
MOST_NAMES = 330
BAR = 16
DELETION = "deletion"  # the kind of case that a request to be forgotten is
_SLACK_MAY_HIDE_AFTER = 89 * DAY  # on its free plan
_NOTHING_WAITS = "Nothing is waiting for you"
_PAGE = 20  # of the other assignments
_COMMANDS = (
    "/assignment sets an assignment · /course sets up a course · /library adds readings · "
    "/brief answers from them · /paper maps a paper"
)


@dataclass(frozen=True)
class Waiting:
    kind: str
    student: str
    title: str
    since: float
    subject: str  # the id of its draft, or of a request to be forgotten
    url: str  # of its card; none for a case that only gathers here


@dataclass(frozen=True)
class Progress:
    assignment: Assignment | None
    drafts: Sequence[DraftGrade]
    url: str = ""
    work: StudentWork | None = None
    of_the_group: DraftGrade | None = None  # whose mark they share


@dataclass(frozen=True)
class TeachersDesk:
    """All of a teacher's assignments, of which one is shown in full."""

    tallies: Sequence[Tally]
    courses: Mapping[str, Course]
    book: Gradebook  # of the one that is shown
    cost_again: str  # of marking again what is out of date
    agreement: str  # of the bot's marks on it with the teacher's
    section: str
    page: int  # of the other assignments
    ask: Ask | None  # for blind marks on it
    overlap: Block | None  # of its hand-ins
    guidance: Block | None  # the next step with it


def student_home(works: Sequence[Progress], growth: Sequence[Block | None], language_menu: Block | None) -> Block:
    blocks: list[Block | None] = []
    for title, group, below in (
        ("Assignments", [w for w in works if w.assignment], growth),
        ("Practice", [w for w in works if not w.assignment], ()),
    ):
        blocks += [header(title), *map(_progress, group[:MOST_WORKS]), *below, DIVIDER] if group else []
    return home(*blocks, section(HOW_TO), command_buttons.usual(), language_menu)


def teacher_home(
    alerts: Sequence[Block | None],
    cases: Sequence[Waiting],
    desk: TeachersDesk | None,
    own_work: Sequence[Progress],
    language_menu: Block | None,
) -> Block:
    """Return a teacher's Home. An assistant who takes another course also sees their `own_work` in it."""
    held = sum(tally.held for tally in desk.tallies) if desk else 0
    unread = sum(tally.unread for tally in desk.tallies) if desk else 0
    kinds = [
        cases and count(len(cases), "case"),
        held and f"{count(held, 'essay')} to mark or approve",
        unread and count(unread, "held review"),
    ]
    later = len(cases) > MOST_CASES and f"{len(cases) - MOST_CASES} more will show as you decide these."
    return home(
        *alerts,
        header(f"Waiting for you: {len(cases) + held + unread}" if any(kinds) else _NOTHING_WAITS),
        context((held or unread) and joined(" and ", kinds)),
        *map(_case, cases[:MOST_CASES]),
        context(later),
        *([*_assignment(desk), *_others(desk)] if desk else []),
        *([DIVIDER, header("Your own work"), *map(_progress, own_work[:MOST_WORKS])] if own_work else []),
        DIVIDER,
        context(_COMMANDS),
        language_menu,
    )


def under_concerns(concerns: Sequence[Block | None], rest: Block) -> Block:
    """Return a Home with open concerns at its top. It then no longer says that nothing is waiting."""
    return home(*concerns, *(block for block in rest["blocks"] if block != header(_NOTHING_WAITS)))


def with_menu_cleared(view: Block, new_id: str) -> Block:
    """Return a Home whose More menu has nothing chosen.

    Slack keeps a menu's choice until its block's id changes, and choosing the same option again would do nothing.
    """

    def holds_menu(block: Block) -> bool:
        return any(element.get("action_id") == HomeAction.MORE for element in block.get("elements", ()))

    return view | {"blocks": [block | {"block_id": new_id} if holds_menu(block) else block for block in view["blocks"]]}


def _progress(work: Progress) -> Block | None:
    assignment, drafts = work.assignment, work.drafts
    counting = counted(drafts) if assignment and len(drafts) > 1 and not count_tells_a_held_mark(drafts) else None
    approved = counting.draft.number if counting and counting.approved_by else 0
    sent = max((s.draft.number for s in drafts if s.shows_feedback), default=0)
    history = [
        draft_line(s, s.shows_marks, overtaken=s.draft.number < (approved if s.shows_feedback else sent))
        + " (counts)" * (s is counting and not s.draft.withdrawn)
        for s in drafts[-10:]
    ]
    if shared := work.of_the_group:
        history += [f"Handed in with your group. {draft_line(shared, shared.shows_marks)}"]
    if assignment is None:
        return section(lines(bold(drafts[-1].draft.title), bullets(history)), _to_the_review(work))
    closed = work.work.closed_at(clock.now()) if work.work else assignment.state != AssignmentState.OPEN
    about = "Closed" if closed else facts(settings_of(assignment), rubric_of(assignment))
    control = None if closed else button("Submit", SharedAction.SUBMIT, assignment.id, style="primary")
    own = work.work and own_settings(work.work)
    text = lines(bold(assignment.name), about, own, bullets(history) or md("_Not handed in yet._"))
    return section(text, _to_the_review(work) if work.url else control)


def _to_the_review(work: Progress) -> Block | None:
    given = [each.draft for each in work.drafts if each.shows_feedback]
    if given and given[-1].created < clock.now() - _SLACK_MAY_HIDE_AFTER:
        return button("Send my review again", ReviewAction.SEND_AGAIN, given[-1].id)
    return link_button("Open", work.url)


def _case(case: Waiting) -> Block | None:
    is_deletion = case.kind == DELETION
    kind, action = (
        (A_REQUEST, PrivacyAction.OPEN_REQUEST) if is_deletion else (KINDS[case.kind], MarkingAction.OPEN_DRAFT)
    )
    text = md("{} · {}\n{} · waiting {}", person(case.student), bold(case.title, 80), kind, waited(case.since))
    return section(text, link_button("Open thread", case.url) if case.url else button("Open", action, case.subject))


def _assignment(desk: TeachersDesk) -> Iterator[Block | None]:
    book = desk.book
    assignment, course, held = book.assignment, desk.courses.get(book.assignment.course_id), len(book.held)
    late, flagged = sum(s.late for s in book.grades.values()), sum(s.summary.flagged for s in book.unapproved)
    handed_in, missing, excused = book.handed_in, book.missing, len(book.excused - book.group_names)
    tally = [f"{len(handed_in)} of {len(handed_in) + len(missing)} handed in", late and f"{late} late"]
    tally += [excused and f"{excused} excused", held and f"{held} held"]
    tally += [flagged and f"{flagged} flagged for you to check"]
    yield from (
        DIVIDER,
        header(_title(assignment, desk)),
        context(facts(settings_of(assignment), rubric_of(assignment))),
    )
    yield asking(assignment, desk.ask) if desk.ask else None
    blind = desk.ask is not None and not desk.ask.check  # the bot's totals would sway the teacher's
    yield desk.guidance
    yield desk_controls(book, desk.section, led=blind or desk.guidance is not None, cost_again=desk.cost_again)
    yield _sections(assignment, course, desk) if course and course.sections else None
    faults = [f"{short(topic, 40)}: {count(n, 'student')}" for topic, n in book.faults.most_common(MOST_FAULTS)]
    yield section(
        lines(
            bold(" · ".join(map(str, filter(None, tally)))),
            not blind and _spread(book.spread),
            faults and lines(bold("Most common faults"), bullets(faults)),
        )
    )
    yield desk.overlap
    yield from _names("Not handed in:", missing)
    yield from _names("Handed in:", handed_in)
    yield context(lines(desk.agreement, *(_tokens(t) for t in desk.tallies if t.assignment.id == assignment.id)))


def _tokens(tally: Tally) -> str:
    return f"{count(tally.tokens, 'token')} used" if tally.tokens else ""


def _title(assignment: Assignment, desk: TeachersDesk) -> str:
    state = "" if assignment.state == AssignmentState.OPEN else f" ({assignment.state})"
    course = desk.courses.get(assignment.course_id) if len(desk.courses) > 1 else None
    return f"{assignment.name}{state}{f' · {course.title}' if course else ''}"


def _sections(assignment: Assignment, course: Course, desk: TeachersDesk) -> Block | None:
    def value(section: str) -> str:
        return SEPARATOR.join((assignment.id, section, str(desk.page)))

    options = {value(channel): name for channel, name in {"": "All sections", **course.sections}.items()}
    chosen = inputs.choice(options, value(desk.section if desk.section in course.sections else ""))
    return actions({**chosen, "action_id": str(HomeAction.DESK)})


def _others(desk: TeachersDesk) -> Iterator[Block | None]:
    shown = desk.book.assignment.id
    tallies = [tally for tally in desk.tallies if tally.assignment.id != shown]
    start = min(desk.page * _PAGE, max(len(tallies) - 1, 0) // _PAGE * _PAGE)
    yield from (DIVIDER, header("Other assignments")) if tallies else ()
    for tally in tallies[start : start + _PAGE]:
        counts = joined(" · ", [f"{tally.handed_in} handed in", tally.held and f"{tally.held} held", _tokens(tally)])
        opening = button("Open desk", HomeAction.DESK, tally.assignment.id, "", 0)
        yield section(lines(bold(_title(tally.assignment, desk)), counts), opening)
    page = start // _PAGE
    yield actions(
        button("Newer", HomeAction.DESK, shown, desk.section, page - 1) if page else None,
        button("Older", HomeAction.DESK, shown, desk.section, page + 1) if start + _PAGE < len(tallies) else None,
    )


def _names(title: str, students: Sequence[str]) -> Iterator[Block | None]:
    more = len(students) > MOST_NAMES and f"and {len(students) - MOST_NAMES} more"
    return sections([bold(title), *map(person, students[:MOST_NAMES]), more] if students else [], " ")


def _spread(bands: Sequence[int]) -> Markup:
    step = 100 // BANDS
    rows = [
        md("`{}` {} {}", f"{band * step:>2}–{(band + 1) * step}%".ljust(7), "█" * -(-BAR * n // max(bands)), n)
        for band, n in reversed(list(enumerate(bands)))
        if any(bands)
    ]
    return joined("\n", [bold("Spread of totals"), *rows] if rows else [])
