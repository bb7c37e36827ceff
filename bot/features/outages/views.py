"""What needs a person, for teachers; and why work waits, for its sender."""

from collections.abc import Iterator, Sequence

from bot.features.outages.ids import OutageAction
from bot.slack.blocks import DIVIDER, Block, Message, actions, button, context, header, message, notice, section
from bot.slack.markup import Markup, channel, count, escape, lines, md
from storage.errors import Service
from storage.records.troubles import Trouble

NO_DRAFT_USED = "A fault on our side spoiled this review, so it does not use up a draft. Your teachers are being told."
_SPOIL_REVIEWS = (Service.MODEL, Service.WEB, Service.EMBEDDINGS)
_MEANWHILE: dict[str, str] = {
    Service.MODEL: "essays are reviewed by measures alone, and use up no draft",
    Service.WEB: "facts are checked against the readings alone",
    Service.EMBEDDINGS: "readings cannot be added or searched, and no essay is checked against its question",
    Service.BUDGET: "hand-ins wait without becoming late, and practice is reviewed by measures alone",
    Service.DISK: "work under way waits, and new messages are answered afterwards",
    Service.CHANNEL: "I go by my last list of the class, and send cases by direct message",
    Service.SCOPES: "the work that needs it waits",
}
_BACK: dict[str, str] = {
    Service.MODEL: "The model works again.",
    Service.WEB: "Web search works again.",
    Service.EMBEDDINGS: "The embedding model works again.",
}


def alert(trouble: Trouble) -> Message:
    return message(
        _cause(trouble),
        section(_explained(trouble)),
        context("If someone else runs this app, pass this on. It stays on my Home tab until it is mended."),
        actions(_again()) if trouble.service in _SPOIL_REVIEWS else None,
    )


def worth_announcing(trouble: Trouble) -> bool:
    """Its end, that is. After the others, work carries on by itself."""
    return trouble.service in _BACK


def mended(trouble: Trouble, spoiled: int) -> Message:
    return notice(f"{_BACK[trouble.service]} {_spoiled(spoiled)}", _again())


def on_home(troubles: Sequence[Trouble], spoiled: int) -> Iterator[Block | None]:
    if troubles:
        yield header("Something needs mending")
    yield from (section(_explained(trouble)) for trouble in troubles)
    if spoiled:
        yield section(_spoiled(spoiled), _again())
    if troubles or spoiled:
        yield DIVIDER


def running_again(started: int, left: int, causes: Sequence[str]) -> Markup:
    return lines(
        started and f"Running {count(started, 'review')} again. Your own marks stand.",
        left and f"{count(left, 'review')} must wait, because {' and '.join(causes)}.",
        not started and not left and "No review needs to be run again.",
    )


def _again() -> Block:
    return button("Run the reviews again", OutageAction.MEND, "all")


def _spoiled(number: int) -> str:
    return f"{count(number, 'review was', 'reviews were')} made without a service, and can be run again in full."


def _cause(trouble: Trouble) -> Markup:
    cause = escape(f"{trouble.cause[:1].upper()}{trouble.cause[1:]}.")
    return Markup(cause.replace(trouble.about, channel(trouble.about))) if trouble.service == Service.CHANNEL else cause


def _explained(trouble: Trouble) -> Markup:
    meanwhile = _MEANWHILE.get(trouble.service)
    return lines(md("⚠ *{}*", _cause(trouble)), trouble.cure, meanwhile and f"Until then, {meanwhile}.")
