"""Looking up an essay's sources once its review has been posted."""

from bot.actions.look_up_sources import look_up_sources, store_look_ups
from bot.actions.runs import work_of
from bot.features.reviews.delivery import place_for_words
from bot.features.reviews.ids import ReviewJob
from bot.features.reviews.views import looked_up
from bot.jobs.names import Job
from bot.slack.context import Bot, Handlers
from bot.slack.failures import passed_over
from graphs.review import Review
from storage.records.files import load_document
from storage.records.runs import Run


def post_look_ups(bot: Bot, job: Job) -> list[Job]:
    """Look up a review's sources, and post any new comments in its thread."""
    asked = bot.db.find(Run, job.id)
    if asked is None or (after := look_up_sources(bot.services, asked)) is None:
        return []
    run = bot.db.get(Run, job.id)
    before = Review.model_validate(run.result).comments
    new = [comment for comment in after.comments if comment not in before]
    if new and _is_news_to_the_student(bot, run):
        with passed_over():
            place = place_for_words(bot, run)
            bot.poster.post(job.key, place, looked_up(new, load_document(bot.db, run.document_id)))
    store_look_ups(bot.services, run, after)
    return []


def _is_news_to_the_student(bot: Bot, run: Run) -> bool:
    """Say whether to post what was found.

    News of an older draft would be read as news of the latest. A review that is held, or that a teacher has edited,
    says only what they let it.
    """
    if (work := work_of(bot.db, run)) is None:
        return True
    return any(s.draft.id == run.draft_id and not s.feedback_held and not s.margin.words for s in work.live[-1:])


HANDLERS: Handlers = {ReviewJob.LOOK_UP: post_look_ups}
