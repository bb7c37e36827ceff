"""Telling the heading of a group from a criterion, and holding what is left to the stated total."""

import math
import re
from collections.abc import Sequence
from itertools import accumulate, combinations

from graphs.rubrics import build
from graphs.rubrics.schema import Criterion, Rubric

_MOST_GROUPS = 12  # each choice of them is tried
_MARKER = re.compile(r"[-–—*•·>]|\d+(?:\.\d+|[a-z]\b)|\d+|\(?[a-z]+[.)](?= )|[A-Z]+[.)](?= )|")


def _totalled(title: str, criteria: Sequence[Criterion], notes: Sequence[str], total: float | None) -> Rubric:
    """The rubric without its groups' headings, and with a note if it does not add up to `total`."""
    groups = _possible_groups(criteria)
    whole = sum(c.weight for c in criteria)
    found = [] if _same(whole, total or 100) else _headings(criteria, groups, total)
    rubric = build.rubric(
        title,
        [c for n, c in enumerate(criteria) if n not in found],
        [*(_heading_note(criteria[n].name) for n in found), *notes],
    )
    if total and not _same(total, rubric.max):
        return build._noted(rubric, f"The total is given as {total:g}, but the criteria add up to {rubric.max:g}.")
    if not total and not found and not _same(whole, 100) and (doubtful := _covering(groups, len(criteria))):
        names = " and ".join(f"“{criteria[n].name}”" for n in doubtful)
        return build._noted(rubric, f"{names} were counted as criteria. If they only head groups, add a Total line.")
    return rubric


def _heading_note(name: str) -> str:
    return build._left_out(name, "it heads the criteria under it")


def _same(one: float, other: float) -> bool:
    return math.isclose(one, other, abs_tol=0.01)


def _possible_groups(criteria: Sequence[Criterion]) -> dict[int, range]:
    """Each criterion that is worth as much as the next two or more, and has no words for its levels."""
    groups = {}
    for n, c in enumerate(criteria if len(criteria) <= 2 * build.MOST_CRITERIA else []):
        sums = enumerate(accumulate(other.weight for other in criteria[n + 1 :]), n + 2)
        end = next((end for end, worth in sums if _same(worth, c.weight)), 0)
        if end > n + 2 and not any(level.description for level in c.levels):
            groups[n] = range(n + 1, end)
    return groups


def _headings(criteria: Sequence[Criterion], groups: dict[int, range], total: float | None) -> list[int]:
    """Content 40 may just happen to equal Grammar 20 and Style 20, so the sum alone shows nothing."""
    whole = sum(c.weight for c in criteria)

    def leaves(chosen: Sequence[int], worth: float) -> bool:
        return _same(whole - sum(criteria[n].weight for n in chosen), worth)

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
    """The headings, if there are several and every other criterion is under one of them."""
    headings, at = [], 0
    while at in groups:
        headings.append(at)
        at = groups[at].stop
    return headings if at == count and len(headings) > 1 else []


def _stands_out(heading: Criterion, members: list[Criterion]) -> bool:
    """Its members are written alike, and it is not: they have words, bullets or other numbers, or it has capitals."""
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
