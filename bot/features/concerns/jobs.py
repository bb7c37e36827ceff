"""Getting a disclosure of harm to a person, and keeping it before them until they have followed it up."""

import logging
from collections.abc import Sequence

from sqlalchemy import select

from bot.classroom.assignment_settings import settings_of
from bot.classroom.work import open_to
from bot.features.concerns import views
from bot.features.concerns.ids import ConcernJob
from bot.features.concerns.payloads import OnConcern
from bot.features.intake import pasted_text
from bot.jobs.home_refresh import refresh_home
from bot.jobs.names import Job
from bot.payloads import Sent
from bot.slack.api import SlackRefused, TokenRefused
from bot.slack.blocks import Message
from bot.slack.context import Bot, Handlers, JobHandler, place_of
from bot.slack.posting import Place, Posted
from bot.slack.telling_teachers import tell_teachers
from graphs.disclosures.rules import find_by_rules
from graphs.review import Review
from storage.documents import ESSAY, Document, from_text
from storage.records import digest
from storage.records.classwork import Assignment, Work, work_in_thread
from storage.records.concerns import Concern, close_concern, concerns_of, open_concerns
from storage.records.courses import FIRST
from storage.records.messages import DAY, Request
from storage.records.runs import Run

log = logging.getLogger("rubricate.concerns")

_FIRST_REMINDER = 2 * 60 * 60  # and then one a day
_MOST_CHARACTERS = 10 * ESSAY.words


def in_message(bot: Bot, request: Request, text: str) -> bool:
    """Says whether it raised one. A person who says it again, after it was followed up, is heard again."""
    document = from_text(text[:_MOST_CHARACTERS])
    return pass_on(bot, request, [document.quote(found) for found in find_by_rules(document, "")], "a message")


def in_paste(bot: Bot, request: Request) -> bool:
    text = request.text[:_MOST_CHARACTERS]
    return in_essay(bot, request, from_text(text), pasted_text.split(text)[0])


def in_essay(bot: Bot, request: Request, essay: Document, question: str = "") -> bool:
    """Before anything can turn the essay away, or keep it waiting."""
    if not find_by_rules(essay, question):
        return False
    work, assignment = _what_for(bot, request)
    question = question or (settings_of(assignment).question if assignment else work.question if work else "")
    sentences = [essay.quote(found) for found in find_by_rules(essay, question)]
    return pass_on(bot, request, sentences, _an_essay(assignment), once=True)


def in_review(bot: Bot, run: Run) -> None:
    """What the model found as well."""
    if run.result.get("concern"):
        sentences = [found.quote for found in Review.model_validate(run.result).concern]
        pass_on(bot, run, sentences, _an_essay(_what_for(bot, run)[1]), once=True)


def declined_photos(bot: Bot, request: Request) -> None:
    """A model may refuse a page for what it discloses. An essay that it declines becomes a case."""
    if not bot.people.teaches(request.owner):
        said = views.declined_photos(request.owner)
        tell_teachers(bot, f"{request.id}:declined", said, request.owner, _course_of(bot, request))


def unless_disclosing(handler: JobHandler) -> JobHandler:
    """For a question that the bot would look up. It does not counsel, so a person answers instead."""

    def guarded(bot: Bot, job: Job) -> list[Job]:
        request = bot.request(job)
        return [] if in_message(bot, request, request.text) else handler(bot, job)

    return guarded


def pass_on(bot: Bot, about: Request | Run, sentences: Sequence[str], found_in: str, *, once: bool = False) -> bool:
    """Says whether there was anything to pass on. With `once`, words that were followed up raise nothing again."""
    said = list(dict.fromkeys(" ".join(sentence.split()) for sentence in sentences))
    if not said:
        return False
    course_id, here = _course_of(bot, about), Place(about.owner, about.channel, about.thread_ts)
    place = here if here.private else Place(about.owner)
    if bot.people.teaches(about.owner) or about.owner in bot.people.courses.staff(course_id):
        bot.poster.post(f"{about.id}:concern:{digest(*said)}", place, views.to_staff(said))
        return True
    earlier = [concern for concern in concerns_of(bot.db, about.owner) if once or not concern.followed_up_by]
    if earlier and (about.course_id or _what_for(bot, about)[0]):  # the course is known now, and may have been a guess
        earlier = [concern for concern in earlier if _has_reached(bot, concern, course_id)]
    known = {sentence for concern in earlier for sentence in concern.sentences}
    if new := [sentence for sentence in said if sentence not in known]:
        own = Concern(
            id=_id_of(about, course_id, new), owner=about.owner, course_id=course_id, sentences=new, found_in=found_in
        )
        bot.db.add(own)
    waiting = [c for c in concerns_of(bot.db, about.owner) if not c.followed_up_by and set(said) & set(c.sentences)]
    for concern in waiting:
        _deliver(bot, concern)
    if waiting:
        last = waiting[-1]
        is_said_again = not once and last.id != _id_of(about, last.course_id, last.sentences)
        _tell_the_student(bot, last, place, about.id if is_said_again else "")
    return True


