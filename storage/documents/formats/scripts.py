"""Raised and lowered text, written so that a power, an index or a note's mark cannot run into its neighbour."""

import re

_RAISED = str.maketrans("0123456789+-−–=()abcdefghijklmnoprstuvwxyz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ", " ")
_LOWERED = str.maketrans("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎")
_RAISABLE = re.compile(r"[0-9+\-−–=(), ]*(?:[a-pr-z]{1,3}[0-9+\-−–=(), ]*)?")
# An ordinal's ending, a mark that stands apart as it is, or whole words that were raised by mistake.
_AS_TYPED = re.compile(r"(?is)st|nd|rd|th|\[.*\]|\W*|.*[^\W\d]{4}.* .*|.* .*[^\W\d]{4}.*|.{30,}")


def scripted(text: str, rise: int) -> str:
    """Raised or lowered text as plain text can show it. `rise` is 1 for raised text, and -1 for lowered."""
    core = text.strip()
    if not rise or (_AS_TYPED.fullmatch(core) and core not in ("+", "-", "−")):
        return text
    if rise > 0 and _RAISABLE.fullmatch(core):
        return text.replace(core, core.translate(_RAISED))
    if rise < 0 and all(ord(character) in _LOWERED for character in core):
        return text.replace(core, core.translate(_LOWERED))
    return text.replace(core, ("^" if rise > 0 else "_") + grouped(core))


def grouped(term: str) -> str:
    """The text in brackets, unless it is one number, one name or already in them."""
    return term if re.fullmatch(r"[\d.]*|[^\W\d]+|.|\([^()]*\)", term) else f"({term})"
