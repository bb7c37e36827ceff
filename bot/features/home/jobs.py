"""Gathering what the App Home shows."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from sqlalchemy import select

from bot.classroom import shared_wording
from bot.classroom.blind import ask_of
from bot.classroom.course_totals import Tally, tallies
from bot.classroom.gradebook import Gradebook
from bot.classroom.scale import agreement
from bot.classroom.work import StudentWork
from bot.features.concerns.views import with_concerns
from bot.features.home import views
from bot.features.home.ids import HomeJob
from bot.features.home.shared_wording_views import on_the_desk
from bot.features.outages import alerts
from bot.jobs.names import Job, SharedJob
from bot.slack.blocks import Block
from bot.slack.context import Bot, Handlers
from storage.errors import Refused, RubricateError
from storage.records.classwork import Assignment, AssignmentState, Draft, Work, assignments
from storage.records.concerns import open_concerns
from storage.records.courses import Desk
from storage.records.messages import Request
from storage.records.runs import Case, CaseState, Run

PATIENCE = 5  # seconds behind a rate limit, after which the reader has moved on
_COMPARING = "comparing"  # one lane for all, so that no two jobs index the same draft


def home(bot: Bot, job: Job) -> list[Job]:
    user = bot.request(job).owner
    publish_home(bot, user)
    # The desk is shown first, since a class's members can be slow to list, and again if they have changed.
    with suppress(RubricateError):
        running = [assignment for assignment in _taught(bot, user) if assignment.state == AssignmentState.OPEN]
        rosters = [assignment.roster for assignment in running]
        for assignment in running:
            bot.people.update_roster(assignment)
        if rosters != [assignment.roster for assignment in running]:
            publish_home(bot, user)
    if _to_compare(bot, user):
        return [Job(HomeJob.COMPARE_HAND_INS, job.id, _COMPARING)]
    bot.db.delete(Request, job.id)
    return []


def compare_hand_ins(bot: Bot, job: Job) -> list[Job]:
    user = bot.request(job).owner
    for assignment in _to_compare(bot, user):
        with suppress(Refused):  # some work was deleted meanwhile, so the next look starts again
            shared_wording.compare(bot.db, bot.services.library, assignment)
    publish_home(bot, user)
    bot.db.delete(Request, job.id)
    return []


def refresh(bot: Bot, job: Job) -> list[Job]:
    publish_home(bot, bot.request(job).owner)
    bot.db.delete(Request, job.id)
    return []


def publish_home(bot: Bot, user: str) -> None:
    with suppress(RubricateError):
        bot.api.call("views.publish", patience=PATIENCE, user_id=user, view=view_for(bot, user))


def view_for(bot: Bot, user: str) -> Block:
    """Return someone's Home tab. Open concerns come first, even for a contact who does not teach."""
    own = [(concern, bot.link(*concern.cards[user])) for concern in open_concerns(bot.db) if user in concern.cards]
    rest = _rest_for(bot, user)
    return with_concerns(own, rest) if own else rest


def _rest_for(bot: Bot, user: str) -> Block:
    taught, courses = _taught(bot, user), bot.people.courses
    if not (taught or courses.roles(user) or bot.people.teaches(user)):
        return views.student_home(_progress(bot, user))
    counted, desk = tallies(bot.db, taught), bot.db.find(Desk, user) or Desk(id=user, owner=user)
    shown = _on_the_desk(counted, desk.assignment_id)
    known = {course.id: course for course in courses.all() if course.id in {a.course_id for a in taught}}
    in_use = shown and shown.id == desk.assignment_id and desk.section in known[shown.course_id].sections
    term = views.Term(counted, known, desk.section if in_use else "", desk.page)
    books = [(Gradebook.of(bot.db, shown, term.section), agreement(bot.db, shown))] if shown else []
    if shown:
        term = replace(term, ask=ask_of(bot.db, Gradebook.of(bot.db, shown) if term.section else books[0][0]))
        shared = len(shared_wording.flagged(bot.db, books[0][0])), shared_wording.is_up_to_date(bot.db, shown)
        term = replace(term, overlap=on_the_desk(shown.id, term.section, *shared))
    if not bot.people.teaches(user):  # an assistant may take another course
        term = replace(term, own=[work for work in _progress(bot, user) if work.assignment])
    return views.teacher_home(waiting_for(bot, user), books, 0, term, alerts.for_home(bot, user))


