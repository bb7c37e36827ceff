"""What forms a word has, from LemmInflect's table, and how common it is."""

import gzip
import re
from enum import IntFlag, auto
from importlib.metadata import distribution
from pathlib import Path
from threading import Condition
from typing import NamedTuple

from cachetools import cached

RARE = 30_000  # the rank of any word that is not listed


class Form(IntFlag):
    SINGULAR = auto()
    PLURAL = auto()
    BASE = auto()
    PAST = auto()
    PARTICIPLE = auto()
    ING = auto()
    THIRD = auto()
    ADJECTIVE = auto()
    ADVERB = auto()


VERB_FORMS = (Form.BASE, Form.PAST, Form.PARTICIPLE, Form.ING, Form.THIRD)
COLUMNS = {
    "noun": (Form.SINGULAR, Form.PLURAL),
    "verb": VERB_FORMS,
    "adj": (Form.ADJECTIVE,) * 3,
    "adv": (Form.ADVERB,) * 3,
}


class Table(NamedTuple):
    forms: dict[str, int]  # flags are slow to combine
    nouns: dict[str, tuple[str, ...]]
    verbs: dict[str, tuple[str, ...]]
    ranks: dict[str, int]


def forms(word: str) -> Form:
    """Returns every form that this word can be, which is none for a word that the table lacks."""
    return Form(_table().forms.get(word, 0))


def inflect(word: str, form: Form) -> str:
    """Returns another form of a noun or verb, or nothing if it has none."""
    table, columns = (_table().verbs, VERB_FORMS) if form in VERB_FORMS else (_table().nouns, COLUMNS["noun"])
    return table[word][columns.index(form)] if word in table else ""


def rank(word: str) -> int:
    """Returns the place of the word among English words, from 0 for the commonest."""
    return _table().ranks.get(word, RARE)


def common_words() -> list[str]:
    """Returns the ranked words, from the commonest down."""
    return list(_table().ranks)


@cached({}, condition=Condition())  # branches that start together load one copy
def _table() -> Table:
    table = Table({}, {}, {}, _ranks())
    # The library's own look-ups keep 50 MB in memory; its table, read like this, takes a fifth of that.
    path = distribution("lemminflect").locate_file("lemminflect/resources/infl_lu.csv.gz")
    rows = re.findall(
        r"^([^,A-Z\n]+),(noun|verb|adj|adv),(.*)", gzip.decompress(Path(str(path)).read_bytes()).decode(), re.M
    )
    flags = {kind: [form.value for form in columns] for kind, columns in COLUMNS.items()}
    known, kept = table.forms, {"noun": table.nouns, "verb": table.verbs, "adj": {}, "adv": {}}
    # The commoner word goes last, so that "found" belongs to "find".
    for lemma, kind, inflected in sorted(rows, key=lambda row: -table.ranks.get(row[0], RARE)):
        cells = [lemma, *inflected.split(",")]
        if kind == "verb":
            if len(cells) != len(VERB_FORMS):
                continue
            cells[2] = cells[2] or cells[1]
        usual, inflections = tuple([cell.partition("/")[0] for cell in cells]), kept[kind]
        for form, cell in zip(flags[kind], cells, strict=False):
            for word in cell.split("/"):
                if word:
                    known[word], inflections[word] = known.get(word, 0) | form, usual
    return table


def _ranks() -> dict[str, int]:
    lines = Path(__file__).with_name("common_words.txt").read_text(encoding="utf-8").splitlines()
    listed = (word for line in lines if not line.startswith("#") for word in line.split())
    return {word: place for place, word in enumerate(listed)}
