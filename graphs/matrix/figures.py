"""Whether an answer's figures stand in its quotation. Nothing is rounded or worked out, as it may be in an essay."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_WORDS = {
    **{word: n for n, word in enumerate(f"{_UNITS} seventeen eighteen nineteen".split())},
    **{f"{stem}ty": 10 * n for n, stem in enumerate(("twen", "thir", "for", "fif", "six", "seven", "eigh", "nine"), 2)},
}
_SCALES = {"hundred": 100, "thousand": 1000}
_WORD = rf"(?:{'|'.join(_WORDS)})\b"
_SCALE = rf"(?:{'|'.join(_SCALES)})\b"
_IN_WORDS = re.compile(
    rf"\b{_WORD}(?:(?:[ -]|(?<=hundred) and |(?<=thousand) and )(?:(?<=ty[ -]){_WORD}|{_SCALE}|(?<=nd |ed ){_WORD}))*",
    re.IGNORECASE,
)
_DASHES = "-‐‑–−"
_DIGITS = r"\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?|(?<![\w.)])\.\d+"
# In an answer, "HbA1c" holds no figure, and the dash in "3-5" or "SF-36" is no sign.
_STATED = re.compile(rf"((?<![\w%)])(?<![\d%] )[{_DASHES}])?(?<![^\W_])({_DIGITS})")
_PRINTED = re.compile(rf"((?<![\w%])[{_DASHES}] ?)?({_DIGITS})")
_NONE = re.compile(r"\b(?:no|none|neither|nobody)\b", re.IGNORECASE)


def unquoted_figures(answer: str, quotation: str) -> list[str]:
    """Returns the answer's figures that the quotation lacks. "A fall of 3" may stand for −3, but −3 not for 3."""
    printed, answer = set(_printed(_plain(quotation))), _plain(answer)
    stated = [(match[0], _value(match[2]) * (-1 if match[1] else 1)) for match in _STATED.finditer(answer)]
    stated += [(words, _spelled(words)) for words in _IN_WORDS.findall(answer) if words.lower() != "one"]
    return list(dict.fromkeys(text for text, value in stated if value not in printed))


def _printed(text: str) -> Iterator[Decimal]:
    """Yields each number that a text could be read to hold, since "1 250" is one number or two, and "0,5" too."""
    spaced = re.sub(r"(?<=\d) (?=\d{3}(?!\d))", ",", text)
    with_commas = re.sub(r"(?<=\d),(?=\d\d?(?!\d))|(?<=\b0),(?=\d)", ".", text)
    for sign, digits in _PRINTED.findall(f"{text}\n{spaced}\n{with_commas}"):
        yield _value(digits)
        if sign:
            yield -_value(digits)
    yield from map(_spelled, _IN_WORDS.findall(text))
    if _NONE.search(text):
        yield Decimal(0)


def _plain(text: str) -> str:
    apart = re.sub(r"[⁰¹²³⁴-⁹]+", r"^\g<0>", text)  # or 10³ would be read as 103
    return re.sub(r"(?<=\d)·(?=\d)", ".", unicodedata.normalize("NFKC", apart))


def _value(digits: str) -> Decimal:
    return Decimal(digits.replace(",", ""))


def _spelled(words: str) -> Decimal:
    total = 0
    for word in re.findall(r"[a-z]+", words.lower()):
        scale = _SCALES.get(word)
        total = total - total % 1000 + total % 1000 * scale if scale else total + _WORDS.get(word, 0)
    return Decimal(total)
