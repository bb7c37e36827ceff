"""`rubricate manifest`."""

from typing import Annotated

import typer

from storage.errors import Refused

EVENTS = "/slack/events"


def manifest(
    url: Annotated[str | None, typer.Option(help="For `serve --http`: the https:// address that reaches it.")] = None,
) -> None:
    """Print the manifest to create the Slack app from."""
    import yaml

    from bot.manifest import manifest as shipped
    from bot.manifest import over_http
    from bot.settings import load_settings

    if url is not None and not url.startswith("https://"):
        raise Refused("--url must start with https://, since Slack posts to no other kind of address.")
    prefix = load_settings().command_prefix
    app = over_http(url.rstrip("/").removesuffix(EVENTS) + EVENTS, prefix) if url else shipped(prefix)
    print(yaml.safe_dump(app, sort_keys=False, width=120), end="")
