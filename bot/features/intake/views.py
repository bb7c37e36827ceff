"""Handing an essay in: the how-to, the form, the receipt."""

from collections.abc import Collection, Mapping, Sequence

from bot.classroom.withdrawal import MINUTES
from bot.classroom.work import StudentWork
from bot.features.intake import command_buttons
from bot.features.intake.ids import IntakeAction, IntakeForm
from bot.features.reviews.ids import ReviewAction
from bot.slack import inputs
from bot.slack.blocks import Block, Message, button, context, message, notice, section
from bot.slack.markup import Markup, bold, count, joined, md
from storage.documents import ESSAY

BRANCHES = {"language": "Language", "logic": "Argument", "rubric": "Rubric", "facts": "Facts"}
PRACTICE, REVIEW, EXTRACT = "practice", "review", "extract"
DRAFT, ASKING, LEAVE = "draft", "question", "leave"
ALL_THE_SAME = "all the same"
LEFT = "I have not taken it, and it used no draft."
OWN_QUESTION = "You gave a question of your own. Is this for an assignment, or practice on that question?"
ALSO_AN_ESSAY = "If you meant this as an essay, I can review it."
ANOTHER_RUBRIC = "Send another rubric in this thread, or send the essay again and I will use the built-in one."
ONLY_PRACTICE = "This is practice: to hand work in, use the assignment's Submit button."
CLASS_UNSEEN = (
    "This is practice. I cannot see who is in a class at the moment: if it is for an assignment, tell your teacher."
)
STAFF = "Teachers and assistants cannot hand work in. To see a review that counts for nothing, send me an essay."

HOW_TO = md(
    "*Send me an essay and I will review it.*\n"
    "• Attach it here (Word, PDF, ODT, RTF, text, or photos of the pages) or paste the whole text. Up to {} words.\n"
    "• To give the question, start your message with a line such as `Question: Should school start later?`, "
    "or use `/essay`, which also takes a rubric.\n"
    "• In the review's thread, ask me about it or send your next draft.\n"
    "• You can mention me in a channel too, but classmates there will see your essay and its review.\n"
    "`/paper` maps a research paper, `/library` searches the readings, and `/essay forget` deletes your work.",
    f"{ESSAY.words:,}",
)


def how_to(said: str = "") -> Message:
    return message("How to send me an essay", command_buttons.typed(said), section(HOW_TO), command_buttons.usual())


def essay_form(question: str) -> Block:
    return inputs.form(
        IntakeForm.ESSAY,
        "Review an essay",
        "Send",
        inputs.field("essay", "Essay", inputs.files(), "One file, or photos of the pages in order.", required=True),
        inputs.field(
            "question", "Question", inputs.text(question, multiline=True), "What the essay sets out to answer."
        ),
        inputs.field("rubric", "Rubric", inputs.files(1), "To practise on a rubric of your own."),
        context("I will answer by direct message."),
    )


def received(title: str, words: int, about: Sequence[object]) -> Markup:
    return joined(" ", [md("Got {}: {}.", bold(title, 80), count(words, "word")), *about])


def draft_taken(work: StudentWork, sent_at: float) -> Markup:
    counting, title = work.counting, bold(work.assignment.name if work.assignment else "")
    settled = counting and (counting.chosen or counting.approved_by) and counting.draft.number
    return joined(
        " ",
        [
            md("Draft {} of {} for {}.", work.used + 1, work.allowed, title),
            work.settings.is_late(sent_at) and f"It is marked late: it was due {work.settings.deadline}.",
            settled and f"Your teacher's grade on draft {settled} stands unless they accept this one. I will ask them.",
        ],
    )


def not_taken(work: StudentWork, sent_at: float) -> Message:
    why = "is closed" if work.closed_at(sent_at) else f"allows {count(work.allowed, 'draft')}, and you have used them"
    text = md("{} {}, so I have not taken this one.", bold(work.assignment.name if work.assignment else ""), why)
    return notice(
        text, button("Ask a teacher", ReviewAction.ASK_TEACHER, work.live[-1].draft.run_id) if work.live else None
    )


def receipt(text: Markup, ahead: int = 0, draft_id: str = "") -> Message:
    """`draft_id` is that of a hand-in, which can be withdrawn."""
    waiting = f"{count(ahead, 'essay is', 'essays are')} waiting besides yours. " if ahead else ""
    return message(
        text, section(text, _withdraw(draft_id)), context(f"{waiting}The review will appear in this thread.")
    )


def progress(
    text: Markup, done: Collection[str], stage: str, skipped: Collection[str] = (), draft_id: str = ""
) -> Message:
    ticks = "   ".join(
        f"– {label} not checked" if node in skipped else f"{'✓' if node in done else '…'} {label}"
        for node, label in BRANCHES.items()
    )
    return message(text, section(text, _withdraw(draft_id)), context(f"{ticks}   {stage}".strip()))


def rubric_among_files(name: str, *, used: bool) -> Markup:
    what = "it is not part of the essay, and I will mark by it" if used else "I left it out"
    return md("{} reads as a rubric, so {}.", bold(name, 80), what)


def only_a_rubric(name: str) -> str:
    return f"“{name}” reads as a rubric, and not as an essay, so it used no draft. To practise on it, use /essay."


def how_to_withdraw(draft_id: str) -> Message:
    return notice(f"You can withdraw a draft within {MINUTES} minutes, once for each assignment.", _withdraw(draft_id))


def withdrawn(work: StudentWork, number: int) -> Markup:
    counting, left = work.counting, max(work.allowed - work.used, 0)
    now = f"Draft {counting.draft.number} counts again." if counting else "You now have nothing handed in."
    return joined(" ", [f"Draft {number} is withdrawn.", now, f"You have {count(left, 'draft')} left."])


def choose(question: str, request_id: str, options: Mapping[str, str]) -> Message:
    return notice(
        question, *(button(label, IntakeAction.CHOOSE, request_id, value) for value, label in options.items())
    )


def _withdraw(draft_id: str) -> Block | None:
    warning = f"For a draft sent by mistake. It will not count, and you get it back: once, within {MINUTES} minutes."
    return button("Withdraw", IntakeAction.WITHDRAW, draft_id, confirm=warning) if draft_id else None
