"""Following each criterion from one version of a rubric to the next, so that its marks follow it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count

from graphs.rubrics import Criterion, Rubric
from storage.text.stems import stems


@dataclass(frozen=True)
class Succession:
    rubric: Rubric  # the new one, with the old one's ids
    renamed: dict[str, str]
    dropped: list[str]
    added: list[str]


def succession(old: Rubric, new: Rubric) -> Succession:
    """Match a new rubric's criteria to the old one's.

    Two criteria are matched only when nothing else fits either of them as well.
    """
    before, after, heirs = list(old.criteria), list(new.criteria), {}
    for alike in _LIKENESSES:
        pairs = [(a, b) for a in before for b in after if alike(a, b)]
        for a, b in pairs:
            if sum(a is c or b is d for c, d in pairs) == 1:
                heirs[b.name] = a
                before.remove(a)
                after.remove(b)
    taken = {criterion.key for criterion in heirs.values()}
    keys = {name: criterion.key for name, criterion in heirs.items()}
    keys |= {c.name: next(key for key in _keys_for(c.name) if key not in taken) for c in after}
    criteria = [c.model_copy(update={"id": "" if keys[c.name] == c.name else keys[c.name]}) for c in new.criteria]
    return Succession(
        new.model_copy(update={"criteria": criteria}),
        renamed={criterion.name: name for name, criterion in heirs.items() if criterion.name != name},
        dropped=[criterion.name for criterion in before],
        added=[criterion.name for criterion in after],
    )


def _keys_for(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name}\n{number}" for number in count(2))  # no name has two lines


def _wording(criterion: Criterion) -> set[str]:
    return set(stems(" ".join([criterion.description, *(level.description for level in criterion.levels)])))


def _same_wording(a: Criterion, b: Criterion) -> bool:
    return bool(_wording(a)) and _wording(a) == _wording(b)


def _name_within_name(a: Criterion, b: Criterion) -> bool:
    shorter, longer = sorted((set(stems(a.name)), set(stems(b.name))), key=len)
    return bool(shorter) and shorter <= longer


def _mostly_same_wording(a: Criterion, b: Criterion) -> bool:
    return 3 * len(_wording(a) & _wording(b)) > 2 * len(_wording(a) | _wording(b))


_LIKENESSES: tuple[Callable[[Criterion, Criterion], bool], ...] = (
    lambda a, b: a.name.casefold() == b.name.casefold(),
    _same_wording,
    _name_within_name,
    _mostly_same_wording,
)
