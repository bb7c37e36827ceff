"""Habits of style that can be counted. The bars are high, since a good writer may break any rule of style once."""

import re
from collections import defaultdict
from collections.abc import Iterator

from graphs.language.fault import Fault, Topic
from graphs.language.patterns import Rule, pattern_faults
from graphs.language.text import WORD
from storage.documents import Document, Span

LONG_SENTENCE = 50  # words
WORDS_A_PAUSE = 20  # a long sentence with a comma or dash at least this often is under control
ENDLESS_SENTENCE = 90
LONG_PARAGRAPH = 400
OVERUSED_TIMES = 6
OVERUSED_SHARE = 0.012
VAGUE = re.compile(r"\b(?:(thing)s?|(stuff|good|bad|nice|very|really|just|a lot))\b", re.IGNORECASE)
SHORTER = {
    "due to the fact that": "because",
    "because of the fact that": "because",
    "in spite of the fact that": "although",
    "at this point in time": "now",
    "in this day and age": "today",
    "in my personal opinion": "in my opinion",
    "each and every": "every",
    "the reason is because": "the reason is that",
}
WORDY = Rule("Wordy", Topic.WORDY, rf"\b«{'|'.join(SHORTER)}»\b", "“{fix}” says the same as “{word}”.", SHORTER.get)


def style_faults(document: Document) -> Iterator[Fault]:
    for sentence in document.body_sentences:
        text = document.quote(sentence)
        length, pauses = len(text.split()), len(re.findall(r"[,;:—–(“\"]", text))
        if length > ENDLESS_SENTENCE or length > max(LONG_SENTENCE, WORDS_A_PAUSE * (pauses + 1)):
            message = f"This sentence runs past {LONG_SENTENCE} words. Find where each idea ends, and split it there."
            yield Fault(sentence.start, sentence.end, Topic.LONG, message, "LongSentence")
    for paragraph in document.paragraphs:
        if len(WORD.findall(document.quote(paragraph))) > LONG_PARAGRAPH:
            first = document.sentence_at(paragraph.start)
            message = f"The paragraph that starts here has over {LONG_PARAGRAPH} words. Start a new one for each point."
            yield Fault(first.start, first.end, Topic.PARAGRAPHS, message, "LongParagraph")
    yield from pattern_faults(document.text, [WORDY])
    yield from _overused(document)


def _overused(document: Document) -> Iterator[Fault]:
    places = defaultdict(list)
    for match in VAGUE.finditer(document.text):
        places[(match[1] or match[2]).lower()].append(Span(start=match.start(), end=match.end()))
    for word, spans in places.items():
        if len(spans) >= max(OVERUSED_TIMES, OVERUSED_SHARE * document.words):
            message = (
                f"You use “{word}” {len(spans)} times. In a few of those places, say exactly what you mean instead."
            )
            yield from (Fault(span.start, span.end, Topic.OVERUSED, message, "Overused") for span in spans)
