"""A teacher's buttons and forms for guidance."""

from collections.abc import Sequence

from bot.actions.field_error import FieldError
from bot.actions.learn_guidance import ALREADY_DECIDED, is_waiting
from bot.actions.save_guidance import with_lines
from bot.classroom.assignment_settings import settings_of
from bot.classroom.guidance import NEEDS_A_MODEL, guidance_for, merged_guidance
from bot.features.guidance import views
from bot.features.guidance.ids import GuidanceAction, GuidanceForm, GuidanceJob
from bot.features.guidance.payloads import Accepting, GuidanceChange
from bot.payloads import OnAssignment
from bot.slack.blocks import Message, notice
from bot.slack.form_values import initial_of
from bot.slack.router import Act, Router
from storage.errors import Refused
from storage.records.classwork import Assignment
from storage.records.guidance import GuidanceProposal, voice_comments


def register(router: Router) -> None:
    router.click(GuidanceAction.EDIT_GUIDANCE, _open_guidance)
    router.form(GuidanceForm.GUIDANCE, _save_guidance)
    router.click(GuidanceAction.LEARN_GUIDANCE, _learn)
    router.click(GuidanceAction.READ_PROPOSAL, _open_proposal)
    router.form(GuidanceForm.PROPOSAL, _accept)
    router.click(GuidanceAction.REWRITE_LETTERS, lambda act: _ask_the_model(act, GuidanceJob.REWRITE_LETTERS))


def _require_room(assignment: Assignment, lines: Sequence[str], field_name: str) -> None:
    """Raise `FieldError` if these lines would make the assignment's guidance too long."""
    try:
        with_lines(assignment, lines)
    except Refused as refusal:
        raise FieldError(field_name, f"{refusal} Shorten this, or the guidance that is there.") from None


def guidance_in_form(act: Act, stored: str) -> str:
    """Return the guidance to save from a form, without undoing what a colleague changed while that was open."""
    shown = initial_of(act.elements["guidance"]) if "guidance" in act.elements else None
    try:
        return merged_guidance(shown or "", act.inputs.get("guidance") or "", stored)
    except Refused as refusal:
        raise FieldError("guidance", f"A colleague has added to this meanwhile. {refusal}") from None


def keep_for_the_class(act: Act, assignment: Assignment, note: str) -> None:
    """Queue the adding of a note on one essay to its assignment's guidance."""
    _require_room(assignment, [note], "note")
    act.enqueue(GuidanceJob.SAVE_GUIDANCE, GuidanceChange(assignment=assignment.id, lines=[note]), by_dm=True)


def _open_guidance(act: Act) -> None:
    db, assignment = act.bot.db, act.taught(act.values[0])
    guidance, comments = guidance_for(db, assignment, assignment.course_id), voice_comments(db, assignment.id)
    act.open(views.guidance_form(assignment, guidance, comments, aided=bool(act.bot.services.model_for())))


def _save_guidance(act: Act) -> None:
    """Queue only what this teacher changed, since a colleague may have changed the rest meanwhile."""
    shown = [option["value"] for option in act.elements.get("voice", {}).get("options", ())]
    assignment = act.taught(act.values[0])
    change = GuidanceChange(
        assignment=assignment.id,
        guidance=guidance_in_form(act, settings_of(assignment).guidance) if "guidance" in act.touched else None,
        dropped_comments=[comment_id for comment_id in shown if comment_id not in act.inputs["voice"]],
    )
    act.enqueue(GuidanceJob.SAVE_GUIDANCE, change, by_dm=True)


def _learn(act: Act) -> Message:
    _ask_the_model(act, GuidanceJob.LEARN_GUIDANCE)
    return notice("I am reading your edits, and what I propose will be on Home and in your messages.")


def _ask_the_model(act: Act, job_name: GuidanceJob) -> None:
    assignment = act.taught(act.values[0])
    if not act.bot.services.model_for():
        raise Refused(NEEDS_A_MODEL)
    act.enqueue(job_name, OnAssignment(assignment=assignment.id), by_dm=True)


def _open_proposal(act: Act) -> None:
    proposal, assignment = _undecided(act)
    if not is_waiting(act.bot.db, proposal):
        raise Refused("Nothing is left of that proposal. Edit a few more reviews, and I can make another.")
    act.open(views.proposal_form(proposal, voice_comments(act.bot.db, assignment.id, proposal.id)))


def _accept(act: Act) -> None:
    proposal, assignment = _undecided(act)
    fields = [views.LINE.format(number) for number in range(1, len(proposal.lines) + 1)]
    if kept := {name: act.inputs[name] for name in fields if act.inputs[name]}:
        _require_room(assignment, list(kept.values()), next(reversed(kept)))
    comments = act.inputs.get("voice") or []
    accepting = Accepting(assignment=assignment.id, proposal=proposal.id, lines=list(kept.values()), comments=comments)
    act.enqueue(GuidanceJob.ACCEPT_GUIDANCE, accepting, by_dm=True)


def _undecided(act: Act) -> tuple[GuidanceProposal, Assignment]:
    """Return the proposal that a button names, with its assignment, if this person may still answer it."""
    proposal = act.bot.db.get(GuidanceProposal, act.values[0])
    assignment = act.taught(proposal.assignment_id)
    if proposal.decided_in:
        raise Refused(ALREADY_DECIDED)
    return proposal, assignment
