"""Checking what someone wrote for a disclosure of harm. Everything that reaches the bot in Slack is checked here."""

from dataclasses import dataclass

from sqlalchemy import select

from bot.actions.allowance import has_allowance
from bot.actions.raise_concern import Source, an_essay_for, raise_concern, text_to_check
from bot.actions.runs import note_unjudged
from bot.features.concerns import views
from bot.features.concerns.delivery import announce_concern
from bot.payloads import RunInputs
from bot.slack.context import Bot
from bot.slack.model_sessions import quiet_session
from bot.slack.telling_teachers import tell_teachers
from graphs.disclosures.find import Reading, read_for_disclosures
from storage.documents import Document
from storage.records.classwork import Assignment, Work, work_in_thread
from storage.records.courses import FIRST
from storage.records.messages import DAY, Request
from storage.records.runs import Run, RunKind

OWED_FOR = 14 * DAY  # for which the model is asked again about a text that it could not check


@dataclass(frozen=True)
class Writing:
    """One text to check."""

    document: Document
    question: str = ""  # that it answers, and that may have asked for fiction
    found_in: str = ""  # as the contact is told it, unless it is an essay
    counts_if_repeated: bool = False


def in_a_paper(text: str) -> Writing:
    return Writing(text_to_check(text), found_in="a file sent as a paper")


def check_for_concern(
    bot: Bot, about: Request | Run, writing: Writing, assignment: Assignment | None, *, patient: bool
) -> Reading:
    """Take any disclosure in a text to a person, and return what was found.

    `assignment` is the one that it is for, if that can be told. Past the sender's daily allowance, only rules read it.
    """
    session = quiet_session(bot, about, assignment.id if assignment else "")
    if isinstance(about, Request) and not has_allowance(bot.services, about):
        session.model = None
    reading = read_for_disclosures(writing.document, writing.question, session, patient=patient)
    is_unjudged = reading.model_failed or reading.model_was_late
    if isinstance(about, Run) and is_unjudged != RunInputs.of(about).unjudged:
        note_unjudged(bot.db, about, is_unjudged)
    if not reading.disclosures:
        return reading
    course_id = _known_course(bot, about, assignment)
    source = Source(
        about.id,
        about.owner,
        course_id or _likeliest_course(bot, about),
        writing.found_in or an_essay_for(assignment),
        course_is_a_guess=not course_id,
        counts_if_repeated=writing.counts_if_repeated,
    )
    announce_concern(bot, about, raise_concern(bot.services, source, reading.disclosures))
    return reading


def report_declined_photos(bot: Bot, request: Request, assignment: Assignment | None) -> None:
    """Tell the staff that the model would not read a student's photos, which may be for what they disclose."""
    if not bot.people.teaches(request.owner):
        course_id = course_to_tell(bot, request, assignment)
        tell_teachers(bot, f"{request.id}:declined", views.declined_photos(request.owner), request.owner, course_id)


def course_to_tell(bot: Bot, about: Request | Run, assignment: Assignment | None = None) -> str:
    """Return the course whose staff are to hear of something that a student sent."""
    return _known_course(bot, about, assignment) or _likeliest_course(bot, about)


def _known_course(bot: Bot, about: Request | Run, assignment: Assignment | None) -> str:
    if isinstance(about, Run) and about.kind == RunKind.PAPER:  # whose course is only a guess, outside its channels
        courses, channel = bot.people.courses, RunInputs.of(about).sent_in or about.channel
        return about.course_id if channel in courses.channels(courses.get(about.course_id)) else ""
    work = work_in_thread(bot.db, about.channel, about.thread_ts, about.owner)
    known = next((row.course_id for row in (about, work, assignment) if row and row.course_id), "")
    return bot.people.courses.for_concerns(known, assignment)


def _likeliest_course(bot: Bot, about: Request | Run) -> str:
    """Return the course of a student's latest work, or else their first, since one in several is never asked which.

    An assistant who takes another course is a student here.
    """
    studied = bot.people.studied_by(about.owner, about.channel) if len(bot.people.courses.all()) > 1 else []
    set_up = [course for course in studied if course.name]  # which has named its own people for concerns
    theirs = [course.id for course in set_up or studied] or [*bot.people.courses.roles(about.owner)] or [FIRST]
    latest = select(Work.course_id).where(Work.owner == about.owner, Work.course_id.in_(theirs))
    return [*bot.db.all(latest.order_by(Work.created.desc()).limit(1)), *theirs][0]
