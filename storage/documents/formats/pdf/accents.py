"""Accents that are drawn as glyphs of their own over a letter, as TeX does by default."""

import re
import unicodedata
from collections.abc import Callable

from storage.documents.formats.pdf.drawing import Box

GONE = "\u2060"  # takes an accent's place within a word, so that no index moves
_COMBINING = dict(
    zip(
        "`´ˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{''.join(_COMBINING)}]")
_REACH = 100  # characters: PDFium may put a capital's accent at the end of its line
_MOST = 500  # on a page


def with_accents(text: str, box_of: Callable[[int], Box]) -> str:
    """The text with each accent that is drawn on a letter joined to it. "don´t" stays as it was typed."""
    letters = list(text)
    for at in [found.start() for found in _ACCENT.finditer(text)][:_MOST]:
        left, bottom, right, top = box_of(at)
        for near in (n for step in range(1, _REACH) for n in (at + step, at - step) if 0 <= n < len(text)):
            if not text[near].isalpha() or text[near] in _COMBINING:
                continue
            box = box_of(near)
            width = max(box[2] - box[0], right - left)
            centred = abs(left + right - box[0] - box[2]) < 0.8 * width
            if centred and max(bottom - box[3], box[1] - top) < 0.5 * (box[3] - box[1]):
                letter = unicodedata.normalize("NFC", letters[near].replace("ı", "i") + _COMBINING[text[at]])
                if len(letter) == 1:
                    letters[near] = letter
                    _close_up(letters, at, box_of)
                break
    return "".join(letters)


def _close_up(letters: list[str], at: int, box_of: Callable[[int], Box]) -> None:
    """Takes the accent out, with the space that PDFium may have guessed beside it."""
    first = at - (at > 0 and letters[at - 1] == " ")
    last = at + (letters[at + 1 : at + 2] == [" "])
    letters[at] = " "
    if first > 0 and last + 1 < len(letters) and not (letters[first - 1].isspace() or letters[last + 1].isspace()):
        before, after = box_of(first - 1), box_of(last + 1)
        if first == last or abs(after[0] - before[2]) < 0.3 * max(before[3] - before[1], after[3] - after[1]):
            letters[first : last + 1] = GONE * (last + 1 - first)
