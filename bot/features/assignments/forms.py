"""The forms with which a teacher sets and tunes an assignment."""

from collections.abc import Mapping, Sequence
from textwrap import wrap
from typing import Any, get_args

from bot.classroom.assignment_settings import AssignmentSettings
from bot.classroom.guidance import GUIDANCE_HINT
from bot.features.assignments.ids import AssignmentForm
from bot.slack import inputs
from bot.slack.blocks import DIVIDER, Block, context, header
from bot.slack.inputs import LONGEST_INPUT, field
from graphs.language import Spelling
from graphs.rubrics.builtin import BUILT_IN
from storage.records.courses import Course

KEEP_RUBRIC = "keep"
LAST_MINUTE = inputs.LAST_MINUTE
UNTIL_CALIBRATED = "until_calibrated"
FEEDBACK_ONLY = "feedback_only"
HOLD = {
    "yes": "Hold marks until a teacher approves",
    UNTIL_CALIBRATED: "Show marks once they are on my scale, or approved",
    "no": "Show marks at once, as provisional",
    FEEDBACK_ONLY: "No marks: feedback only",
}
FEEDBACK = {"False": "Send feedback at once", "True": "Hold feedback until a teacher has read it"}
FACT_CHECKS = {"True": "Check the facts that an essay leans on", "False": "Do not check facts"}
COUNTS = {"latest": "The latest draft on time", "best": "The best draft on time"}
RUBRIC_FORMS = (
    "A Canvas or Classroom export, a spreadsheet, or a Word table. With a language model: prose, PDF or a photo."
)
_SHEET = "The one that you give the class. I read what you leave empty from it: title, question, length and rubric."
_ANOTHER_SHEET = "Its title, question, length and rubric replace the present ones, but for any that you change now."


def assignment_form(
    name: str, settings: AssignmentSettings, courses: Sequence[Course] = (), *, announced: bool = False
) -> Block:
    """A new assignment's form or, given a name, an existing one's. It asks for the course only among several.

    Once it is announced it takes no sheet, since the class would see the reading before the teacher did.
    """
    due = settings.due_at
    rubrics = ({KEEP_RUBRIC: "Keep the present rubric"} if name else {}) | {key: r.title for key, r in BUILT_IN.items()}
    hold = "yes" if settings.hold else UNTIL_CALIBRATED if settings.until_calibrated else "no"
    hold = FEEDBACK_ONLY if settings.feedback_only else hold
    spellings = {spelling: spelling.capitalize() for spelling in get_args(Spelling)}
    return inputs.form(
        AssignmentForm.ASSIGNMENT,
        "Edit the assignment" if name else "Set an assignment",
        "Save" if name else "Preview",
        None if announced else field("sheet", "Assignment sheet", inputs.files(1), _ANOTHER_SHEET if name else _SHEET),
        field("title", "Title", inputs.text(name, limit=70), required=announced),
        *_question_fields(settings.question, required=announced),
        _course_field(courses),
        field(
            "channels",
            "Class channels",
            inputs.channels(settings.channels),
            "Their members are the class.",
            required=True,
        ),
        *inputs.deadline(due, settings.time_zone if due else "your time zone"),
        field("rubric_file", "Rubric file", inputs.files(1), RUBRIC_FORMS),
        field("rubric_text", "Rubric text", inputs.text(multiline=True), "Paste it, or cells from a spreadsheet."),
        field("readings", "Readings", inputs.files(), "Claims are checked against these first."),
        DIVIDER,
        header("More settings"),
        field("guidance", "Guidance", inputs.text(settings.guidance, multiline=True), GUIDANCE_HINT),
        field(
            "built_in",
            "Built-in rubric",
            inputs.choice(rubrics, KEEP_RUBRIC if name else None),
            "In place of your own. With no sheet and no rubric, the first is used.",
        ),
        field("total", "Total", inputs.number(settings.total, 1, 1000), "By default, the rubric's own."),
        field("pass_percent", "Pass mark (%)", inputs.number(settings.pass_percent, 0, 100), required=True),
        field("min_words", "Fewest words", inputs.number(settings.min_words, 1, 20_000, whole=True)),
        field("max_words", "Most words", inputs.number(settings.max_words, 1, 20_000, whole=True)),
        field("spelling", "Spelling", inputs.choice(spellings, settings.spelling), required=True),
        field("check_facts", "Fact checks", inputs.choice(FACT_CHECKS, str(settings.check_facts)), required=True),
        field("drafts", "Drafts", inputs.number(settings.drafts, 1, 20, whole=True), required=True),
        field("counts", "Draft that counts", inputs.choice(COUNTS, settings.counts), required=True),
        field("hold_feedback", "Feedback", inputs.choice(FEEDBACK, str(settings.hold_feedback)), required=True),
        field("hold", "Marks", inputs.choice(HOLD, hold), required=True),
        field(
            "late_penalty",
            "Late penalty (%)",
            inputs.number(settings.late_penalty or None, 0, 100),
            "Of the total, for each day or part of one. It is shown apart from the marks.",
        ),
        field(
            "assistant", "Assistant", inputs.user(settings.assistant), "Can do what a teacher can, on this assignment."
        ),
    )


