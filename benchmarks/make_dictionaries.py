"""Write the word lists that the language checks ship: `python -m benchmarks.make_dictionaries WORDNET CMUDICT`.

WORDNET is WordNet 3.0's folder (Debian's wordnet-base), and CMUDICT is the file cmudict.dict. Each list keeps only what
the checks cannot work out, and the notice at its top.
"""

import re
import sys
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from graphs.language.lexicon import RARE, Form, forms, rank
from graphs.language.pairs import in_books
from graphs.language.word_lists import DOUBTFUL_START, FOLDER

SHORTEST = 5  # a shorter rare word is more often a slip


def lemmas(wordnet: Path, *parts: str) -> Iterator[str]:
    for part in parts:
        for line in (wordnet / f"data.{part}").read_text().splitlines():
            if not line.startswith(" "):
                cells = line.split()
                yield from (re.sub(r"\(.*", "", cell) for cell in cells[4 : 4 + 2 * int(cells[3], 16) : 2])


def rare_words(wordnet: Path) -> Iterator[str]:
    """Yields the words that no other list has."""
    for word in lemmas(wordnet, "noun", "adj", "adv", "verb"):
        if re.fullmatch(rf"[a-z]{{{SHORTEST},}}", word) and not forms(word) and not in_books(word):
            yield word


def nouns(wordnet: Path) -> Iterator[str]:
    return (word for word in lemmas(wordnet, "noun") if forms(word) == Form.BASE)


def adjectives(wordnet: Path) -> Iterator[str]:
    return (word for word in lemmas(wordnet, "adj") if rank(word) < RARE and not forms(word) & Form.ADJECTIVE)


def articles(cmudict: Path) -> dict[str, list[str]]:
    """The words that take only "a", and only "an". Before an unstressed "h", as in "historic", either is right."""
    taken = defaultdict(set)
    for line in cmudict.read_text().splitlines():
        entry, *sounds = line.partition("#")[0].split()
        if (word := entry.partition("(")[0]).isalpha() and DOUBTFUL_START.match(word):
            stress = next((sound[-1] for sound in sounds if sound[-1].isdigit()), "")
            taken[word].add("an" if sounds[0][-1].isdigit() else "a")
            if sounds[0] == "HH" and stress != "1":
                taken[word].add("an")
    return {article: [word for word in taken if taken[word] == {article}] for article in ("a", "an")}


def write(name: str, words: Iterable[str]) -> None:
    path = FOLDER / f"{name}.txt"
    notice = [line for line in path.read_text().splitlines() if line.startswith("#")]
    path.write_text("\n".join([*notice, *textwrap.wrap(" ".join(sorted({*words})), 120)]) + "\n")


def main() -> None:
    wordnet, cmudict = map(Path, sys.argv[1:])
    write("rare", rare_words(wordnet))
    write("nouns", nouns(wordnet))
    write("adjectives", adjectives(wordnet))
    for article, words in articles(cmudict).items():
        write(f"after_{article}", words)


if __name__ == "__main__":
    main()
