"""The forms and messages in which a teacher reads and changes guidance."""

from collections.abc import Iterator, Sequence

from bot.classroom.guidance import GUIDANCE_HINT, NEEDS_A_MODEL
from bot.features.guidance.ids import GuidanceAction, GuidanceForm
from bot.slack import inputs
from bot.slack.blocks import Block, Message, actions, button, message, notice, section, sections
from bot.slack.markup import Markup, bold, bullets, count, lines, md, quoted
from graphs.essay.state import Guidance
from graphs.guidance.learn import LONGEST_LINE
from storage.records.classwork import Assignment
from storage.records.guidance import GuidanceProposal, VoiceComment

LINE = "line {}"
_VOICE = "Your own comments, with no student's words or name. I take their tone for other letters, never their points."
_LONGEST_LABEL = 75


def guidance_button(assignment: Assignment) -> Block:
    return button("Guidance", GuidanceAction.EDIT_GUIDANCE, assignment.id)


def learn_button(assignment: Assignment) -> Block:
    return button("Learn from my edits", GuidanceAction.LEARN_GUIDANCE, assignment.id)


def proposal_button(proposal: GuidanceProposal) -> Block:
    return button("Accept or change", GuidanceAction.READ_PROPOSAL, proposal.id)


def rewrite_button(assignment: Assignment, letters: int) -> Block:
    warning = (
        f"I will review {count(letters, 'essay')} again, which costs as much as it did the first time. "
        "The feedback stays held. What you edited, and your own marks, stand."
    )
    label = f"Rewrite {count(letters, 'held letter')}"
    return button(label, GuidanceAction.REWRITE_LETTERS, assignment.id, confirm=warning)


def offer(assignment: Assignment, edited: int) -> Message:
    said = (
        "You have edited the feedback on {} essays for {}. Now, or after a few more, I can propose guidance from your "
        "edits, so that the rest sounds like you. Nothing is used until you accept it."
    )
    return notice(md(said, edited, bold(assignment.name)), learn_button(assignment))


def proposed(assignment: Assignment, proposal: GuidanceProposal, comments: int) -> Message:
    lead = md("From your edits to {}, I propose this. None of it is used until you accept it.", bold(assignment.name))
    voice = comments and f"Also {count(comments, 'comment')} of your own, to show me how you sound."
    return message(lead, section(lead), *sections([bullets(proposal.lines), voice]), actions(proposal_button(proposal)))


def nothing_found(assignment: Assignment) -> Message:
    said = "I found no new habit in your edits to {}. You can write guidance yourself, or edit a few other reviews."
    return notice(md(said, bold(assignment.name)), guidance_button(assignment))


def proposal_form(proposal: GuidanceProposal, comments: Sequence[VoiceComment]) -> Block:
    lead = "Reword any line, or empty it to drop it. What is left joins this assignment's guidance."
    return inputs.form(
        GuidanceForm.PROPOSAL,
        "Proposed guidance",
        "Accept",
        section(proposal.lines and lead),
        *(
            inputs.field(LINE.format(n), f"Line {n}", inputs.text(line, multiline=True, limit=2 * LONGEST_LINE))
            for n, line in enumerate(proposal.lines, 1)
        ),
        *_voice(comments),
    )


def guidance_form(assignment: Assignment, guidance: Guidance, comments: Sequence[VoiceComment], aided: bool) -> Block:
    of_the_course = [bold("The course's guidance also holds. Change it in /course list."), guidance.course]
    return inputs.form(
        GuidanceForm.GUIDANCE,
        "Guidance",
        "Save",
        section(lines(bold(assignment.name), not aided and f"⚠ {NEEDS_A_MODEL}")),
        inputs.field("guidance", "Guidance", inputs.text(guidance.assignment, multiline=True), GUIDANCE_HINT),
        *sections(of_the_course if guidance.course else []),
        *_voice(comments),
    )


def saved(assignment: Assignment, what: Markup, to_rewrite: int, aided: bool) -> Message:
    """Return the word that guidance has changed, with the way to bring held letters into line with it."""
    effect = "New reviews follow it, and feedback that a student has seen stays as it is."
    rewrite = rewrite_button(assignment, to_rewrite) if to_rewrite and aided else None
    return notice(lines(what, effect if aided else f"⚠ {NEEDS_A_MODEL}"), rewrite, guidance_button(assignment))


def rewritten(assignment: Assignment, done: int, left: int) -> Message:
    said = md("I have rewritten {} for {}.", count(done, "held letter"), bold(assignment.name))
    why = "because you released or edited it meanwhile, or the new review failed"
    return notice(lines(said, left and f"I left {count(left, 'letter')} alone, each {why}."))


def _voice(comments: Sequence[VoiceComment]) -> Iterator[Block | None]:
    """Yield a box to tick for each comment, under the whole of them if one is too long for its box's label."""
    if comments:
        options = {comment.id: f"{n}. {comment.text}" for n, comment in enumerate(comments, 1)}
        if max(map(len, options.values())) > _LONGEST_LABEL:
            whole = (quoted(text, len(text)) for text in options.values())
            yield from sections([bold("Your own comments"), *whole])
        yield inputs.field("voice", "Sound like these", inputs.choices(options, options, "checkboxes"), _VOICE)
