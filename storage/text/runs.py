"""How much wording one text shares with another, by runs of words."""

from storage.text.words import words

_THE_SAME_ESSAY = 0.3  # the share of its runs of words that the other has too


def is_same_essay(new: str, old: str) -> bool:
    """Say whether a text has enough of another's wording to be a version of it."""
    return share_in_common(new, old) >= _THE_SAME_ESSAY


def share_in_common(new: str, old: str) -> float:
    """Return the share of the new text's runs of three words that the old one has too."""
    runs = set(runs_of_words(new, 3))
    return len(runs.intersection(runs_of_words(old, 3))) / (len(runs) or 1)


def runs_of_words(text: str, length: int) -> list[tuple[str, ...]]:
    said = words(text)
    return list(zip(*(said[at:] for at in range(length)), strict=False))
