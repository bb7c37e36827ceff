"""The App Home: a student's progress, and the teacher's desk."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.classroom.gradebook import BANDS, Gradebook
from bot.classroom.standing import Standing, counted
from bot.classroom.terms import rubric_of, terms_of
from bot.views.assignments import controls, facts
from bot.views.blocks import DIVIDER, Block, actions, button, context, header, home, link_button, section, sections
from bot.views.cases import KINDS, draft_line
from bot.views.ids import Action
from bot.views.intake import HOW_TO
from bot.views.markup import Markup, bold, bullets, count, joined, lines, md, person, short
from storage.records.classwork import Assignment

MOST_CASES, MOST_ASSIGNMENTS, MOST_WORKS, MOST_FAULTS = 20, 6, 20, 5
MOST_NAMES = 330
BAR = 16


@dataclass(frozen=True)
class Waiting:
    kind: str
    student: str
    title: str
    since: float
    draft_id: str
    url: str  # of its card; none for a case that only gathers here


@dataclass(frozen=True)
class Progress:
    assignment: Assignment | None
    drafts: Sequence[Standing]
    url: str = ""


def student_home(works: Sequence[Progress]) -> Block:
    blocks: list[Block | None] = []
    for title, group in (
        ("Assignments", [w for w in works if w.assignment]),
        ("Practice", [w for w in works if not w.assignment]),
    ):
        blocks += [header(title), *map(_progress, group[:MOST_WORKS]), DIVIDER] if group else []
    return home(*blocks, section(HOW_TO))


def teacher_home(cases: Sequence[Waiting], books: Sequence[tuple[Gradebook, str]], more_assignments: int) -> Block:
    later = len(cases) > MOST_CASES and f"{len(cases) - MOST_CASES} more will show as you decide these."
    return home(
        header(f"Waiting for you: {len(cases)}" if cases else "Nothing is waiting for you"),
        *map(_case, cases[:MOST_CASES]),
        context(later),
        *(block for book, agreement in books for block in _assignment(book, agreement)),
        DIVIDER,
        context(
            more_assignments
            and f"{count(more_assignments, 'older assignment')}: /assignment list, or /grades and a title."
        ),
        context(
            "/assignment sets an assignment · /library adds readings · /brief answers from them · /paper maps a paper"
        ),
    )


def _progress(work: Progress) -> Block | None:
    assignment, drafts = work.assignment, work.drafts
    counting = counted(drafts) if assignment and len(drafts) > 1 else None
    history = [
        draft_line(s, s.shows_marks) + (" (counts)" if s is counting and not s.terms.hold else "") for s in drafts[-10:]
    ]
    if assignment is None:
        return section(lines(bold(drafts[-1].draft.title), bullets(history)), link_button("Open", work.url))
    about = "Closed" if assignment.state == "closed" else facts(terms_of(assignment), rubric_of(assignment))
    control = button("Submit", Action.SUBMIT, assignment.id, style="primary") if assignment.state == "open" else None
    text = lines(bold(assignment.name), about, bullets(history) or md("_Not handed in yet._"))
    return section(text, link_button("Open", work.url) if work.url else control)


def _case(case: Waiting) -> Block | None:
    hours = int((time.time() - case.since) // 3600)
    waited = count(hours // 24, "day") if hours >= 24 else count(hours, "hour") if hours else "under an hour"
    text = md("{} · {}\n{} · waiting {}", person(case.student), bold(case.title, 80), KINDS[case.kind], waited)
    return section(
        text, link_button("Open thread", case.url) if case.url else button("Open", Action.OPEN_DRAFT, case.draft_id)
    )


def _assignment(book: Gradebook, agreement: str) -> Iterator[Block | None]:
    assignment, unapproved, held = book.assignment, book.unapproved, len(book.releasable)
    late, flagged = sum(s.late for s in book.counting.values()), sum(s.summary.flagged for s in unapproved)
    tally = [f"{len(book.drafts)} of {len(book.drafts) + len(book.missing)} handed in", late and f"{late} late"]
    tally += [held and f"{held} held", flagged and f"{flagged} flagged for you to check"]
    yield from (DIVIDER, header(assignment.name + ("" if assignment.state == "open" else f" ({assignment.state})")))
    yield context(facts(terms_of(assignment), rubric_of(assignment)))
    faults = [f"{short(topic, 40)}: {count(n, 'student')}" for topic, n in book.faults.most_common(MOST_FAULTS)]
    yield section(
        lines(
            bold(" · ".join(map(str, filter(None, tally)))),
            _spread(book.spread),
            faults and lines(bold("Most common faults"), bullets(faults)),
        )
    )
    yield from _names("Not handed in:", book.missing)
    yield from _names("Handed in:", list(book.drafts))
    yield context(agreement)
    warning = f"{count(held, 'student')} will see their marks, approved by you. {flagged} of the marks are flagged."
    yield actions(
        button("Check the next mark", Action.OPEN_DRAFT, unapproved[0].draft.id, style="primary")
        if unapproved
        else None,
        button("Release held marks", Action.RELEASE, assignment.id, confirm=warning) if held else None,
        button("Open a student's work", Action.FIND_STUDENT, assignment.id) if book.drafts else None,
        button("Mark again", Action.REMARK, assignment.id, confirm="By the new rubric. Your own marks stand.")
        if book.out_of_date
        else None,
        *controls(assignment),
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
