"""How well a writer is blanked, and what else is: `python -m benchmarks.blanking`.

The drafts are SEFORA's and ELLIPSE's, which have had their writers' names taken out. So whatever is blanked in one as
it stands is blanked wrongly. The names and the headings that are then put on them are made up here. The rules were
tuned with SEFORA and ELLIPSE's first 1,400 in view, so the rest of ELLIPSE is held out.
"""

import random
import re
from collections import Counter

from benchmarks.data_sets import read, sefora_text
from graphs.anonymity.blanking import Writer
from graphs.prompts import essay_material
from storage.documents import from_text
from storage.text.words import word_set

FIRST = word_set("""
    Aaliyah Adam Amir Ana Ben Carlos Chloe David Emma Fatima Grace Hannah Hope Hunter Jack Jamal James Jordan José
    Lily Maria Mark May Mei Michael Noah Olivia Priya Rose Sam Sarah Sofia Tyler Wei Will Yuki Zoë
""")
LAST = word_set("""
    Ali Baker Brown Chen Cohen Davis García Green Hall Hill Johnson Kim King Kowalski Lee Li Long Miller Nguyen
    O'Brien Okafor Park Patel Rodriguez-Diaz Singh Smith Taylor Walker Wang White Williams Young
""")
HEADINGS = (
    "{first} {last}\nProfessor Hale\nENG 101\n14 October 2025",
    "{first} {last}\n{number}\n{email}",
    "Name: {first} {last}\nStudent ID: {number}\nDate: 10/14/2025",
    "{last}, {first}\nMrs. Hale, Period 4\nOctober 14, 2025",
    "{first} {last} | {number} | {email}",
    "Second Assignment\nby {first} {last}",
    "{first} {last} ({number})",
    "{first} {last}",
)


def drafts() -> dict[str, list[str]]:
    return {
        "SEFORA": [sefora_text(row) for row in read("sefora/drafts")],
        "ELLIPSE": [row["text"] for row in read("ellipse")[1400:]],
    }


def blanked(essay: str, *on_record: str) -> tuple[str, list[str]]:
    """Return an essay as the model gets it, and the words that are hidden."""
    result = Writer(lambda: on_record).blank(essay_material(from_text(essay)))
    return result.text, [words for marker, words in result.hidden.items() for _ in range(result.text.count(marker))]


def measure(name: str, essays: list[str]) -> None:
    pick, missed = random.Random(1), Counter[str]()
    as_they_are, as_namesakes, missed_on_record = [], [], 0
    for at, essay in enumerate(essays):
        first, last, heading = pick.choice(sorted(FIRST)), pick.choice(sorted(LAST)), HEADINGS[at % len(HEADINGS)]
        who = {"first": first, "last": last, "number": str(pick.randrange(10**7, 10**8)), "email": f"s{at}@example.edu"}
        as_they_are.append(own := blanked(essay)[1])
        as_namesakes.append([words for words in blanked(essay, f"{first} {last}")[1] if words not in own])
        headed = f"{heading.format(**who)}\n\n{essay}"
        lines, told = 2 * heading.count("\n") + 2, re.compile(rf"\b({'|'.join(map(re.escape, who.values()))})\b")
        missed[heading] += bool(told.search(" ".join(blanked(headed)[0].splitlines()[:lines])))
        missed_on_record += bool(told.search(" ".join(blanked(headed, f"{first} {last}")[0].splitlines()[:lines])))
    print(f"{name}: {len(essays)} drafts, {sum(len(essay.split()) for essay in essays):,} words")
    for title, found in (("As they are", as_they_are), ("With a common name on record", as_namesakes)):
        each = Counter(words for hidden in found for words in hidden)
        print(f"  {title}: {each.total()} wrongly blanked, in {sum(map(bool, found))} drafts: {dict(each)}")
    print(f"  Headings not wholly blanked: {missed_on_record} with the name on record, and {missed.total()} without")
    print(*(f"    {times} of {heading!r}" for heading, times in missed.items() if times), sep="\n")


if __name__ == "__main__":
    for name, essays in drafts().items():
        measure(name, essays)
