"""Entities and relationships with no language model: two small fitted models, and rules."""
