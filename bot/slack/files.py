"""Downloading the files that people send."""

import re
from typing import Any

from bot.slack.api import Api
from bot.slack.failures import ScopeMissing, SlackRefused
from storage.documents import ESSAY, Limits
from storage.documents.limits import MB
from storage.downloads import Denied, download, same_site
from storage.errors import NeedsPerson, Refused

TIMEOUTS = 4  # a download may take this many times as long as a call
KEPT = ("id", "name", "filetype", "size", "mode", "is_external", "url_private", "url_private_download")
EXPORT = "Export it as Word or PDF (in Google Docs: File, Download), and send that file."
NO_SCOPE = (
    "Slack sent a sign-in page in place of {name}. The app is missing the files:read scope: "
    "ask a teacher to add it and reinstall the app."
)
LINK = re.compile(r"https://[\w.-]+\.slack\.com/files/\w+/(F\w+)|/files/[UW]\w+/(F\w+)")
# Where Slack sends some downloads on to, by addresses that are signed and so need no token.
_FILE_HOSTS = ("https://slack-files.com", "https://slack-edge.com", "https://slack-files-gov.com")


def essentials(file: dict[str, Any]) -> dict[str, Any]:
    """What is worth storing of Slack's description of a file."""
    return {key: file[key] for key in KEPT if file.get(key) is not None}


def name_of(file: dict[str, Any]) -> str:
    name = file.get("name") or "file"
    return f"{name}.txt" if file.get("mode") == "snippet" and "." not in name else name


def linked_file(text: str) -> str | None:
    return next(filter(None, match.groups())) if (match := LINK.search(text)) else None


def describe(api: Api, file_id: str) -> dict[str, Any]:
    try:
        file: dict[str, Any] = api.call("files.info", file=file_id)["file"]
    except NeedsPerson:
        raise
    except SlackRefused:
        raise Refused("I cannot see that file: it was deleted, or is not shared with me. Upload it again.") from None
    return file


def fetch(api: Api, file: dict[str, Any], limits: Limits = ESSAY) -> tuple[str, bytes]:
    """A file's name and bytes. The token goes only to the API's own domain."""
    if "url_private" not in file and "url_private_download" not in file:
        file = describe(api, file["id"])
    name, url = name_of(file), file.get("url_private_download") or file.get("url_private")
    if file.get("is_external") or file.get("mode") == "external":
        raise Refused(f"{name} is a link to a file kept outside Slack, which I cannot open. {EXPORT}")
    if not url:
        raise Refused("That file has been deleted, or is past your workspace's history. Upload it again.")
    limits.check_size(name, file.get("size", 0))
    try:
        data = _download(api, url, limits)
    except Denied:
        _check_access(api, name)
        raise
    if data.lstrip()[:15].lower().startswith((b"<!doctype html", b"<html")) and len(data) != file.get("size"):
        _check_access(api, name)
        if file.get("filetype") != "quip":
            raise Refused(f"Slack sent a sign-in page in place of {name}. Upload it again, or paste its text.")
    return (f"{name}.html" if file.get("filetype") == "quip" else name), data  # quip is a canvas


def _download(api: Api, url: str, limits: Limits) -> bytes:
    own = same_site(api.client.base_url.replace("://www.", "://"))
    sites = (own, *map(same_site, _FILE_HOSTS))
    return download(
        url,
        allowed=lambda address: any(site(address) for site in sites),
        authorized=own,
        headers={"Authorization": f"Bearer {api.client.token}"},
        max_bytes=limits.megabytes * MB,
        seconds=TIMEOUTS * api.client.timeout,
    )


def _check_access(api: Api, name: str) -> None:
    """A download fails alike for a revoked token and for a missing scope. The API tells them apart."""
    if "files:read" not in api.granted_scopes():
        raise Refused(NO_SCOPE.format(name=name)) from ScopeMissing("files:read")
