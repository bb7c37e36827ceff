"""The two ways that Slack reaches the app."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from slack_bolt import App, BoltRequest, BoltResponse
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_bolt.adapter.wsgi import SlackRequestHandler
from slack_bolt.adapter.wsgi.http_request import WsgiHttpRequest
from waitress import create_server

from bot.slack.connection import health, watch
from bot.slack.failures import SlackRefused, failures_sorted
from bot.waiting import once_reachable
from storage.errors import Refused

LISTENERS = 16
PING_SECONDS = 2  # a closed socket is opened again at the next ping, and a silent one after five
ONE_READ = 64 * 1024  # at the default of 1 kB, reading falls behind a burst
LARGEST_REQUEST = 4 * 1024 * 1024


@contextmanager
def socket_mode(app: App, app_token: str, wait: bool = False) -> Iterator[None]:
    """Stay connected to Slack over Socket Mode. With `wait`, it connects once Slack answers."""
    handler = SocketModeHandler(
        app, app_token, concurrency=LISTENERS, ping_interval=PING_SECONDS, receive_buffer_size=ONE_READ
    )
    try:
        watch(app, handler.client.is_connected)
        once_reachable(lambda: _connect(handler), wait)
        yield
    finally:
        handler.close()


def _connect(handler: SocketModeHandler) -> None:
    try:
        with failures_sorted("apps.connections.open"):
            handler.connect()
    except SlackRefused as error:
        raise Refused(f"Slack refused SLACK_APP_TOKEN ({error.code}). Run `rubricate doctor`.") from None


class _SignedRequests(SlackRequestHandler):
    def dispatch(self, request: WsgiHttpRequest) -> BoltResponse:
        """Pass a request to Bolt, which parses a body before it checks the signature.

        What it cannot parse is not from Slack.
        """
        try:
            parsed = BoltRequest(body=request.get_body(), query=request.query_string, headers=request.get_headers())
        except Exception:
            return BoltResponse(status=401)
        return self.app.dispatch(parsed)


@contextmanager
def http(app: App, host: str, port: int) -> Iterator[None]:
    """Serve HTTP. Slack posts to /slack/events, and Bolt checks each signature. /health is for a load balancer."""
    slack = _SignedRequests(app)

    def serve(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        if environ["PATH_INFO"] != "/health":
            return slack(environ, start_response)
        # Always 200: a balancer that dropped this process over spent credit would lose the class's essays too.
        start_response("200 OK", [("Content-Type", "text/plain")])
        return [health(app).encode()]

    try:
        server = create_server(
            serve, host=host, port=port, threads=LISTENERS, connection_limit=1000, max_request_body_size=LARGEST_REQUEST
        )
    except OSError as error:
        raise Refused(f"Port {port} could not be opened: {error.strerror}.") from None
    watch(app, lambda: True)  # only Slack can tell whether it reaches this port
    threading.Thread(target=server.run, name="http", daemon=True).start()
    try:
        yield
    finally:
        server.close()
