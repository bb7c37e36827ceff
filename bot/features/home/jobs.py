"""Gathering what the App Home shows."""

from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy import func, select

from bot.actions.likely_cost import likely_cost
from bot.classroom import shared_wording
from bot.classroom.blind import ask_of
from bot.classroom.cases import still_waiting
from bot.classroom.course_totals import Tally, tallies
from bot.classroom.gradebook import Gradebook
from bot.classroom.groups import groups_draft_to_show
from bot.classroom.growth import growth_in
from bot.classroom.scale import agreement
from bot.classroom.work import StudentWork
from bot.features.concerns.views import on_home
from bot.features.guidance.offers import guidance_on_the_desk
from bot.features.home import views
from bot.features.home.feedback_language import language_menu
from bot.features.home.growth_views import across_the_term
from bot.features.home.ids import HomeJob
from bot.features.home.shared_wording_views import on_the_desk
from bot.features.outages import alerts
from bot.jobs.names import Job, SharedJob
from bot.slack.blocks import Block
from bot.slack.context import Bot, Handlers
from storage import clock
from storage.errors import Refused, RubricateError
from storage.records.classwork import Assignment, AssignmentState, Draft, Work, assignments
from storage.records.concerns import open_concerns
from storage.records.courses import Desk, Role
from storage.records.deletions import DeletionRequest
from storage.records.messages import Request
from storage.records.preferences import feedback_language_of
from storage.records.runs import Case, Run

PATIENCE = 5  # seconds behind a rate limit, after which the reader has moved on
_COMPARING = "comparing"  # one lane for all, so that no two jobs index the same draft


def open_home(bot: Bot, job: Job) -> list[Job]:
    """Show Home to someone who has opened it, and bring its class lists and shared wording up to date."""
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


def clear_menu(bot: Bot, job: Job) -> list[Job]:
    """Show Home again after a choice from the More menu, so that the same choice can be made twice."""
    publish_home(bot, bot.request(job).owner, menu_id=job.id)
    bot.db.delete(Request, job.id)
    return []


def publish_home(bot: Bot, user: str, menu_id: str = "") -> None:
    with suppress(RubricateError):
        view = views.with_menu_cleared(view_for(bot, user), menu_id) if menu_id else view_for(bot, user)
        bot.api.call("views.publish", patience=PATIENCE, user_id=user, view=view)


def view_for(bot: Bot, user: str) -> Block:
    """Return someone's Home tab. Open concerns come first, even for a contact who does not teach."""
    own = [(concern, bot.link(*concern.cards[user])) for concern in open_concerns(bot.db) if user in concern.cards]
    rest = _rest_for(bot, user)
    return views.under_concerns(on_home(own), rest) if own else rest


def _rest_for(bot: Bot, user: str) -> Block:
    taught, courses = _taught(bot, user), bot.people.courses
    has_a_choice = bot.services.model and not bot.people.teaches(user)  # an assistant may be a student too
    menu = language_menu(feedback_language_of(bot.db, user)) if has_a_choice else None
    if not (taught or courses.roles(user) or bot.people.teaches(user)):
        progress = _progress(bot, user)
        return views.student_home(progress, _growth(bot, progress), menu)
    own_work = [] if bot.people.teaches(user) else [work for work in _progress(bot, user) if work.assignment]
    return views.teacher_home(
        alerts.for_home(bot, user), waiting_for(bot, user), _desk(bot, user, taught), own_work, menu
    )


def _desk(bot: Bot, user: str, taught: Sequence[Assignment]) -> views.TeachersDesk | None:
    """Gather what the desk shows, turned to the assignment, section and page that the teacher last chose."""
    counted, chosen = tallies(bot.db, taught), bot.db.find(Desk, user) or Desk(id=user, owner=user)
    if (shown := _on_the_desk(counted, chosen.assignment_id)) is None:
        return None
    courses = {course.id: course for course in bot.people.courses.all() if course.id in {a.course_id for a in taught}}
    still_there = shown.id == chosen.assignment_id and chosen.section in courses[shown.course_id].sections
    section = chosen.section if still_there else ""
    book = Gradebook.of(bot.db, shown, section)
    whole = Gradebook.of(bot.db, shown) if section else book
    flagged, up_to_date = shared_wording.flagged(bot.db, book), shared_wording.is_up_to_date(bot.db, shown)
    return views.TeachersDesk(
        tallies=counted,
        courses=courses,
        book=book,
        cost_again=likely_cost(bot.services, shown, len(whole.out_of_date)),
        agreement=agreement(bot.db, shown),
        section=section,
        page=chosen.page,
        ask=ask_of(bot.db, whole),
        overlap=on_the_desk(shown.id, section, len(flagged), up_to_date),
        guidance=guidance_on_the_desk(bot, whole),
    )


