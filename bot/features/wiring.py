"""Gathers every feature's listeners and job handlers, so that a feature is changed in its own folder alone.

A module of a feature offers its listeners in a function `register(router)`, and its jobs in a table `HANDLERS`.
"""

from importlib import import_module
from pkgutil import walk_packages

from bot import features
from bot.features.intake.pipeline import behind_the_pipeline
from bot.slack.router import Router

_MODULES = [
    import_module(found.name)
    for found in walk_packages(features.__path__, f"{features.__name__}.")
    if found.name != __name__
]
HANDLERS = behind_the_pipeline(
    {name: handler for module in _MODULES for name, handler in getattr(module, "HANDLERS", {}).items()}
)


def register(router: Router) -> None:
    """Connect every command, button, form and event to its listener."""
    for module in _MODULES:
        if hasattr(module, "register"):
            module.register(router)
