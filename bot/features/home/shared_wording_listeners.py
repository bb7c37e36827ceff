"""Shared wording, from the desk."""

from bot.classroom.assignment_settings import settings_of
from bot.classroom.gradebook import Gradebook
from bot.classroom.shared_wording import Evidence, evidence, flagged
from bot.features.home import shared_wording_views
from bot.features.home.ids import HomeAction
from bot.slack.blocks import Block
from bot.slack.router import Act, Router
from storage.errors import Refused
from storage.records.classwork import Draft


def register(router: Router) -> None:
    router.click(HomeAction.OVERLAPS, _open_list)
    router.click(HomeAction.OVERLAP, _open_passages)


def on_a_sheet(act: Act, draft: Draft) -> Block | None:
    return shared_wording_views.on_a_sheet(_evidence(act, draft)) if draft.assignment_id else None


def _open_list(act: Act) -> None:
    db = act.bot.db
    drafts = flagged(db, Gradebook.of(db, act.taught(act.values[0]), act.values[1]))
    found = filter(None, (evidence(db, draft) for draft in drafts[: shared_wording_views.MOST_LISTED]))
    act.open(shared_wording_views.listing(list(found), max(len(drafts) - shared_wording_views.MOST_LISTED, 0)))


def _open_passages(act: Act) -> None:
    draft = act.bot.db.get(Draft, act.values[0])
    if (found := _evidence(act, draft)) is None:
        raise Refused("That work has not been compared yet.")
    act.open(shared_wording_views.side_by_side(found, settings_of(act.taught(draft.assignment_id))))


def _evidence(act: Act, draft: Draft) -> Evidence | None:
    """Return a draft's shared passages as this person may see them.

    An assignment's own assistant sees no other assignment's.
    """
    course_id = act.taught(draft.assignment_id).course_id
    return evidence(act.bot.db, draft, whole_course=act.user in act.bot.people.courses.staff(course_id))
