"""The receipt for an essay, which is filled in as its review goes on."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from bot.actions.runs import OnNode, ignore_progress
from bot.features.reviews.withdrawal import withdraw_button
from bot.jobs.names import Job
from bot.jobs.run_jobs import job_for
from bot.payloads import EssayInputs
from bot.slack.blocks import Block, Message, context, message, section
from bot.slack.context import Bot, place_of
from bot.slack.markup import Markup, count
from graphs.essay.graph import was_skipped
from storage.records.files import load_document
from storage.records.runs import Run, RunState, reviews_ahead_of

BRANCHES = {"language": "Language", "logic": "Argument", "rubric": "Rubric", "facts": "Facts"}
_STAGES = {"synthesize": "Checking my draft…", "revise": "Checking my revision…", "red_team": "Revising…"}


def post_receipt(bot: Bot, run: Run) -> Job:
    """Tell a run's owner that their essay is in, and return the job that reviews it."""
    place, inputs = place_of(run), EssayInputs.of(run)
    said = receipt(Markup(inputs.receipt), reviews_ahead_of(bot.db, run), _withdraw_button(run))
    bot.poster.post(f"{run.id}:receipt", place, said)
    if inputs.transcribed:
        transcript = partial(str.encode, load_document(bot.db, run.document_id).text)
        bot.poster.upload(f"{run.id}:transcript", place, {"transcript.txt": transcript})
    return job_for(run)


@contextmanager
def showing_progress(bot: Bot, run: Run) -> Iterator[OnNode]:
    """Give a function that fills in a run's receipt as its graph's nodes finish, and make the last edit at the end."""
    posted = bot.poster.find(f"{run.id}:receipt") if run.state == RunState.QUEUED else None
    if posted is None:
        yield ignore_progress
        return
    text, withdraw = Markup(EssayInputs.of(run).receipt), _withdraw_button(run)
    done: set[str] = set()
    skipped: set[str] = set()

    def show(node: str, update: Any) -> None:
        (skipped if was_skipped(node, update) else done).add(node)
        if node not in ("screen", "sources") and not (node == "red_team" and update["step"] != "revise"):
            bot.progress.show(posted, progress(text, done, skipped, _STAGES.get(node, ""), withdraw))

    try:
        yield show
    finally:
        if done or skipped:  # otherwise the review never began, and may be waiting for the budget
            bot.progress.show(posted, progress(text, done, skipped, "", withdraw), last=True)


def receipt(text: Markup, ahead: int, withdraw: Block | None) -> Message:
    """Return the receipt as it is first posted. `ahead` is how many essays are waiting before this one."""
    waiting = f"{count(ahead, 'essay is', 'essays are')} waiting besides yours. " if ahead else ""
    return message(text, section(text, withdraw), context(f"{waiting}The review will appear in this thread."))


def progress(
    text: Markup, done: Collection[str], skipped: Collection[str], stage: str, withdraw: Block | None
) -> Message:
    """Return the receipt with a tick for each check that is done."""
    ticks = "   ".join(
        f"– {label} not checked" if node in skipped else f"{'✓' if node in done else '…'} {label}"
        for node, label in BRANCHES.items()
    )
    return message(text, section(text, withdraw), context(f"{ticks}   {stage}".strip()))


def _withdraw_button(run: Run) -> Block | None:
    """Return the button for a draft that was handed in for an assignment. Nothing else can be withdrawn."""
    return withdraw_button(run.draft_id) if run.draft_id and EssayInputs.of(run).submission.assignment_id else None
