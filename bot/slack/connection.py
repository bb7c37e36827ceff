"""How a transport tells the app whether Slack can reach it."""

from collections.abc import Callable

from slack_bolt import App

IsConnected = Callable[[], bool]


class WatchedApp(App):
    watcher: Callable[[IsConnected], None] | None = None


def watch(app: App, is_connected: IsConnected) -> None:
    """A transport calls this before it takes its first event."""
    if isinstance(app, WatchedApp) and app.watcher:
        app.watcher(is_connected)
