"""The tokens, the scopes and the teachers."""

from collections.abc import Iterator

from bot import manifest
from bot.doctor.finding import Finding
from bot.settings import Settings
from bot.slack.api import Api, web_client
from bot.slack.failures import NOT_A_MEMBER, SlackRefused, TokenRefused
from storage.downloads import BadCertificate, Unreachable

PATIENCE = 10  # seconds behind a rate limit
BOT_TOKEN = (
    "At https://api.slack.com/apps, open the app, then OAuth & Permissions. Install it, and copy the Bot User OAuth "
    "Token (xoxb-...) to SLACK_BOT_TOKEN. No app yet? Create one from what `rubricate manifest` prints."
)
APP_TOKEN = (
    "Under Basic Information, generate an App-Level Token with the scope connections:write, and copy it (xapp-...) "
    "to SLACK_APP_TOKEN. For `serve --http`, set SLACK_SIGNING_SECRET instead."
)
TEACHERS = (
    "In Slack, open each teacher's profile, then the three dots, then Copy member ID. Put the ids (U...) in "
    "RUBRICATE_TEACHERS, with commas between."
)
CHANNEL = (
    "Make a private channel for the teachers, type /invite @Rubricate there, and put its id (C..., at the foot of "
    "the channel's details) in RUBRICATE_TEACHERS_CHANNEL."
)


def examine(settings: Settings) -> Iterator[Finding]:
    api = Api(web_client(settings))
    try:
        yield (token := _bot_token(api))
        yield _connection(api, settings)
        if token.status == "ok":
            yield _scopes(api)
        if token.status == "ok" or not settings.teachers:
            yield _teachers(api, settings.teachers)
        if token.status == "ok":
            yield _teachers_channel(api, settings)
    except BadCertificate as error:
        yield Finding("Slack", "failed", "Its certificate is not trusted.", error.cure)
    except Unreachable as error:
        yield Finding("Slack", "failed", str(error), "Check the network, and SLACK_API_URL if it is set.")


def _bot_token(api: Api) -> Finding:
    if not api.client.token:
        return Finding("bot token", "failed", "SLACK_BOT_TOKEN is not set.", BOT_TOKEN)
    try:
        me = api.call("auth.test", PATIENCE)
    except SlackRefused as error:
        fix = error.cure if isinstance(error, TokenRefused) and error.code != "invalid_auth" else BOT_TOKEN
        return Finding("bot token", "failed", f"Slack refused SLACK_BOT_TOKEN ({error.code}).", fix)
    if not me.get("bot_id"):
        return Finding("bot token", "failed", "SLACK_BOT_TOKEN is a person's token, not the bot's.", BOT_TOKEN)
    return Finding("bot token", "ok", f"Signed in to {me['team']} as @{me['user']}.")


def _connection(api: Api, settings: Settings) -> Finding:
    if not settings.slack_app_token:
        if settings.slack_signing_secret:
            detail = "Not set, so use `serve --http`. The signing secret is proved only by Slack's first request."
            return Finding("app token", "off", detail)
        return Finding("app token", "failed", "SLACK_APP_TOKEN is not set.", APP_TOKEN)
    try:
        # Only asks for an address. Connecting to it would take a share of a running bot's events.
        api.call("apps.connections.open", PATIENCE, app_token=settings.slack_app_token.get_secret_value())
    except SlackRefused as error:
        return Finding("app token", "failed", f"Slack refused SLACK_APP_TOKEN ({error.code}).", APP_TOKEN)
    return Finding("app token", "ok", "Slack accepts it for Socket Mode.")


def _scopes(api: Api) -> Finding:
    granted, needed = api.granted_scopes(), manifest.scopes()
    fix = "Paste what `rubricate manifest` prints under App Manifest, then reinstall the app to the workspace."
    if missing := sorted(needed - granted):
        return Finding("scopes", "failed", f"The app lacks {', '.join(missing)}.", fix)
    if spare := sorted(granted - needed):
        fix = "To drop them, remove the app from the workspace, and install it again from the manifest."
        return Finding("scopes", "warning", f"The app has scopes that it never uses: {', '.join(spare)}.", fix)
    return Finding("scopes", "ok", f"The app has the manifest's {len(needed)} scopes.")


def _teachers(api: Api, teachers: tuple[str, ...]) -> Finding:
    if not teachers:
        detail = "RUBRICATE_TEACHERS is not set, so nobody can set assignments or decide cases."
        return Finding("teachers", "failed", detail, TEACHERS)
    names, faults = [], []
    for teacher in teachers:
        try:
            user = api.call("users.info", PATIENCE, user=teacher)["user"]
        except SlackRefused as error:
            if error.code == "missing_scope":
                return _needs_scopes("teachers")
            faults.append(f"{teacher} is not the id of anyone in the workspace.")
            continue
        if user.get("is_bot") or user.get("deleted"):
            faults.append(f"{teacher} is {'a bot' if user.get('is_bot') else 'deactivated'}.")
        names.append(user.get("real_name") or user["name"])
    if faults:
        return Finding("teachers", "failed", " ".join(faults), TEACHERS)
    return Finding("teachers", "ok", f"{', '.join(names)}.")


def _teachers_channel(api: Api, settings: Settings) -> Finding:
    check, wanted = "teachers' channel", settings.teachers_channel
    if not wanted:
        return Finding(check, "off", "Not set, so cases go to each teacher by DM.")
    try:
        channel = api.call("conversations.info", PATIENCE, channel=wanted)["channel"]
        members = set(api.pages("conversations.members", "members", channel=wanted))
    except SlackRefused as error:
        if error.code not in NOT_A_MEMBER:
            return _needs_scopes(check)
        return Finding(check, "failed", f"The bot can see no channel with the id {wanted}.", CHANNEL)
    name = f"#{channel.get('name', wanted)}"
    if not channel.get("is_private"):
        return Finding(check, "failed", f"{name} is not private, so students could read the cases.", CHANNEL)
    if channel.get("is_archived"):
        return Finding(
            check, "failed", f"The bot cannot post in {name}: it is archived.", f"Unarchive it. Or: {CHANNEL}"
        )
    if not channel.get("is_member"):
        return Finding(check, "failed", f"The bot cannot post in {name}.", CHANNEL)
    if others := sorted(members - {*settings.teachers, api.call("auth.test", PATIENCE)["user_id"]}):
        detail = f"Members of {name} who are not teachers can read every case: {', '.join(others)}."
        return Finding(check, "warning", detail, "Remove them, unless they are assistants or other apps.")
    if absent := sorted(set(settings.teachers) - members):
        detail = f"Teachers who are not in {name} will not see the cases: {', '.join(absent)}."
        return Finding(check, "warning", detail, "Invite them to the channel.")
    return Finding(check, "ok", f"{name} is private, and holds just the teachers and the bot.")


def _needs_scopes(check: str) -> Finding:
    return Finding(check, "warning", "Slack would not let the bot look.", "Mend the scopes first.")
