"""A research paper to a knowledge graph that can be checked against its pages."""

from importlib import import_module
from typing import TYPE_CHECKING

from graphs.paper.settings import PaperSettings

if TYPE_CHECKING:
    from graphs.paper.graph import build
    from graphs.paper.outcome import paper_of
    from graphs.paper.recognise import looks_like_paper
    from graphs.paper.result import ENTITY_TYPES, Attempt, Entity, Paper, Quality, Relationship
    from graphs.paper.state import PaperContext

__all__ = [
    "ENTITY_TYPES",
    "Attempt",
    "Entity",
    "Paper",
    "PaperContext",
    "PaperSettings",
    "Quality",
    "Relationship",
    "build",
    "looks_like_paper",
    "paper_of",
]
_HOMES = {"build": "graph", "paper_of": "outcome", "looks_like_paper": "recognise", "PaperContext": "state"}


def __getattr__(name: str) -> object:
    """Import on first use: every command reads the settings, and few need LangGraph."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'result')}"), name)
