"""A research paper to a knowledge graph that can be checked against its pages."""

from graphs.paper.result import ENTITY_TYPES, Attempt, Entity, Paper, Quality, Relationship
from graphs.paper.settings import PaperSettings

__all__ = ["ENTITY_TYPES", "Attempt", "Entity", "Paper", "PaperSettings", "Quality", "Relationship"]
