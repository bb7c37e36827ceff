"""What a student sees as they hand an essay in: the how-to, the form, the bot's questions and the receipt's words."""

from collections.abc import Mapping, Sequence

from bot.actions.hand_in import Essay
from bot.classroom.work import StudentWork
from bot.features.intake import command_buttons
from bot.features.intake.ids import Choice, IntakeAction, IntakeForm
from bot.features.reviews.ids import ReviewAction
from bot.slack import inputs
from bot.slack.blocks import Block, Message, button, context, message, notice, section
from bot.slack.markup import Markup, bold, count, joined, md
from storage.documents import ESSAY

LEFT = "I have not taken it, and it used no draft."
ONLY_PRACTICE = "This is practice: to hand work in, use the assignment's Submit button."
NO_MARKS_YET = "You have handed this essay in and its marks are held, so it gets feedback here and no marks."
NO_FEEDBACK_YET = "Your teacher reads the feedback on this essay first, so I cannot review it as practice until then."
CLASS_UNSEEN = (
    "This is practice. I cannot see who is in a class at the moment: if it is for an assignment, tell your teacher."
)
EDIT_DOES_NOT_COUNT = "I go by a message as it was first sent, so your edit does not count. Send the whole text again."
FORGOTTEN_UNREAD = (
    "You asked me to delete your work before I had read this, so I have not taken it. "
    "If you meant to hand it in, send it again, and tell your teacher if that makes it late."
)
NOT_ASKED = (
    "To keep that private, I have not put your question to the course's staff. "
    "If you also have one about your work, press Ask a teacher again."
)
_TRANSCRIBED = "I read it from the images; the transcript is attached, so check it."

HOW_TO = md(
    "*Send me an essay and I will review it.*\n"
    "• Attach it here (Word, PDF, ODT, RTF, text, or photos of the pages) or paste the whole text. Up to {} words.\n"
    "• To give the question, start your message with a line such as `Question: Should school start later?`, "
    "or use `/essay`, which also takes a rubric.\n"
    "• In the review's thread, ask me about it or send your next draft.\n"
    "• You can mention me in a channel too, but classmates there will see your essay and its letter.\n"
    "`/paper` maps a research paper, `/library` searches the readings, `/essay export` sends you your data, "
    "and `/essay forget` deletes it.",
    f"{ESSAY.words:,}",
)


def how_to(said: str = "", question_id: str = "") -> Message:
    """Return how to send an essay, with a button to run what they `said` as a command or to pass their question on."""
    ask = button("Send it to my teacher", IntakeAction.CHOOSE, question_id, Choice.TEACHER)
    offer = section("Is that a question for your teacher?", ask) if question_id else None
    lead = command_buttons.typed(said) or offer
    return message("How to send me an essay", lead, section(HOW_TO), command_buttons.usual())


def how_to_forget() -> Message:
    text = "To delete your work from my records, type /essay forget, or press this. I will ask you to confirm."
    return notice(text, button("Delete my work", IntakeAction.COMMAND, "/essay", "forget"))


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


def choose(question: str, request_id: str, options: Mapping[str, str]) -> Message:
    """Return a question about a request, with a button for each option."""
    buttons = (button(label, IntakeAction.CHOOSE, request_id, value) for value, label in options.items())
    return notice(question, *buttons)


def received(essay: Essay, remarks: Sequence[object]) -> Markup:
    """Return the words of an essay's receipt."""
    got = md("Got {}: {}.", bold(essay.title, 80), count(essay.document.words, "word"))
    return joined(" ", [got, *remarks, essay.transcribed and _TRANSCRIBED])


def draft_taken(work: StudentWork, sent_at: float) -> Markup:
    """Return which draft this is, whether it is late, and whether a teacher's grade stands in its way."""
    counting, title = work.counting, bold(work.assignment.name if work.assignment else "")
    number, left, stands = work.next_number, work.allowed - work.used - 1, ""
    if counting and counting.is_marked_by_a_teacher:
        stands = f"Your teacher's grade on draft {counting.draft.number} stands"
    elif counting and counting.chosen:
        stands = f"Your teacher chose draft {counting.draft.number}, which counts"
    return joined(
        " ",
        [
            md("Draft {} of {} for {}.", number, work.allowed, title)
            if number == work.used + 1
            else md("Draft {} for {}, which leaves you {}.", number, title, count(left, "more draft")),
            work.settings.is_late(sent_at) and f"It is marked late: it was due {work.settings.deadline}.",
            work.joins_a_group and "It counts in place of your group's work.",
            stands and f"{stands} unless they accept this one. I will ask them.",
        ],
    )


def not_taken(work: StudentWork, sent_at: float) -> Message:
    """Return why an assignment takes no more drafts."""
    why = "is closed" if work.closed_at(sent_at) else f"allows {count(work.allowed, 'draft')}, and you have used them"
    text = md("{} {}, so I have not taken this one.", bold(work.assignment.name if work.assignment else ""), why)
    ask = button("Ask a teacher", ReviewAction.ASK_TEACHER, work.live[-1].draft.run_id) if work.live else None
    return notice(text, ask)


def rubric_among_files(name: str, *, used: bool) -> Markup:
    what = "it is not part of the essay, and I will mark by it" if used else "I left it out"
    return md("{} reads as a rubric, so {}.", bold(name, 80), what)


def only_a_rubric(name: str) -> str:
    return f"“{name}” reads as a rubric, and not as an essay, so it used no draft. To practise on it, use /essay."


def sent_twice(names: Sequence[str]) -> str:
    files = ", ".join(f"“{name}”" for name in names)
    return f"Much of the text comes twice in {files}, so I have not taken them, and they used no draft. Send one copy."
