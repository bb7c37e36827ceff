"""Slack's mrkdwn, built so that nobody's text can format, link or notify."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from storage import clock
from storage.records.courses import in_slack

# A soft hyphen is invisible, and stops Slack from reading the mark after it as the start of a style.
_OPENING_MARK = re.compile(r"(?<![^\W_])(?=([*_~])\S.*?\1)|(?=`)")
_UNFINISHED = re.compile(r"&\w*$|<[^>]*$")


class Markup(str):
    """Text that is already mrkdwn. Any other string is escaped wherever it is shown."""


def escape(text: object) -> Markup:
    if isinstance(text, Markup):
        return text
    return Markup(
        _OPENING_MARK.sub("\u00ad", str(text).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"))
    )


def md(template: str, *values: object) -> Markup:
    """Fill the `{}`s of our own mrkdwn with escaped values."""
    return Markup(template.format(*map(escape, values)))


def joined(separator: str, parts: Iterable[object]) -> Markup:
    return Markup(separator.join(escape(part) for part in parts if part))


def lines(*parts: object) -> Markup:
    return joined("\n", parts)


def bullets(parts: Iterable[object]) -> Markup:
    return joined("\n", (md("• {}", part) for part in parts if part))


def short(text: str, limit: int) -> str:
    """Return plain text on one line, cut to fit: between words, unless that would lose too much."""
    text = " ".join(text.split())
    if len(text) <= limit:
        return text
    gap = text.rfind(" ", limit // 2, limit)
    return text[: gap if gap > 0 else limit - 1] + "…"


def clip(text: object, limit: int) -> Markup:
    """Return mrkdwn cut to fit, never in the middle of an entity or a link."""
    markup = escape(text)
    return markup if len(markup) <= limit else Markup(_UNFINISHED.sub("", markup[: limit - 1]) + "…")


def bold(text: str, limit: int = 150) -> Markup:
    return md("*{}*", short(text.replace("*", "∗"), limit) or "Untitled")


def quoted(text: object, limit: int = 300) -> Markup:
    return md("> {}", text if isinstance(text, Markup) else short(str(text), limit))


def link(url: str, label: str) -> Markup:
    if not url.startswith(("https://", "http://")) or len(url) > 500:
        return escape(short(label, 100))
    address = quote(url, safe=":/?#@!$&'()*+,;=%").replace("&", "&amp;")
    return md("<{}|{}>", Markup(address), short(label, 100) or "link")


def person(user: str) -> Markup:
    """Return a mention. For someone who is not in Slack, it keeps room for the name that will take its place."""
    return Markup(f"<@{user}>" if in_slack(user) else f"<@{user}|{'.' * 30}>")


def channel(channel_id: str) -> Markup:
    return Markup(f"<#{channel_id}>")


def count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def waited(since: float) -> str:
    """Say in hours or days how long ago a moment was."""
    hours = int((clock.now() - since) // 3600)
    return count(hours // 24, "day") if hours >= 24 else count(hours, "hour") if hours else "under an hour"
