"""What needs a person, for teachers; and why work waits, for its sender."""

from collections.abc import Iterator, Sequence

from bot.features.outages.ids import OutageAction
from bot.slack.blocks import DIVIDER, Block, Message, actions, button, context, header, message, notice, section
from bot.slack.markup import Markup, bullets, channel, count, escape, lines, md, person, waited
from storage.errors import Service
from storage.records.outages import Outage, Unanswered

_MOST_LISTED = 10
_NEEDED_BY_REVIEWS = (Service.MODEL, Service.WEB, Service.EMBEDDINGS)
_MEANWHILE: dict[str, str] = {
    Service.MODEL: "essays are reviewed by measures alone, and use up no draft",
    Service.WEB: "facts are checked against the readings alone",
    Service.EMBEDDINGS: "readings cannot be added or searched, and no essay is checked against its question",
    Service.BUDGET: "hand-ins wait without becoming late, and practice is reviewed by measures alone",
    Service.DISK: "work under way waits, and new messages are answered afterwards",
    Service.CHANNEL: "I go by my last list of the class, and send cases by direct message",
    Service.SCOPES: "the work that needs it waits",
    Service.POSTS: "all work waits, and nothing becomes late",
    Service.UPLOADS: "students get their letters with no Word file, and sheets can be exported only in a terminal",
}
_BACK: dict[str, str] = {
    Service.MODEL: "The model works again.",
    Service.WEB: "Web search works again.",
    Service.EMBEDDINGS: "The embedding model works again.",
}


def alert(outage: Outage) -> Message:
    return message(
        _cause(outage),
        section(_explained(outage)),
        context("If someone else runs this app, pass this on. It stays on my Home tab until it is mended."),
        actions(_again()) if outage.service in _NEEDED_BY_REVIEWS else None,
    )


def worth_announcing(outage: Outage) -> bool:
    """Say whether teachers should hear of an outage's end. After the others, work carries on by itself."""
    return outage.service in _BACK


def ended(outage: Outage, failed: int) -> Message:
    return notice(f"{_BACK[outage.service]} {_failed_count(failed)}", _again())


def posts_work_again(outage: Outage) -> Message:
    return notice(f"I could post nothing for a while, because {outage.cause}. The work that waited now carries on.")


def on_home(outages: Sequence[Outage], failed: int, unanswered: Sequence[Unanswered]) -> Iterator[Block | None]:
    if outages or unanswered:
        yield header("Something needs mending")
    yield from (section(_explained(outage)) for outage in outages)
    if unanswered:
        yield from _unanswered(unanswered)
    if failed:
        yield section(_failed_count(failed), _again())
    if outages or failed or unanswered:
        yield DIVIDER


def _unanswered(rows: Sequence[Unanswered]) -> Iterator[Block | None]:
    each = [md("{}, {} ago: {}", person(row.owner), waited(row.created), row.cause) for row in rows[:_MOST_LISTED]]
    what = count(len(rows), "hand-in or message", "hand-ins or messages")
    yield section(lines(f"I could not finish answering {what}.", bullets(each)))
    up_to = str(rows[-1].created)
    yield actions(
        button("Run again", OutageAction.RETRY_UNANSWERED, up_to, style="primary"),
        button("Dismiss", OutageAction.DISMISS_UNANSWERED, up_to),
    )


def running_again(started: int, left: int, causes: Sequence[str]) -> Markup:
    return lines(
        started and f"Running {count(started, 'review')} again. Your own marks stand.",
        left and f"{count(left, 'review')} must wait, because {' and '.join(causes)}.",
        not started and not left and "No review needs to be run again.",
    )


def _again() -> Block:
    return button("Run the reviews again", OutageAction.RETRY_FAILED, "all")


def _failed_count(number: int) -> str:
    return f"{count(number, 'review was', 'reviews were')} made without a service, and can be run again in full."


def _cause(outage: Outage) -> Markup:
    cause = escape(f"{outage.cause[:1].upper()}{outage.cause[1:]}.")
    return Markup(cause.replace(outage.about, channel(outage.about))) if outage.service == Service.CHANNEL else cause


def _explained(outage: Outage) -> Markup:
    meanwhile = _MEANWHILE.get(outage.service)
    return lines(md("⚠ *{}*", _cause(outage)), outage.cure, meanwhile and f"Until then, {meanwhile}.")
