"""The part of an essay that earns marks: what it says once, and about its own subject."""

from collections import Counter, defaultdict

from graphs.language.text import content_words
from storage.documents import WRITING, Document, Sentence
from storage.text.words import folded_words

# Words for talking about having something to say, which fit any subject.
EMPTY = frozenset(
    content_words("""
    important importance topic subject issue matter question point points view opinion idea thing something everything
    anything nothing way fact reason aspect factor side perspective consider considered consideration considering think
    thinking thought believe say said saying tell mention mentioned note noted noting worth clear clearly obvious
    obviously really truly indeed certainly course various different several number lot great deal good people everyone
    anyone someone general generally overall end day today world society time always often never well however therefore
    furthermore moreover addition additionally conclusion essay discuss discussed discussion understand know see seen
    look keep mind take taken account make made interesting significant true simply basically actually goes need needs
    attention careful carefully whole long new like get still again already earlier further above remains case situation
    """)
)
RUN = 3  # words
SAME = 0.8  # the share of a sentence's runs of words that an earlier sentence also has
HOLDERS = 4  # earlier sentences remembered for each run, which keeps the work linear
REACH = 3  # sentences on each side
LEAST_KEPT = 0.4  # below this share, the essay is too loosely knit for the test to mean anything


def writing(document: Document) -> list[Sentence]:
    """Returns the sentences of running text, or the whole body where there are none, as in an essay set in a table."""
    return document.sentences_in(*WRITING) or document.body_sentences


def substance(document: Document) -> list[Sentence]:
    """Returns the sentences that are neither repeats nor filler, which shares no word of substance with the others."""
    repeats = _repeats(document)
    fresh = [sentence for sentence in writing(document) if sentence not in repeats]
    subjects = {sentence: set(content_words(document.quote(sentence))) - EMPTY for sentence in fresh}
    uses = Counter(word for found in subjects.values() for word in found)
    tied = [sentence for sentence in fresh if sum(min(uses[word] - 1, 2) for word in subjects[sentence]) >= 2]
    tied = _outside_filler(writing(document), tied)
    return tied if _size(tied) >= LEAST_KEPT * _size(fresh) else fresh


def _repeats(document: Document) -> set[Sentence]:
    """Returns the sentences that say again, almost word for word, what an earlier one said."""
    holders: dict[tuple[str, ...], list[Sentence]] = defaultdict(list)
    repeats = set()
    for sentence in writing(document):
        found = folded_words(document.quote(sentence))
        runs = {tuple(found[at : at + RUN]) for at in range(max(len(found) - RUN + 1, 1))}
        earlier = Counter(holder for run in runs for holder in holders[run])
        # Most of it in one earlier sentence, or all of it in several, as when a pasted copy runs on from the last line.
        seen = sum(bool(holders[run]) for run in runs)
        if earlier and (max(earlier.values()) >= SAME * len(runs) or seen >= max(len(runs) - RUN + 1, 12)):
            repeats.add(sentence)
            continue
        for run in runs:
            if len(holders[run]) < HOLDERS:
                holders[run].append(sentence)
    return repeats


def _outside_filler(sentences: list[Sentence], tied: list[Sentence]) -> list[Sentence]:
    """Returns the tied sentences that lie among others. In a run of filler, a few share a word by chance."""
    kept = set(tied)
    around = {sentence: sentences[max(at - REACH, 0) : at + REACH + 1] for at, sentence in enumerate(sentences)}
    return [s for s in tied if sum(other in kept for other in around[s]) > len(around[s]) / 2]


def _size(sentences: list[Sentence]) -> int:
    return sum(sentence.end - sentence.start for sentence in sentences)
