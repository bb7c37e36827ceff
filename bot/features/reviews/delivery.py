"""Getting a review to its student. A channel is given the bot's letter, and never a mark or a teacher's words."""

from dataclasses import replace

from bot.actions.runs import give_thread, work_of
from bot.features.reviews import views
from bot.reports.shown import Shown
from bot.slack.blocks import notice
from bot.slack.context import Bot, place_of
from bot.slack.markup import bold, channel, md
from bot.slack.posting import Place
from storage.records import Database
from storage.records.classwork import bind_thread
from storage.records.runs import Run, RunState

_THE_REST = "The Word file, and any marks, are in your direct messages from me."
_ALL_OF_IT = "Your review is in your direct messages from me."


def private_place(bot: Bot, run: Run, place: Place | None = None) -> Place:
    """Return a run's thread, or another `place`. For one in a channel, return the DM's thread that goes with it."""
    if (own := place or _thread_of(bot, run)).private:
        return own
    said = notice(md("This thread is for what you sent in {}, and only you see it.", channel(own.channel)))
    root = bot.poster.post(f"{own.channel}:{own.thread_ts}:{own.owner}:private", Place(own.owner), said)
    if work := work_of(bot.db, run):
        bind_thread(bot.db, root.channel, root.ts, work.work)
    return root.thread(own.owner)


def is_personal(db: Database, run: Run) -> bool:
    """Say whether even the letter is for no channel: its essay raised a concern, or a teacher has had a hand in it."""
    work = work_of(db, run)
    return bool(run.result.get("concern") or (work and any(each.teachers_grade for each in work.drafts)))


def place_for_words(bot: Bot, run: Run) -> Place:
    """Return where to say something of a review that holds no mark."""
    return place_of(run) if place_of(run).private or not is_personal(bot.db, run) else private_place(bot, run)


def post_review(
    bot: Bot, key: str, run: Run, seen: Shown, lead: object, *, with_rounds: bool = False, place: Place | None = None
) -> None:
    """Post a review in its run's thread, or in another `place`, with whatever is private sent by DM."""
    place, can_ask = place or _thread_of(bot, run), bool(run.draft_id)
    whole = views.review_message(seen, run.id, lead=lead, can_ask=can_ask, with_rounds=with_rounds)
    if place.private:
        bot.poster.post(key, place, whole)
    elif is_personal(bot.db, run):
        bot.poster.post(key, private_place(bot, run), whole)
        bot.poster.post(f"{run.draft_id}:sent by DM", place, notice(_ALL_OF_IT))
    else:
        unmarked = replace(seen, marks=False, held=_THE_REST)
        letter = views.review_message(unmarked, run.id, lead=lead, can_ask=can_ask, with_rounds=with_rounds)
        bot.poster.post(key, place, letter)
        bot.poster.post(f"{key}:marks", private_place(bot, run), views.marks_message(seen, run.id, seen.title))


def _thread_of(bot: Bot, run: Run) -> Place:
    """Return a run's thread. Work that was imported in a terminal gets one when its student first hears of it."""
    place = place_of(run)
    if place.channel or not place.exists or run.state != RunState.DONE:  # a paused run is found by its place
        return place
    if not ((work := work_of(bot.db, run)) and work.assignment):
        return place
    said = md("Your teacher has brought in what you handed in for {}. This is its thread.", bold(work.assignment.name))
    root = bot.poster.post(f"{run.draft_id}:thread", place, notice(said))
    bind_thread(bot.db, root.channel, root.ts, work.work)
    give_thread(bot.db, run, root.channel, root.ts)
    return root.thread(run.owner)
