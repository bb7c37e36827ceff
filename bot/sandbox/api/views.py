"""Modals and the Home tab."""

from bot.sandbox.api.arguments import checked_view
from bot.sandbox.slack_objects import Json, SlackError, View
from bot.sandbox.workspace import Workspace

TRIGGER_SECONDS, DEEPEST_STACK = 3.0, 3


def open_modal(workspace: Workspace, args: Json) -> Json:
    body = checked_view(workspace, args, "modal")
    view = View(_spend_trigger(workspace, args), body)
    workspace.modals[view.user] = [view]
    return {"view": view.as_json()}


def push(workspace: Workspace, args: Json) -> Json:
    body = checked_view(workspace, args, "modal")
    return {"view": stack(workspace, View(_spend_trigger(workspace, args), body)).as_json()}


def stack(workspace: Workspace, view: View) -> View:
    modals = workspace.modals[view.user]
    if not 0 < len(modals) < DEEPEST_STACK:
        raise SlackError("push_limit_reached" if modals else "not_found")
    modals.append(view)
    return view


def update(workspace: Workspace, args: Json) -> Json:
    views = [*(view for modals in workspace.modals.values() for view in modals), *workspace.homes.values()]
    for view in views:
        if view.id == args.get("view_id") or view.body.get("external_id", "") == args.get("external_id"):
            return _replace(view, checked_view(workspace, args, view.body["type"]), args)
    raise SlackError("not_found")


def publish(workspace: Workspace, args: Json) -> Json:
    user, body = args["user_id"], checked_view(workspace, args, "home")
    if user not in workspace.users:
        raise SlackError("invalid_arguments")
    if user in workspace.homes:
        return _replace(workspace.homes[user], body, args)
    workspace.homes[user] = View(user, body)
    return {"view": workspace.homes[user].as_json()}


def _replace(view: View, body: Json, args: Json) -> Json:
    if args.get("hash", view.hash) != view.hash:
        raise SlackError("hash_conflict")
    view.show(body)
    return {"view": view.as_json()}


def _spend_trigger(workspace: Workspace, args: Json) -> str:
    """Use up a trigger id, and return whose action it came from."""
    ticket = workspace.tickets.get(args.get("trigger_id", ""))
    if ticket is None:
        raise SlackError("invalid_trigger_id")
    if ticket.uses:
        raise SlackError("exchanged_trigger_id")
    if ticket.age > TRIGGER_SECONDS:
        raise SlackError("expired_trigger_id")
    ticket.uses += 1
    return ticket.user