def follow_up(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    if bot.db.find(Concern, concern_id := OnConcern.of(request).concern):
        concern = close_concern(bot.db, concern_id, request.owner)
        _show_on_every_card(bot, concern)
        if concern.forgotten:
            bot.db.delete(Concern, concern.id)
    return [refresh_home(bot.db, request.owner)]


def remind(bot: Bot, now: float) -> None:
    """Also reaches a contact who was named since, or who could not be reached at first."""
    for concern in open_concerns(bot.db):
        before = dict(concern.cards)
        _deliver(bot, concern)
        if concern.cards and not before:
            _tell_the_student(bot, concern, Place(concern.owner))
        if (late := now - concern.created - _FIRST_REMINDER) >= 0:
            for user, (channel, ts) in before.items():
                key = f"{concern.id}:reminder:{user}:{late // DAY}"
                _reach(bot, key, user, views.reminder(bot.link(channel, ts)))


def _id_of(about: Request | Run, course_id: str, sentences: Sequence[str]) -> str:
    return digest(about.id, course_id, *sentences)


def _has_reached(bot: Bot, concern: Concern, course_id: str) -> bool:
    """Two courses may have the same contact."""
    courses = bot.people.courses
    contacts = set(courses.get(course_id).contacts or courses.teachers(course_id))
    return concern.course_id == course_id or contacts <= concern.cards.keys()


def _deliver(bot: Bot, concern: Concern) -> None:
    """By DM, and never to a channel: even the teachers' own may have others in it."""
    courses, cards = bot.people.courses, dict(concern.cards)
    for group in (courses.get(concern.course_id).contacts, courses.teachers(concern.course_id), bot.people.teachers):
        for user in (user for user in group if user not in (concern.owner, *cards)):
            if posted := _reach(bot, f"{concern.id}:card:{user}", user, _card(bot, concern)):
                cards[user] = [posted.channel, posted.ts]
        if cards.keys() & set(group):
            break
    if not cards:
        log.error("Concern %s has reached nobody: its course has no contact or teacher who takes messages.", concern.id)
    elif cards != concern.cards:
        bot.db.change(concern, cards=cards)
        if (now := bot.db.find(Concern, concern.id)) and now.followed_up_by:  # while the others were being told
            _show_on_every_card(bot, now)


def _reach(bot: Bot, key: str, user: str, said: Message) -> Posted | None:
    try:
        return bot.poster.post(key, Place(user), said)
    except TokenRefused:
        raise
    except SlackRefused:  # they have left
        return None


def _tell_the_student(bot: Bot, concern: Concern, place: Place, occasion: str = "") -> None:
    help_text = bot.people.courses.get(concern.course_id).help_text or bot.settings.help_text or views.USUAL_HELP
    key = f"{concern.id}:student:{bool(concern.cards)}:{occasion}"
    bot.poster.post(key, place, views.to_the_student(list(concern.cards), help_text))


def _show_on_every_card(bot: Bot, concern: Concern) -> None:
    for channel, ts in concern.cards.values():
        bot.poster.edit(Posted(channel, ts), _card(bot, concern))


def _card(bot: Bot, concern: Concern) -> Message:
    return views.card(concern, bot.people.courses.get(concern.course_id).name)


def _an_essay(assignment: Assignment | None) -> str:
    return f"an essay for “{assignment.name}”" if assignment else "an essay"


def _what_for(bot: Bot, about: Request | Run) -> tuple[Work | None, Assignment | None]:
    """As far as can be told without asking."""
    place = place_of(about)
    if work := work_in_thread(bot.db, place.channel, place.thread_ts, place.owner):
        return work, bot.db.find(Assignment, work.assignment_id)
    if isinstance(about, Run) or not place.private or Sent.of(about).question:
        return None, None
    taking = (a for a in open_to(bot.db, about.owner, about.sent_at) if bot.people.may_hand_in(about.owner, a))
    theirs = [a for a in taking if bot.people.in_class(about.owner, a)]
    return None, theirs[0] if len(theirs) == 1 else None


def _course_of(bot: Bot, about: Request | Run) -> str:
    """A student in several is never asked which: it is that of their latest work, or else the first.

    An assistant who takes another course is a student here.
    """
    if known := about.course_id or next((row.course_id for row in _what_for(bot, about) if row), ""):
        return known
    studied = bot.people.studied_by(about.owner, about.channel) if len(bot.people.courses.all()) > 1 else []
    theirs = [course.id for course in studied] or [*bot.people.courses.roles(about.owner)] or [FIRST]
    latest = select(Work.course_id).where(Work.owner == about.owner, Work.course_id.in_(theirs))
    return [*bot.db.all(latest.order_by(Work.created.desc()).limit(1)), *theirs][0]


HANDLERS: Handlers = {
    ConcernJob.FOLLOW_UP: follow_up,
}
