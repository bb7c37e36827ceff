"""The Web API: each method with the scope that it needs and its rate limit."""

from collections.abc import Callable
from typing import NamedTuple

from bot.sandbox.api import chat, directory, files, views
from bot.sandbox.rates import POSTS, TIER_2, TIER_3, TIER_4, Rate
from bot.sandbox.slack_objects import Json
from bot.sandbox.workspace import Workspace


class Method(NamedTuple):
    """`scope` is None where none is needed, or where it depends on the kind of channel."""

    run: Callable[[Workspace, Json], Json]
    scope: str | None
    rate: Rate | None


METHODS = {
    "auth.test": Method(directory.auth_test, None, None),
    "apps.connections.open": Method(directory.open_connection, None, TIER_3),
    "chat.postMessage": Method(chat.post_message, "chat:write", POSTS),
    "chat.postEphemeral": Method(chat.post_ephemeral, "chat:write", TIER_4),
    "chat.update": Method(chat.update, "chat:write", TIER_3),
    "chat.getPermalink": Method(chat.get_permalink, None, None),
    "conversations.open": Method(directory.open_dm, "im:write", TIER_3),
    "conversations.info": Method(directory.channel_info, None, TIER_3),
    "conversations.members": Method(directory.members, None, TIER_4),
    "conversations.history": Method(directory.history, None, TIER_3),
    "conversations.replies": Method(directory.replies, None, TIER_3),
    "users.conversations": Method(directory.list_conversations, None, TIER_3),
    "users.info": Method(directory.user_info, "users:read", TIER_4),
    "users.list": Method(directory.list_users, "users:read", TIER_2),
    "views.open": Method(views.open_modal, None, TIER_4),
    "views.push": Method(views.push, None, TIER_4),
    "views.update": Method(views.update, None, TIER_4),
    "views.publish": Method(views.publish, None, TIER_4),
    "files.info": Method(files.info, "files:read", TIER_4),
    "files.getUploadURLExternal": Method(files.start_upload, "files:write", TIER_4),
    "files.completeUploadExternal": Method(files.complete_upload, "files:write", TIER_4),
}
