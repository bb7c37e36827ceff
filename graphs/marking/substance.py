"""The part of an essay that earns marks: what it says once, and about its own subject."""

from collections import Counter

from graphs.language.repetition import repeated
from graphs.language.text import content_words
from storage.documents import Document, Sentence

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
REACH = 3  # sentences on each side
LEAST_KEPT = 0.4  # below this share, the essay is too loosely knit for the test to mean anything


def substance(document: Document) -> list[Sentence]:
    """The sentences that are neither repeats nor filler, which shares no word of substance with the others."""
    repeats = repeated(document)
    fresh = [sentence for sentence in document.body_sentences if sentence not in repeats]
    subjects = {sentence: set(content_words(document.quote(sentence))) - EMPTY for sentence in fresh}
    uses = Counter(word for found in subjects.values() for word in found)
    tied = [sentence for sentence in fresh if sum(min(uses[word] - 1, 2) for word in subjects[sentence]) >= 2]
    tied = _outside_filler(document.body_sentences, tied)
    return tied if _size(tied) >= LEAST_KEPT * _size(fresh) else fresh


def _outside_filler(sentences: list[Sentence], tied: list[Sentence]) -> list[Sentence]:
    """In a run of filler, the few sentences that share a word with the essay do so by chance."""
    kept = set(tied)
    around = {sentence: sentences[max(at - REACH, 0) : at + REACH + 1] for at, sentence in enumerate(sentences)}
    return [s for s in tied if sum(other in kept for other in around[s]) > len(around[s]) / 2]


def _size(sentences: list[Sentence]) -> int:
    return sum(sentence.end - sentence.start for sentence in sentences)
