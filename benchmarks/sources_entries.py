"""The first surname and the year of real entries: `python -m benchmarks.sources_entries [tuning]`."""

import re
import sys
import zlib

from benchmarks.data_sets import read
from graphs.citations.entries import read_entry
from storage.text.words import folded_words

PARTICLES = {"van", "von", "de", "der", "den", "del", "da", "di", "du", "la", "le", "jr"}


def surname_in(authors: str) -> str:
    """The labels give all the authors as one string. The surname is the first one's last word that is no initial."""
    first = re.split(r"[,;&(]| and | et ", authors)[0].split()
    names = [w for w in first if not re.fullmatch(r"(?:\w[hu]?\.-?)+\w?|[A-Z]{1,3}\.?|\w-\w\.?", w) and folded_words(w)]
    return "".join(folded_words(next((w for w in reversed(names) if folded_words(w)[0] not in PARTICLES), first[0])))


def main(tuning: bool) -> None:
    rows = [row for row in read("references") if (zlib.crc32(row["text"].encode()) % 2 == 0) == tuning]
    # A dash stands for the author of the entry above, which these rows lack.
    rows = [row for row in rows if row["parts"][0][0] == "author" and folded_words(row["parts"][0][1])]
    authors = years = both = 0
    for row in rows:
        entry, labelled = read_entry(row["text"]), row["parts"][0][1]
        dates = re.findall(r"\d{4}", " ".join(text for part, text in row["parts"] if part == "date"))
        found = "".join(folded_words(entry.author))
        author = bool(found) and found.endswith(surname_in(labelled)) and found in "".join(folded_words(labelled))
        year = str(entry.year) in dates if dates else entry.year is None
        authors, years, both = authors + author, years + year, both + (author and year)
        if tuning and not (author and year):
            print(f"{entry.author} | {entry.year} | {dates} | {row['text'][:170]}")
    total = len(rows)
    print(f"{total} entries: surname {authors / total:.1%}, year {years / total:.1%}, both {both / total:.1%}")


if __name__ == "__main__":
    main("tuning" in sys.argv)