def waiting_for(bot: Bot, user: str) -> list[views.Waiting]:
    """The open cases that this teacher or assistant can decide, oldest first."""
    names = {assignment.id: assignment.name for assignment in _taught(bot, user)}
    query = (
        select(Case, Run.title, Run.draft_id, Draft.assignment_id)
        .join(Run, Run.id == Case.run_id)
        .outerjoin(Draft, Draft.id == Run.draft_id)
        .where(still_waiting())
        .where(Run.course_id.in_(bot.people.courses.roles(user)) | Draft.assignment_id.in_(names))
        .where(func.coalesce(Draft.assignment_id, "").not_in(bot.people.courses.handed_in_to(user)))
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
    return sorted([*waiting, *_deletions_waiting(bot, user)], key=lambda each: each.since)


def _deletions_waiting(bot: Bot, user: str) -> list[views.Waiting]:
    """The requests to be forgotten in this teacher's courses. A student's latest stands for any before it."""
    courses = bot.people.courses
    led = [course_id for course_id, role in courses.roles(user).items() if role == Role.TEACHER]
    asked = select(DeletionRequest).where(DeletionRequest.course_id.in_(led)).order_by(DeletionRequest.created)
    waiting: dict[tuple[str, str], views.Waiting] = {}
    for request in bot.db.all(asked):
        if user not in courses.deciders(request.course_id, request.owner):
            continue
        whose = request.owner, request.course_id
        since = waiting[whose].since if whose in waiting else request.created
        title = courses.get(request.course_id).name or "Their assignments"
        waiting[whose] = views.Waiting(views.DELETION, request.owner, title, since, request.id, "")
    return list(waiting.values())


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


def _growth(bot: Bot, progress: Sequence[views.Progress]) -> list[Block | None]:
    """Return a student's marks across the term, for each course by itself."""
    by_course: dict[str, list[StudentWork]] = {}
    for each in progress:
        if each.assignment and each.work:
            by_course.setdefault(each.assignment.course_id, []).append(each.work)
    titles = {course: bot.people.courses.get(course).title if len(by_course) > 1 else "" for course in by_course}
    growths = {course: growth_in(bot.db, works) for course, works in by_course.items()}
    return [block for course, growth in growths.items() for block in across_the_term(growth, titles[course])]


def _progress(bot: Bot, student: str) -> list[views.Progress]:
    latest = select(Work).filter_by(owner=student).order_by(Work.created.desc())
    practice = bot.db.all(latest.filter_by(assignment_id="").limit(views.MOST_WORKS))
    rows = [*bot.db.all(latest.where(Work.assignment_id != "")), *practice]
    begun = {row.assignment_id for row in rows}
    still_open = bot.people.set_for(student, assignments(bot.db, state=AssignmentState.OPEN))
    progress = [views.Progress(assignment, []) for assignment in still_open if assignment.id not in begun]
    for work in (StudentWork.of(bot.db, row) for row in rows):
        shared = groups_draft_to_show(bot.db, work)
        if work.drafts:
            run = bot.db.get(Run, work.drafts[-1].draft.run_id)
            url = bot.link(run.channel, run.thread_ts) if run.channel else ""  # imported work may have no thread
            progress.append(views.Progress(work.assignment, work.drafts, url, work, shared))
        elif work.assignment and (shared or work.excused or not work.closed_at(clock.now())):
            progress.append(views.Progress(work.assignment, [], work=work, of_the_group=shared))
    return progress


HANDLERS: Handlers = {
    SharedJob.HOME: open_home,
    HomeJob.COMPARE_HAND_INS: compare_hand_ins,
    SharedJob.REFRESH_HOME: refresh,
    HomeJob.CLEAR_MENU: clear_menu,
}
