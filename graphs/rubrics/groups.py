"""Tells the heading of a group from a criterion, and holds what is left to the stated total."""

import re
from collections.abc import Collection, Sequence
from itertools import accumulate, combinations

from graphs.rubrics import build
from graphs.rubrics.build import same_points
from graphs.rubrics.headings import BONUS
from graphs.rubrics.schema import Criterion, Rubric

_MOST_GROUPS = 12  # each choice of them is tried
_MARKER = re.compile(r"[-–—*•·>]|\d+(?:\.\d+|[a-z]\b)|\d+|\(?[a-z]+[.)](?= )|[A-Z]+[.)](?= )|")


def without_group_headings(
    title: str, criteria: Sequence[Criterion], notes: Sequence[str], total: float | None, indented: Collection[str]
) -> Rubric:
    """Returns the rubric without its groups' headings, and with a note if it does not add up to `total`.

    `indented` names the criteria that were set further in than the others.
    """
    bonuses = [c for c in criteria if BONUS.search(c.name)]
    criteria = [c for c in criteria if c not in bonuses]
    groups = _possible_groups(criteria)
    whole = sum(c.weight for c in criteria)
    found = [
        n
        for n, members in groups.items()
        if criteria[n].name not in indented and all(criteria[m].name in indented for m in members)
    ]
    if not found and not same_points(whole, total or 100):
        found = _headings(criteria, groups, total)
    rubric = build.rubric(
        title,
        [*(c for n, c in enumerate(criteria) if n not in found), *bonuses],
        [*(build.left_out(criteria[n].name, "it heads the criteria under it") for n in found), *notes],
    )
    if groups and not total and not found and not same_points(whole, 100):
        names = " and ".join(f"“{criteria[n].name}”" for n in groups)
        note = (
            f"{names} counted towards the total. To leave out a group's heading, indent its parts or add a Total line."
        )
        return build.with_notes(rubric, note)
    return build.held_to_total(rubric, total)


def _possible_groups(criteria: Sequence[Criterion]) -> dict[int, range]:
    """Returns the members of each criterion that has no described levels and is worth the next two or more."""
    groups = {}
    for n, c in enumerate(criteria if len(criteria) <= 2 * build.MOST_CRITERIA else []):
        sums = enumerate(accumulate(other.weight for other in criteria[n + 1 :]), n + 2)
        end = next((end for end, worth in sums if same_points(worth, c.weight)), 0)
        if end > n + 2 and not any(level.description for level in c.levels):
            groups[n] = range(n + 1, end)
    return groups


def _headings(criteria: Sequence[Criterion], groups: dict[int, range], total: float | None) -> list[int]:
    """Returns the groups that the total or their form confirms. Content 40 may just happen to equal the next two."""
    whole = sum(c.weight for c in criteria)

    def leaves(chosen: Sequence[int], worth: float) -> bool:
        return same_points(whole - sum(criteria[n].weight for n in chosen), worth)

    unlike = [n for n, members in groups.items() if _stands_out(criteria[n], [criteria[m] for m in members])]
    covering = _covering(groups, len(criteria))
    if not total:
        return covering if covering and leaves(covering, 100) else unlike
    choices = [
        list(chosen) for size in range(len(groups) * (len(groups) <= _MOST_GROUPS))
        for chosen in combinations(groups, size + 1) if leaves(chosen, total)
    ]  # fmt: skip
    return choices[0] if len(choices) == 1 else covering if covering in choices else unlike


def _covering(groups: dict[int, range], count: int) -> list[int]:
    """Returns the headings, if there are several and every other criterion is under one of them."""
    headings, at = [], 0
    while at in groups:
        headings.append(at)
        at = groups[at].stop
    return headings if at == count and len(headings) > 1 else []


def _stands_out(heading: Criterion, members: list[Criterion]) -> bool:
    """Returns whether the members are written alike and the heading is not, in bullets, numbers, words or capitals."""
    forms = {_form(member) for member in members}
    if len(forms) > 1:
        return False
    (marker, described, capitals), own = forms.pop(), _form(heading)
    return marker not in ("", own[0]) or described > own[1] or own[2] > capitals


def _form(c: Criterion) -> tuple[str, bool, bool]:
    marker = _MARKER.match(c.name)
    shape = re.sub(r"\d+", "1", re.sub("[A-Z]+", "A", re.sub("[a-z]+", "a", marker[0] if marker else "")))
    described = bool(c.description) or any(level.description for level in c.levels)
    return shape, described, c.name.isupper() and len(c.name) > 4  # not "MLA" or "SPAG"
