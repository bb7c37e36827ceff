"""Looking up an essay's sources once its review has been posted."""

from bot.features.reviews.ids import ReviewJob
from bot.features.reviews.showing import work_of
from bot.features.reviews.views import looked_up
from bot.jobs.names import Job
from bot.slack.api import passed_over
from bot.slack.context import Bot, Handlers, place_of
from graphs.citations.look_ups import look_up, wants_looking_up, with_look_ups
from graphs.review import Review
from storage.erasure import erase_leftovers
from storage.records.files import load_document
from storage.records.runs import Run, RunState

_LANE = "look-ups"  # one for all: Crossref takes one request at a time, from however many machines


def after_review(bot: Bot, run: Run) -> list[Job]:
    wanted = bot.services.registry and wants_looking_up(load_document(bot.db, run.document_id))
    return [Job(ReviewJob.LOOK_UP, run.id, _LANE, tag=str(run.loop))] if wanted else []


def look_up_sources(bot: Bot, job: Job) -> list[Job]:
    if (asked := bot.db.find(Run, job.id)) is None or bot.services.registry is None:
        return []
    essay = load_document(bot.db, asked.document_id)
    failure = look_up(essay, bot.services.registry, bot.db, asked.owner)
    if (run := bot.db.find(Run, job.id)) is None:
        erase_leftovers(bot.db, asked.owner, since=asked.created)
    elif run.state == RunState.DONE:
        before = Review.model_validate(run.result)
        after = with_look_ups(before, essay, bot.db, failure)
        new = [comment for comment in after.comments if comment not in before.comments]
        if new and _is_the_latest(bot, run):
            with passed_over():
                bot.poster.post(job.key, place_of(run), looked_up(new, essay))
        bot.db.change(run, result=after.model_dump(mode="json"))
    return []


def _is_the_latest(bot: Bot, run: Run) -> bool:
    """In the thread, news of a withdrawn or overtaken draft would be read as news of the one that stands."""
    work = work_of(bot.db, run)
    return work is None or any(draft_grade.draft.id == run.draft_id for draft_grade in work.live[-1:])


HANDLERS: Handlers = {
    ReviewJob.LOOK_UP: look_up_sources,
}
