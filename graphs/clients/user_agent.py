"""How Rubricate names itself to the public services that it calls."""

from importlib.metadata import version


def user_agent(about: str | None) -> dict[str, str]:
    """Return the header, with how to reach the operator or what the requests are for, if that is given."""
    name = f"Rubricate/{version('rubricate')}"
    return {"User-Agent": f"{name} ({about})" if about else name}
