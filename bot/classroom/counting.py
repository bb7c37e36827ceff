"""Which draft counts: a small state machine. `grading` and `adjustments` write its events, for `history` to read.

Among the drafts that have been neither withdrawn nor deleted, the first of these states that holds decides:

    SETTLED    the draft that a teacher last settled on
    PREFERRED  a draft that was put before the others, until a newer one is handed in
    BY RULE    the assignment's latest, or best, of those on time, or of all when none was

    Event                             Does
    A draft is handed in              Takes a new number. In SETTLED it waits for Accept or Keep.
    Approve, mark or release          Settles on the draft, if it is the one that counts and it has marks
    Accept, or Make this draft count  Settles on the draft
    Keep                              Moves nothing
    A draft is repeated               Moves nothing, and its writer may then prefer it
    An extension                      Prefers the draft that counted, while the rule's pick has a lower total or none
    Reject, Withdraw or deletion      Takes the draft out, so that what held before it holds again
"""

from collections.abc import Sequence
from dataclasses import replace

from bot.classroom.draft_grade import DraftGrade
from storage.records.classwork import Preferred, Work


def counted(drafts: Sequence[DraftGrade]) -> DraftGrade:
    """Return the draft that counts, and with it the student's grade. Every surface asks this."""
    return _best(in_the_running(drafts))


def in_the_running(drafts: Sequence[DraftGrade]) -> list[DraftGrade]:
    """Return the drafts that could count. There are several only where their marks decide."""
    live = _live(drafts)
    return _settled(live) or _preferred(live) or _by_rule(live)


def count_tells_a_held_mark(drafts: Sequence[DraftGrade]) -> bool:
    """Say whether naming the draft that counts would tell a student how marks that they may not see compare."""
    live, work = _live(drafts), drafts[0].work
    by_marks = work and work.preferred.by_marks and not _settled(live) and _preferred(live)
    compared = live if by_marks else in_the_running(drafts)
    return len(compared) > 1 and not all(draft_grade.shows_marks for draft_grade in compared)


def settling_on(work: Work, draft_id: str) -> dict[str, object]:
    """Return a work's columns once a teacher has settled on this draft."""
    return {"chosen": draft_id, "chosen_before": [each for each in work.settled_on if each != draft_id]}


def preferring(drafts: Sequence[DraftGrade], draft_id: str, *, by_marks: bool = False) -> Preferred:
    """Return what puts this draft before the others that there are now."""
    return Preferred(draft_id=draft_id, up_to=max(each.draft.number for each in drafts), by_marks=by_marks)


def preferred_after_extension(work: Work, drafts: Sequence[DraftGrade], due: float | None) -> Preferred:
    """Return the preference that keeps an extension from lowering the total. One that is cut short may lower it."""
    if due is None or due < (work.extension or 0):
        return Preferred() if work.preferred.by_marks else work.preferred
    live = [each for each in drafts if not each.draft.withdrawn]
    if not live or _settled(live):
        return work.preferred
    extended = replace(work, extension=due)
    after = [replace(each, work=extended) for each in live]
    stood, picked = after[live.index(counted(live))], _best(_by_rule(after))
    if stood.final is not None and (picked.final is None or picked.final < stood.final):
        holds = _preferred(live) and work.preferred.draft_id == stood.draft.id
        return work.preferred if holds else preferring(drafts, stood.draft.id, by_marks=True)
    return work.preferred if picked.draft is _best(_by_rule(live)).draft else Preferred()


def _live(drafts: Sequence[DraftGrade]) -> list[DraftGrade]:
    return [draft_grade for draft_grade in drafts if not draft_grade.draft.withdrawn] or list(drafts)


def _settled(live: Sequence[DraftGrade]) -> list[DraftGrade]:
    order = work.settled_on if (work := live[0].work) else []
    return sorted((each for each in live if each.chosen), key=lambda each: order.index(each.draft.id))[-1:]


def _preferred(live: Sequence[DraftGrade]) -> list[DraftGrade]:
    preferred = work.preferred if (work := live[0].work) else Preferred()
    holds = preferred.by_marks or live[0].settings.counts == "latest"
    could_count = _by_rule(live) if preferred.by_marks else live
    if not holds or any(each.draft.number > preferred.up_to for each in could_count):
        return []
    rivals = [each.draft.id for each in could_count if preferred.by_marks and not each.is_marked_by_a_teacher]
    return [each for each in live if each.draft.id in (preferred.draft_id, *rivals)]


def _by_rule(live: Sequence[DraftGrade]) -> list[DraftGrade]:
    eligible = [each for each in live if not each.late] or list(live)
    return eligible if eligible[0].settings.counts == "best" else eligible[-1:]


def _best(running: Sequence[DraftGrade]) -> DraftGrade:
    """Return the one with the highest total after any penalty, or the later of two that are level."""
    if len(running) == 1:  # which saves working out a total for each student of a class
        return running[0]
    return max(reversed(running), key=lambda s: (s.share is not None, s.final or 0, s.summary.subtotal))
