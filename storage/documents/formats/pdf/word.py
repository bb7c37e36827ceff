"""A word and its place on the page."""

from typing import NamedTuple


class Word(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    typewritten: bool = False
    glued: bool = False  # to the word before it
