"""The comments that Google Docs writes into a text or web page: "[a]" at the place, and "[a]words" at the end."""

import re
from itertools import product
from string import ascii_lowercase

_LABELS = [*ascii_lowercase, *map("".join, product(ascii_lowercase, repeat=2))]
_COMMENT = re.compile(r"^\[([a-z]{1,2})\]", re.MULTILINE)


def split_comments(text: str) -> tuple[str, list[str]]:
    """The text without its comments, and the comments.

    None is found unless the labels run in order and each has its place, so that a writer's own brackets stay.
    """
    starts = list(re.finditer(r"^\[a\](?=\S)", text, re.MULTILINE))
    if not starts:
        return text, []
    body, labels = text[: starts[-1].start()], [found[1] for found in _COMMENT.finditer(text, starts[-1].start())]
    if labels != _LABELS[: len(labels)]:
        return text, []
    for label in labels:
        # A quotation may hold "[a]lthough" or "[a] man", so a mark that clings to a word is tried first.
        place = re.search(rf"(?<=[^\s\"“‘(])\[{label}\]", body) or re.search(rf"\[{label}\]", body)
        if place is None:
            return text, []
        body = body[: place.start()] + body[place.end() :]
    return body, _COMMENT.split(text[starts[-1].start() :])[2::2]
