"""A message's text as its sender typed it."""

import re

from storage.documents import printable

_MENTION = re.compile(r"<@\w+(?:\|[^<>]*)?> ?")
_LINK = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
_STYLE = re.compile(r"(?<![^\W_])([*_~])(?=\S)([^\n]*?\S)\1(?![^\W_])")


def as_typed(text: str, *, styles: bool = True) -> str:
    """Return a text without Slack's entities, link brackets and mentions and, if `styles`, its bold and italics."""
    text = _LINK.sub(_shown, _MENTION.sub("", text))
    while styles and _STYLE.search(text):
        text = _STYLE.sub(r"\2", text)
    return printable(text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")).strip()


def _shown(link: re.Match[str]) -> str:
    target, label = link[1], link[2]
    if target.startswith("!"):
        return label or f"@{target[1:]}"
    if target.startswith("#"):
        return f"#{label or target[1:]}"
    # Slack shortens a long address in its label.
    return label if label and "…" not in label else target
