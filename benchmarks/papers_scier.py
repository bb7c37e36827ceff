"""SciER (Zhang et al. 2024, GPL-3.0) as ordinary text."""

import re
from dataclasses import dataclass
from itertools import groupby

from benchmarks.data_sets import read

TRAIN, DEV = "scier/train", "scier/dev"
_JOINS = [
    (r"(?<=\d) (?=\d)", ""),
    (r"(?<=\d) \. (?=\d)", "."),
    (r" ([-/]) ", r"\1"),
    (r" (?=[,.;:?!%)\]]|'s\b)|(?<=[(\[]) ", ""),
]


@dataclass(frozen=True)
class Labelled:
    text: str
    entities: list[tuple[str, str]]
    relations: list[tuple[str, str, str]]


def rejoin(tokenised: str) -> str:
    text = " ".join(tokenised.split())
    for pattern, joined in _JOINS:
        text = re.sub(pattern, joined, text)
    return text


def papers(part: str) -> list[list[Labelled]]:
    rows = read(part)
    return [
        [
            Labelled(
                rejoin(row["sentence"]),
                [(rejoin(name), kind) for name, kind in row["ner"]],
                [(rejoin(source), kind, rejoin(target)) for source, kind, target in row["rel"]],
            )
            for row in sentences
        ]
        for _, sentences in groupby(rows, key=lambda row: row["doc_id"])
    ]
