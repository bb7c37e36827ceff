"""The numbers that a program puts before a list's items, which an essay may refer to."""

import re
from collections import defaultdict
from typing import NamedTuple

from storage.documents.formats.package import Element, attributes, value_at

_ROMAN = dict(
    zip(
        (1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1),
        re.findall(r"\w+", "m cm d cd c xc l xl x ix v iv i"),
        strict=True,
    )
)
_WORD_KINDS = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "bullet": "", "none": ""}


def numeral(count: int, kind: str) -> str:
    """A number as the series writes it whose first numeral is `kind`: 1, a, A, i or I. Bullets have none."""
    if kind.lower() not in ("a", "i") or not 0 < count < 400:
        return str(count) if kind else ""
    if kind.lower() == "a":
        return chr(ord(kind) + (count - 1) % 26) * ((count + 25) // 26)
    letters = ""
    for value, letter in _ROMAN.items():
        times, count = divmod(count, value)
        letters += letter * times
    return letters if kind == "i" else letters.upper()


def whole(text: object, default: int) -> int:
    return int(str(text)) if re.fullmatch(r"-?[0-9]{1,9}", str(text)) else default


class Tier(NamedTuple):
    """One depth of a list. In `pattern`, %1 stands for the count at the first depth, and so on."""

    kind: str = ""
    pattern: str = ""
    start: int = 1


def next_label(counts: dict[int, int], tiers: dict[int, Tier], depth: int) -> str:
    """The label of the next item at a depth from 1. It is counted, and the deeper ones start again."""
    tier = tiers.get(depth, Tier())
    counts[depth] = counts.get(depth, tier.start - 1) + 1
    for deeper in [n for n in counts if n > depth]:
        del counts[deeper]

    def count_at(place: re.Match[str]) -> str:
        above = tiers.get(int(place[1]), Tier())
        return numeral(counts.get(int(place[1]), above.start), above.kind)

    return re.sub(r"%([1-9])", count_at, tier.pattern) if tier.kind else ""


class WordLists:
    """Lists that share a definition share their count, unless one says where it starts again."""

    def __init__(self, numbering: Element) -> None:
        self.definitions = {attributes(d).get("abstractNumId"): d for d in numbering.iterchildren("abstractNum")}
        self.lists = {attributes(one).get("numId"): one for one in numbering.iterchildren("num")}
        self.linked = {value_at(d, "styleLink"): key for key, d in self.definitions.items() if value_at(d, "styleLink")}
        self.counts: dict[str | None, dict[int, int]] = defaultdict(dict)
        self.begun: set[tuple[str, int]] = set()

    def label(self, list_id: str, depth: int) -> str:
        if (one := self.lists.get(list_id)) is None or (key := value_at(one, "abstractNumId")) not in self.definitions:
            return ""
        key = self.linked.get(value_at(self.definitions[key], "numStyleLink")) or key
        tiers = {
            _depth(level): Tier(
                _WORD_KINDS.get(value_at(level, "numFmt"), "1"),
                value_at(level, "lvlText"),
                whole(value_at(level, "start"), 1),
            )
            for level in (*self.definitions[key].iter("lvl"), *one.iter("lvl"))
        }
        for override in one.iterchildren("lvlOverride"):
            if _depth(override) == depth and (list_id, depth) not in self.begun and value_at(override, "startOverride"):
                self.counts[key][depth] = whole(value_at(override, "startOverride"), 1) - 1
        self.begun.add((list_id, depth))
        return next_label(self.counts[key], tiers, depth)


def open_document_tiers(style: Element) -> dict[int, Tier]:
    tiers = {}
    for level in map(attributes, style):
        depth = min(whole(level.get("level"), 1), 9)
        shown = range(max(depth - whole(level.get("display-levels"), 1), 0) + 1, depth + 1)
        pattern = level.get("num-prefix", "") + ".".join(f"%{n}" for n in shown) + level.get("num-suffix", "")
        tiers[depth] = Tier(level.get("num-format", ""), pattern, whole(level.get("start-value"), 1))
    return tiers


def _depth(level: Element) -> int:
    return whole(attributes(level).get("ilvl"), 0) + 1
