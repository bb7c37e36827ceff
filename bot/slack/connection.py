"""How a transport tells the app whether Slack can reach it."""

from collections.abc import Callable

from slack_bolt import App

IsConnected = Callable[[], bool]


class WatchedApp(App):
    watcher: Callable[[IsConnected], None] | None = None
    outages: Callable[[], list[str]] = list  # the causes of those that need a person


def watch(app: App, is_connected: IsConnected) -> None:
    """Give the app a way to ask whether Slack can reach it. A transport calls this before it takes its first event."""
    if isinstance(app, WatchedApp) and app.watcher:
        app.watcher(is_connected)


def health(app: App) -> str:
    causes = app.outages() if isinstance(app, WatchedApp) else []
    return "".join(f"needs a person: {cause}\n" for cause in causes) or "ok\n"
