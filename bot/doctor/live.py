"""What `doctor --live` tries for real: what a student's review needs of Slack and of the model."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib.resources import files
from uuid import uuid4

from bot.actions.review_essay import review_essay
from bot.doctor.finding import Finding
from bot.features.home.jobs import view_for
from bot.features.reviews.views import body
from bot.reports.shown import Shown
from bot.reports.word import word_file
from bot.services import connect
from bot.settings import Settings
from bot.slack.blocks import header, message, notice
from bot.slack.context import Bot
from bot.slack.posting import Place
from graphs.essay.state import Submission
from storage import clock
from storage.documents import from_text
from storage.errors import NeedsPerson, RubricateError

_HELLO = "This is `rubricate doctor --live`. A review of the example essay will follow in this thread."
_WHOSE_DM = "Give your own member id, as in `rubricate doctor --live --user U012AB3CD`."
_IN_SLACK = "Look the code in brackets up at docs.slack.dev/reference/methods, or ask the workspace's administrator."
_A_BETTER_MODEL = "Mend what the checks of the model say above, or use a more capable one."


def examine(settings: Settings, user: str | None) -> Iterator[Finding]:
    """Post, edit, review, upload and open Home for one person, who is by default the only teacher."""
    if not (user := user or (settings.teachers[0] if len(settings.teachers) == 1 else None)):
        yield Finding("live", "failed", "I do not know whose messages to try.", _WHOSE_DM)
        return
    try:
        with connect(settings) as services:
            yield from _steps(Bot(services), user, uuid4().hex)
    except RubricateError as error:
        yield Finding("live", "failed", str(error), "Mend the checks above first.")


def _steps(bot: Bot, user: str, key: str) -> Iterator[Finding]:
    yield _tried("live: post", "Posted in your DM.", partial(bot.poster.post, key, Place(user), notice(_HELLO)))
    if not (posted := bot.poster.find(key)):
        return
    ticked = f"{_HELLO} ✓"
    edit = partial(bot.api.call, "chat.update", channel=posted.channel, ts=posted.ts)
    yield _tried("live: edit", "Edited that message.", partial(edit, text=ticked, blocks=notice(ticked).blocks))
    home = partial(bot.api.call, "views.publish", user_id=user)
    yield _tried("live: Home", "Drew your Home tab.", lambda: home(view=view_for(bot, user)))
    finding, shown = _review(bot)
    yield finding
    thread, letter = posted.thread(user), message(shown.title, header(shown.title), *body(shown))
    yield _tried("live: letter", "Posted the review.", partial(bot.poster.post, f"{key}:letter", thread, letter))
    upload = partial(bot.poster.upload, f"{key}:file", thread, {"example - review.docx": partial(word_file, shown)})
    yield _tried("live: upload", "Uploaded its Word file.", upload)


def _tried(check: str, done: str, step: Callable[[], object]) -> Finding:
    try:
        step()
    except NeedsPerson as error:
        return Finding(check, "failed", f"It failed, because {error.cause}.", error.cure)
    except RubricateError as error:
        return Finding(check, "failed", str(error).partition(". A teacher")[0], _IN_SLACK)
    return Finding(check, "ok", done)


def _review(bot: Bot) -> tuple[Finding, Shown]:
    """Review the example essay, past the cache of replies, and say how that went."""
    essay = from_text((files("bot") / "examples" / "later-start.txt").read_text("utf-8"))
    failures: list[RubricateError] = []
    session = bot.services.session(fresh_since=clock.now())
    session.on_failure = failures.append
    review = review_essay(bot.services, essay, Submission(document_id=""), session)
    shown = Shown(review, essay, "Review of the example essay", standing="It counts for nothing.", for_teacher=True)
    if bot.services.model is None:
        return Finding("live: review", "off", "With no model, the review is proofreading and source checks."), shown
    if failures:
        fix = failures[0].cure if isinstance(failures[0], NeedsPerson) else _A_BETTER_MODEL
        return Finding("live: review", "failed", f"Part of the review is missing: {failures[0]}.", fix), shown
    spent = f"It took {session.calls} calls, {session.tokens:,} tokens and {session.timer.seconds:.0f} s."
    if review.status != "passed":
        return Finding("live: review", "warning", f"It did not pass its checks. {spent}", _A_BETTER_MODEL), shown
    return Finding("live: review", "ok", f"The review passed its checks. {spent}"), shown
