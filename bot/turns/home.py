"""Gathering what the App Home shows."""

from contextlib import suppress

from sqlalchemy import select

from bot.classroom.gradebook import Gradebook
from bot.classroom.marks_import import agreement
from bot.classroom.standing import Standing
from bot.classroom.terms import terms_of
from bot.tasks import Task
from bot.turns.bot import Bot
from bot.views import home as views
from bot.views.blocks import Block
from storage.errors import RubricateError
from storage.records.classwork import Assignment, Draft, assignments, drafts_of
from storage.records.messages import Request
from storage.records.runs import Case, Run

PATIENCE = 5  # seconds behind a rate limit, after which the reader has moved on


def home(bot: Bot, task: Task) -> list[Task]:
    user = bot.request(task).owner
    refresh(bot, user)
    # The desk is shown first, since a class's members can be slow to list, and again if they have changed.
    with suppress(RubricateError):
        taught = _taught(bot, user)[: views.MOST_ASSIGNMENTS]
        rosters = [assignment.roster for assignment in taught]
        for assignment in taught:
            if assignment.state == "open":
                bot.people.update_roster(assignment)
        if rosters != [assignment.roster for assignment in taught]:
            refresh(bot, user)
    bot.db.delete(Request, task.id)
    return []


def refresh(bot: Bot, user: str) -> None:
    with suppress(RubricateError):
        bot.api.call("views.publish", patience=PATIENCE, user_id=user, view=view_for(bot, user))


def view_for(bot: Bot, user: str) -> Block:
    taught = _taught(bot, user)
    if not taught and not bot.people.teaches(user):
        return views.student_home(_progress(bot, user))
    books = [(Gradebook.of(bot.db, a), agreement(bot.db, a)) for a in taught[: views.MOST_ASSIGNMENTS]]
    return views.teacher_home(waiting_for(bot, user), books, len(taught) - len(books))


def waiting_for(bot: Bot, user: str) -> list[views.Waiting]:
    """The open cases that this teacher or assistant can decide, oldest first."""
    names = {assignment.id: assignment.name for assignment in _taught(bot, user)}
    query = (
        select(Case, Run.title, Run.draft_id, Draft.assignment_id)
        .join(Run, Run.id == Case.run_id)
        .outerjoin(Draft, Draft.id == Run.draft_id)
        .where(Case.state == "open")
    )
    with bot.db.read() as session:
        rows = session.execute(query.order_by(Case.created)).all()
    waiting = []
    for case, title, draft_id, assignment_id in rows:
        card = next((c for c in case.cards if c["channel"][0] != "D" or c["channel"] == bot.poster.dm(user)), None)
        if (assignment_id in names or bot.people.teaches(user)) and (card or draft_id):
            url = bot.link(card["channel"], card["thread_ts"]) if card else ""
            waiting.append(
                views.Waiting(case.kind, case.owner, names.get(assignment_id, title), case.created, draft_id, url)
            )
    return waiting


def _taught(bot: Bot, user: str) -> list[Assignment]:
    announced = (a for a in assignments(bot.db) if a.state != "unannounced" and bot.people.teaches(user, a))
    return sorted(announced, key=lambda assignment: assignment.state != "open")


def _progress(bot: Bot, student: str) -> list[views.Progress]:
    known = {assignment.id: assignment for assignment in assignments(bot.db)}
    works: dict[str, list[Draft]] = {}
    for draft in drafts_of(bot.db, owner=student):
        works.setdefault(draft.assignment_id or draft.work_id, []).append(draft)
    progress = [
        views.Progress(assignment, [])
        for assignment in known.values()
        if assignment.state == "open"
        and assignment.id not in works
        and bot.people.is_in(student, terms_of(assignment).channels)
    ]
    for key, drafts in list(reversed(works.items()))[: 2 * views.MOST_WORKS]:
        run, terms = bot.db.get(Run, drafts[-1].run_id), terms_of(known.get(key))
        progress.append(
            views.Progress(known.get(key), [Standing(d, terms) for d in drafts], bot.link(run.channel, run.thread_ts))
        )
    return progress
