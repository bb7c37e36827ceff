"""A small real Bolt app, to try the sandbox with."""

from contextlib import contextmanager

import httpx
import pytest
from slack_bolt import App
from slack_bolt.adapter.socket_mode import SocketModeHandler
from slack_sdk import WebClient

from bot.sandbox import Sandbox
from tests.bot.sandbox.kit import FORM, actions, button, modal, section, select
from tests.support.people import Workspace


@pytest.fixture
def sandbox():
    with Sandbox() as sandbox:
        yield sandbox


@pytest.fixture
def client(sandbox):
    return WebClient(sandbox.bot_token, base_url=sandbox.api_url, retry_handlers=[])


@pytest.fixture
def heard():
    """The body of each request that reached the app."""
    return []


@pytest.fixture
def app(sandbox, client, heard):
    app = App(client=client, signing_secret=sandbox.signing_secret)

    @app.use
    def listen(body, next):
        heard.append(body)
        next()

    @app.event("message")
    def echo(event, client):
        where = {"channel": event["channel"], "thread_ts": event.get("thread_ts", event["ts"])}
        for file in event.get("files", []):
            got = httpx.get(file["url_private_download"], headers={"Authorization": f"Bearer {client.token}"})
            client.files_upload_v2(filename=f"copy-{file['name']}", file=got.content, **where)
        if event.get("text"):
            buttons = actions(button("Finish"), button("Whisper"), button("Open"), select("pick", "Red", "Blue"))
            client.chat_postMessage(text="Heard", blocks=[section(f"Heard: {event['text'][:200]}"), buttons], **where)

    @app.event("app_mention")
    def ignore():
        pass

    @app.event("app_home_opened")
    def home(event, client):
        blocks = [section(f"Welcome, <@{event['user']}>"), actions(button("Open"))]
        client.views_publish(user_id=event["user"], view={"type": "home", "blocks": blocks})

    @app.command("/echo")
    def command(ack, command):
        ack(f"You said {command['text']}")

    @app.command("/form")
    @app.action("open")
    def open_form(ack, body, client):
        client.views_open(trigger_id=body["trigger_id"], view=FORM)
        ack()

    @app.action("finish")
    def finish(ack, body, client):
        client.chat_update(channel=body["channel"]["id"], ts=body["message"]["ts"], text="*Finished*")
        ack()

    @app.action("whisper")
    @app.action("pick")
    def whisper(ack, action, respond):
        ack()
        respond(f"Psst: {action.get('selected_option', action)['value']}", replace_original=False)

    @app.view("form")
    def submitted(ack, view):
        match view["state"]["values"]["title"]["title"]["value"]:
            case "bad":
                ack(response_action="errors", errors={"title": "Choose a better title."})
            case "update" | "push" as action:
                ack(response_action=action, view=modal("Next", section("Nearly there")))
            case _:
                ack()

    return app


@pytest.fixture
def connect(sandbox, app):
    @contextmanager
    def connect():
        handler = SocketModeHandler(app, sandbox.app_token, ping_interval=1)
        count = len(sandbox.delivery.sockets) + 1
        handler.connect()
        sandbox.wait_connected(count)
        try:
            yield
        finally:
            handler.client.auto_reconnect_enabled = False
            sandbox.drop_sockets()
            handler.close()

    return connect


@pytest.fixture
def workspace(sandbox, connect):
    with connect():
        yield Workspace(sandbox)
