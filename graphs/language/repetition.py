"""Sentences that say again what an earlier one said."""

from collections import Counter, defaultdict

from graphs.language.text import words
from storage.documents import Document, Sentence

RUN = 3  # words
SAME = 0.8  # the share of a sentence's runs of words that an earlier sentence also has
HOLDERS = 4  # earlier sentences remembered for each run, which keeps the work linear


def repeated(document: Document) -> dict[Sentence, Sentence]:
    """Each repeat, with the sentence that it repeats."""
    holders: dict[tuple[str, ...], list[Sentence]] = defaultdict(list)
    repeats = {}
    for sentence in document.body_sentences:
        found = words(document.quote(sentence))
        runs = {tuple(found[at : at + RUN]) for at in range(max(len(found) - RUN + 1, 1))}
        earlier = Counter(holder for run in runs for holder in holders[run])
        # Most of it in one earlier sentence, or all of it in several, as when a pasted copy runs on from the last line.
        seen = sum(bool(holders[run]) for run in runs)
        if earlier and (max(earlier.values()) >= SAME * len(runs) or seen >= max(len(runs) - RUN + 1, 12)):
            repeats[sentence] = min(earlier, key=lambda holder: (-earlier[holder], holder.number))
            continue
        for run in runs:
            if len(holders[run]) < HOLDERS:
                holders[run].append(sentence)
    return repeats
