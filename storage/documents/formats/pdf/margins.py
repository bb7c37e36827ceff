"""What a typesetter puts beside the lines: their numbers, and a large first letter."""

import re
from itertools import pairwise
from statistics import median

from storage.documents.formats.pdf.word import Word
from storage.text.frequencies import word_counts

_NUMBER = re.compile(r"[0-9]{1,5}")
_INITIAL = re.compile(r"[“‘\"']?[^\W\d_]['’]?")


def without_line_numbers(words: list[Word]) -> list[Word]:
    """The words less any line numbers, which stand outside all the text and count its lines in even steps."""
    text = [word for word in words if not _NUMBER.fullmatch(word.text)]
    if not text or len(text) == len(words):
        return words
    left, right = min(word.left for word in text), max(word.right for word in text)
    numbers = [word for word in words if _NUMBER.fullmatch(word.text)]
    baselines = {round(word.baseline) for word in text if word.size >= 0.9 * text[len(text) // 2].size}
    sides = (
        [word for word in numbers if word.right < left - 0.4 * word.size],
        [word for word in numbers if word.left > right + 0.4 * word.size],
    )
    dropped = {word for side in sides if _count_lines(side, baselines) for word in side}
    return [word for word in words if word not in dropped] if dropped else words


def _count_lines(numbers: list[Word], baselines: set[int]) -> bool:
    column = sorted(numbers, key=lambda word: -word.baseline)
    steps = [
        (int(below.text) - int(above.text), sum(below.baseline + 2 < y <= above.baseline + 2 for y in baselines))
        for above, below in pairwise(column)
    ]
    if len(column) < 3:  # every fifth line of a short page, or the few lines of a last one
        fifths = all(int(word.text) % 5 == 0 for word in column)
        return bool(column) and len(baselines) <= (15 if fifths else len(column) + 2) and int(column[0].text) > 3
    usual = median(step for step, _ in steps)
    # A ruler beside two columns has the lines of both between its numbers.
    even = sum(step == usual and lines <= 2 * step for step, lines in steps)
    return usual in (1, 2, 3, 4, 5, 10) and even >= 0.7 * len(steps)


def with_drop_caps(words: list[Word]) -> list[Word]:
    """The words with each drop cap joined to the first line beside it, and the lines that it pushed in moved back."""
    size = median(word.size for word in words) if words else 0
    for cap in [w for w in words if w.size > 1.7 * size and _INITIAL.fullmatch(w.text) and w.text.isupper()]:
        beside = [
            word
            for word in words
            if -0.2 * cap.size < word.left - cap.right < 1.5 * size and word.size < 0.65 * cap.size
            if -1.5 * size < word.baseline - cap.baseline < 0.8 * cap.size
        ]
        if not beside:
            continue
        top = max(word.baseline for word in beside)
        starts = {round(word.baseline): word for word in sorted(beside, key=lambda word: -word.left)}
        moved = {word: word._replace(left=cap.left, glued=False) for word in starts.values()}
        first = starts[round(top)]
        moved[first] = moved[first]._replace(text=_joined(cap.text, first.text))
        words = [moved.get(word, word) for word in words if word is not cap]
    return words


def _joined(letter: str, rest: str) -> str:
    """A drop cap with the word after it. "A" and "I" may be words of their own, as in "A long time"."""
    word = re.split(r"[^\w'’]", rest.lower())[0]
    if letter[-1] in "AI" and word_counts().get(word, 0) > word_counts().get(letter[-1].lower() + word, 0):
        return f"{letter} {rest}"
    return letter + rest
