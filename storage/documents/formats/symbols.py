"""Fonts that draw Greek letters and signs in the places of ordinary characters."""

import re

_SYMBOL = {
    **dict(enumerate(" !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_", 0x20)),
    **dict(enumerate("‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼", 0x60)),
    **dict(enumerate("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑", 0xA0)),
    0xF1: "⟩",
    0xF2: "∫",
}
# The few that Word puts in for "-->" or ":)", and the usual bullets and ticks.
_WINGDINGS = dict(
    zip(b" JKLlno\xa7\xa8\xd8\xdf\xe0\xe1\xe2\xe7\xe8\xef\xf0\xf3\xfb\xfc\xfe", " ☺😐☹●■□▪□➢←→↑↓←→⇦⇨⇔✗✓☑", strict=True)
)
_PRIVATE = 0xF000  # Windows moves a symbol font's characters up by this much
MOVED_SIGN = re.compile("[\uf020-\uf0ff]")


def shown(text: str, font: str) -> str:
    """What a reader sees. A sign that is not known leaves a mark, so that it is not lost unnoticed."""
    if font.strip("'\" ").lower() == "symbol":
        return "".join(_SYMBOL.get(ord(c), c) for c in MOVED_SIGN.sub(lambda c: chr(ord(c[0]) - _PRIVATE), text))
    return unmoved(text, font)


def unmoved(text: str, font: str) -> str:
    table = _WINGDINGS if font.lower().endswith(("wingdings", "wingdings-regular")) else _SYMBOL
    table = {} if table is _SYMBOL and "dings" in font.lower() else table
    return MOVED_SIGN.sub(lambda moved: table.get(ord(moved[0]) - _PRIVATE, "\ufffd"), text)


def symbol(code: int, font: str) -> str:
    """An inserted symbol, by its place in its font."""
    is_moved = code < 0x100 and re.search("symbol$|dings", font, re.IGNORECASE)
    return unmoved(chr(code + _PRIVATE if is_moved else code), font)
