"""The receipt for an essay, which is filled in as its review goes on."""

from functools import partial
from typing import Any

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


class Ticks:
    """Fills in a run's receipt as its graph's nodes finish. A run that was sent back, or asked for again, has none."""

    def __init__(self, bot: Bot, run: Run) -> None:
        self._progress, self._run = bot.progress, run
        self._posted = bot.poster.find(f"{run.id}:receipt") if run.state == RunState.QUEUED else None
        self._done: set[str] = set()
        self._skipped: set[str] = set()

    def on_node(self, node: str, update: Any) -> None:
        (self._skipped if was_skipped(node, update) else self._done).add(node)
        is_news = node in (*BRANCHES, *_STAGES) and (node != "red_team" or update["step"] == "revise")
        if self._posted and is_news:
            self._progress.show(self._posted, self._message(_STAGES.get(node, "")))

    def finish(self, *quality_loop: Block | None) -> bool:
        """Makes the last edit, with the loop's scores and rounds. Says whether the receipt now holds them."""
        if self._posted is None or not self._done:  # the review never began, and may be waiting for the budget
            return False
        return self._progress.finish(self._posted, self._message("", *quality_loop))

    def _message(self, stage: str, *more: Block | None) -> Message:
        text = Markup(EssayInputs.of(self._run).receipt)
        ticks = "   ".join(
            f"– {label} not checked" if node in self._skipped else f"{'✓' if node in self._done else '…'} {label}"
            for node, label in BRANCHES.items()
        )
        return message(text, section(text, _withdraw_button(self._run)), context(f"{ticks}   {stage}".strip()), *more)


def receipt(text: Markup, ahead: int, withdraw: Block | None) -> Message:
    """Return the receipt as it is first posted. `ahead` is how many essays are waiting before this one.

    Its words stay true afterwards, since Slack may have no room for an edit.
    """
    waiting = f"{count(ahead, 'essay was', 'essays were')} ahead of yours. " if ahead else ""
    return message(text, section(text, withdraw), context(f"{waiting}Look for the review in this thread."))


def _withdraw_button(run: Run) -> Block | None:
    """Return the button for a draft that was handed in for an assignment. Nothing else can be withdrawn."""
    return withdraw_button(run.draft_id) if run.draft_id and EssayInputs.of(run).submission.assignment_id else None