def _question_fields(question: str, *, required: bool) -> list[Block]:
    first, *rest = [question] if len(question) <= LONGEST_INPUT else _parts(question.splitlines())
    more = (
        field(f"question {n}", f"Question, continued ({n})", inputs.text(part, multiline=True))
        for n, part in enumerate(rest, 2)
    )
    return [field("question", "Question", inputs.text(first, multiline=True), required=required), *more]


def question_in(entries: Mapping[str, Any]) -> str:
    """Return the question that a form's fields hold between them."""
    names = sorted((name for name in entries if name.startswith("question")), key=lambda name: (len(name), name))
    return "\n".join(filter(None, (entries[name] for name in names)))


def _course_field(courses: Sequence[Course]) -> Block | None:
    options = inputs.choice({course.id: course.title for course in courses})
    return field("course", "Course", options, required=True) if len(courses) > 1 else None


def copy_form(name: str, courses: Sequence[Course]) -> Block:
    return inputs.form(
        AssignmentForm.COPY_ASSIGNMENT,
        "Copy the assignment",
        "Preview",
        _course_field(courses),
        field("title", "Title", inputs.text(name, limit=70), required=True),
        context("The question, rubric, settings and readings are copied. The due date and students' work are not."),
    )


def correction_form(text: str) -> Block:
    parts = _parts(text.splitlines())
    return inputs.form(
        AssignmentForm.CORRECT_RUBRIC,
        "Correct the rubric",
        "Preview",
        *(
            field(f"part {n}", f"Rubric, continued ({n})" if n > 1 else "Rubric", inputs.text(part, multiline=True))
            for n, part in enumerate(parts, 1)
        ),
        context("Change any name, number or description, and keep the layout."),
    )


def sample_form() -> Block:
    essay = field(
        "essay", "Essay", inputs.files(), "It is reviewed for you alone, and counts for nothing.", required=True
    )
    return inputs.form(AssignmentForm.SAMPLE, "Try a sample essay", "Review", essay)


def import_form(criteria: Sequence[str]) -> Block:
    hint = f"A “text” or “file” column, and “total” or a column for each of: {', '.join(criteria)}."
    return inputs.form(
        AssignmentForm.IMPORT_MARKS,
        "Import earlier marks",
        "Import",
        field("sheet", "Sheet of marks", inputs.files(1), hint, required=True),
        field("essays", "Essays", inputs.files(), "The files that a “file” column names."),
    )


def _parts(lines: Sequence[str]) -> list[str]:
    """Split a text's lines among inputs.

    One input holds 3,000 characters, so a long text takes several, each with room to grow.
    """
    parts, longest = [""], LONGEST_INPUT - 1
    for line in (part for long in lines for part in (wrap(long, longest) if len(long) > longest else [long])):
        if parts[-1] and len(parts[-1]) + len(line) > LONGEST_INPUT - 500:
            parts.append("")
        parts[-1] += line + "\n"
    return parts
