"""Asking the model which names, from different parts of a paper, mean one thing."""

from pydantic import BaseModel

from graphs.clients.model import ModelSession
from graphs.paper.asking import PACKAGE
from graphs.paper.result import KnowledgeGraph
from graphs.prompts import prompt, tagged

MOST_NAMES = 300  # the most central ones


class SameThings(BaseModel):
    groups: list[list[int]]


def synonyms(session: ModelSession, graph: KnowledgeGraph, title: str) -> list[list[str]]:
    """Returns groups of ids that are one thing, each with its most central first. Raises `ModelError`."""
    entities = graph.central()[:MOST_NAMES]
    lines = (f"[{number}] {entity.name} ({entity.type})" for number, entity in enumerate(entities, 1))
    reply = session.ask(SameThings, prompt(PACKAGE, "same"), tagged("names", "\n".join([title, *lines]).strip()))
    return [[entities[n - 1].id for n in sorted(set(group)) if 1 <= n <= len(entities)] for group in reply.groups]
