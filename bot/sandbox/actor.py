"""What a person does in the workspace. The page, the demo and the tests all act through this."""

from collections.abc import Sequence
from typing import Any

from bot.sandbox import forms, typing_in
from bot.sandbox.api import chat, views
from bot.sandbox.api.arguments import checked_view
from bot.sandbox.slack_objects import (
    APP,
    BOT_USER,
    TEAM,
    Channel,
    Json,
    Message,
    SlackError,
    Ticket,
    Upload,
    View,
    controls,
    new_id,
    present,
)
from bot.sandbox.workspace import Workspace
from storage import clock


class Actor:
    """Commands, clicks and forms wait for the app's acknowledgement, and raise `SlackError` if none comes."""

    def __init__(self, workspace: Workspace, user: str) -> None:
        self._workspace, self.user = workspace, workspace.users[user]

    def channel(self, id: str | None) -> Channel:
        """Returns a channel that this person is in; by default their DM with the app."""
        channel = self._workspace.channels.get(id or self.user.dm_channel)
        if channel is None or self.user.id not in channel.members:
            raise SlackError("not_in_channel")
        return channel

    @property
    def modal(self) -> View | None:
        return next(reversed(self._workspace.modals[self.user.id]), None)

    def send(
        self,
        text: str = "",
        files: Sequence[Upload] = (),
        channel: str | None = None,
        thread_ts: str | None = None,
        mention: bool = False,
    ) -> Message:
        """Send a message, or several if the text is long. Returns the first, which has the files and the mention."""
        workspace, where = self._workspace, self.channel(channel).id
        if mention:
            text = f"@{workspace.users[BOT_USER].name} {text}"
        if not text and not files:
            raise SlackError("no_text")
        messages = [
            Message(where, self.user.id, *typing_in.encode(workspace, part), thread_ts=thread_ts)
            for part in typing_in.split(text)
        ]
        messages[0].files = [workspace.add_file(self.user.id, name, data) for name, data in files]
        for message in messages:
            workspace.post(message)
        return messages[0]

    def command(self, command: str, text: str = "", channel: str | None = None) -> Message | None:
        """Run a slash command. Returns the message that the acknowledgement carried, if any."""
        workspace, where = self._workspace, self.channel(channel)
        if command == "/invite":
            return self._invite(text, where)
        if self.user.external or (workspace.commands and command not in workspace.commands):
            raise SlackError("unknown_command")
        workspace.require("commands")
        payload = {
            "command": command,
            "text": typing_in.encode(workspace, text)[0],
            "team_id": TEAM,
            "team_domain": "sandbox",
            "api_app_id": APP,
            "channel_id": where.id,
            "channel_name": where.name,
            "user_id": self.user.id,
            "user_name": self.user.handle,
            "trigger_id": self._ticket(),
            "response_url": self._response_url(where.id),
        }
        answer = workspace.delivery.ask("slash_commands", payload)
        if answer.get("text") or answer.get("blocks"):
            return chat.respond(workspace, Ticket(self.user.id, where.id), answer)
        return None

    def act(
        self, place: Message | View, block_id: str, action_id: str, entry: Any = None, entries: Json | None = None
    ) -> None:
        """Click a button, or set a control to `entry`. `entries` is what the rest of a view holds."""
        wanted = (block_id, action_id)
        element = next((e for b, e in controls(place.blocks) if (b["block_id"], e["action_id"]) == wanted), None)
        if element is None:
            raise SlackError("action_not_found")
        action = {"block_id": block_id, "action_id": action_id, "action_ts": f"{clock.now():.6f}"}
        if element["type"] == "button":
            action |= {key: element[key] for key in ("type", "text", "value", "url", "style") if key in element}
            state = {}
        else:
            state = forms.enter(self._workspace, self.user.id, element, entry)
        if isinstance(place, View):
            values, _ = forms.fill(self._workspace, place, entries or {})
            if state:
                values[block_id][action_id] = state
            source = {"container": {"type": "view", "view_id": place.id}, "view": place.as_json(values)}
        else:
            source = self._clicked(place)
        self._interact("block_actions", actions=[action | state], **source)

    def submit(self, entries: Json) -> dict[str, str]:
        """Submit the open modal, with entries by block id. Returns the errors by block id."""
        workspace, view = self._workspace, self.modal
        if view is None:
            raise SlackError("not_found")
        values, errors = forms.fill(workspace, view, entries)
        if errors:
            return errors
        answer = self._interact("view_submission", view=view.as_json(values), response_urls=[])
        with workspace.lock:
            modals = workspace.modals[self.user.id]
            match answer.get("response_action"):
                case "errors":
                    inputs = {block["block_id"] for block in view.blocks if block["type"] == "input"}
                    if strays := answer["errors"].keys() - inputs:
                        workspace.violations.append(f"invalid_arguments: errors for no input: {sorted(strays)}")
                    return dict(answer["errors"])
                case "update":
                    view.show(checked_view(workspace, answer, "modal"))
                case "push":
                    views.stack(workspace, View(self.user.id, checked_view(workspace, answer, "modal")))
                case "clear":
                    modals.clear()
                case _ if view in modals:
                    modals.remove(view)
        return {}

    def close_modal(self) -> None:
        with self._workspace.lock:
            view = self._workspace.modals[self.user.id].pop() if self.modal else None
        if view and view.body.get("notify_on_close"):
            self._interact("view_closed", view=view.as_json(), is_cleared=False)

    def open_tab(self, tab: str = "home") -> None:
        home = self._workspace.homes.get(self.user.id)
        event = {"type": "app_home_opened", "user": self.user.id, "channel": self.user.dm_channel, "tab": tab}
        view = present(view=tab == "home" and home and home.as_json())
        self._workspace.delivery.send_event(event | view | {"event_ts": self._workspace.next_ts()})

    def _invite(self, name: str, channel: Channel) -> Message:
        """Runs Slack's own /invite."""
        workspace = self._workspace
        guest = workspace.named.get(name.strip(), "")
        if guest not in workspace.users or channel.kind == "im":
            raise SlackError("cant_invite")
        workspace.set_member(channel.id, guest, is_in=True)
        return workspace.post(Message(channel.id, self.user.id, f"Added <@{guest}>.", only_for=self.user.id))

    def _clicked(self, message: Message) -> Json:
        channel = self.channel(message.channel)
        if message.only_for not in (None, self.user.id):
            raise SlackError("message_not_found")
        container = {"type": "message", "message_ts": message.ts, "channel_id": channel.id}
        return {
            "container": container | {"is_ephemeral": bool(message.only_for)} | present(thread_ts=message.thread_ts),
            "channel": {"id": channel.id, "name": channel.name},
            "response_url": self._response_url(channel.id, message),
            "state": {"values": {}},
            # Slack keeps no copy of an ephemeral message, so it cannot send one back.
            **present(message=not message.only_for and message.as_json()),
        }

    def _interact(self, kind: str, **details: Any) -> Json:
        user = {"id": self.user.id, "username": self.user.handle, "name": self.user.handle, "team_id": TEAM}
        payload = {"type": kind, "user": user, "team": {"id": TEAM, "domain": "sandbox"}, "api_app_id": APP, **details}
        return self._workspace.delivery.ask("interactive", payload | {"trigger_id": self._ticket()})

    def _ticket(self, channel: str = "", message: Message | None = None) -> str:
        id = new_id("K")
        self._workspace.tickets[id] = Ticket(self.user.id, channel, message)
        return id

    def _response_url(self, channel: str, message: Message | None = None) -> str:
        return f"{self._workspace.url}respond/{self._ticket(channel, message)}"