def waiting_for(bot: Bot, user: str) -> list[views.Waiting]:
    """The open cases that this teacher or assistant can decide, oldest first."""
    names = {assignment.id: assignment.name for assignment in _taught(bot, user)}
    query = (
        select(Case, Run.title, Run.draft_id, Draft.assignment_id)
        .join(Run, Run.id == Case.run_id)
        .outerjoin(Draft, Draft.id == Run.draft_id)
        .where(Case.state == CaseState.OPEN)
        .where(Run.course_id.in_(bot.people.courses.roles(user)) | Draft.assignment_id.in_(names))
    )
    with bot.db.read() as session:
        rows = session.execute(query.order_by(Case.created)).all()
    waiting = []
    for case, title, draft_id, assignment_id in rows:
        seen = (card for card in reversed(case.places) if card.channel[0] != "D" or card.channel == bot.poster.dm(user))
        if (card := next(seen, None)) or draft_id:
            url = bot.link(card.channel, card.thread_ts) if card else ""
            waiting.append(
                views.Waiting(case.kind, case.owner, names.get(assignment_id, title), case.created, draft_id, url)
            )
    return waiting


def _taught(bot: Bot, user: str) -> list[Assignment]:
    announced = (a for a in bot.people.courses.taught_by(user) if a.state != AssignmentState.UNANNOUNCED)
    return sorted(announced, key=lambda assignment: assignment.state != AssignmentState.OPEN)


def _to_compare(bot: Bot, user: str) -> list[Assignment]:
    """The one on the desk, if anything in its course has changed, and any other that has new work."""
    taught, desk = _taught(bot, user), bot.db.find(Desk, user)
    shown = _on_the_desk(tallies(bot.db, taught), desk.assignment_id if desk else "") if taught else None
    first = [shown] if shown and not shared_wording.is_up_to_date(bot.db, shown) else []
    return first + [a for a in taught if a is not shown and shared_wording.has_uncompared(bot.db, a)]


def _on_the_desk(counted: Sequence[Tally], chosen: str) -> Assignment | None:
    """The one that the teacher chose, or else the one that most likely needs them."""
    best = max(counted, key=lambda t: (t.assignment.id == chosen, t.held > 0, t.handed_in > 0), default=None)
    return best.assignment if best else None


def _progress(bot: Bot, student: str) -> list[views.Progress]:
    rows = bot.db.all(select(Work).filter_by(owner=student).order_by(Work.created.desc()).limit(2 * views.MOST_WORKS))
    begun = {row.assignment_id for row in rows}
    progress = [
        views.Progress(assignment, [])
        for assignment in assignments(bot.db, state=AssignmentState.OPEN)
        if assignment.id not in begun
        and bot.people.may_hand_in(student, assignment)
        and bot.people.in_class(student, assignment)
    ]
    for work in (StudentWork.of(bot.db, row) for row in rows):
        if work.drafts:
            run = bot.db.get(Run, work.drafts[-1].draft.run_id)
            url = bot.link(run.channel, run.thread_ts) if run.channel else ""  # imported work may have no thread
            progress.append(views.Progress(work.assignment, work.drafts, url, work))
        elif work.assignment and (work.work.excused or not work.closed_at(time.time())):
            progress.append(views.Progress(work.assignment, [], work=work))
    return progress


HANDLERS: Handlers = {
    SharedJob.HOME: home,
    HomeJob.COMPARE_HAND_INS: compare_hand_ins,
    SharedJob.REFRESH_HOME: refresh,
}
