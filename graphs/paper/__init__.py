"""A research paper to a knowledge graph that can be checked against its pages."""
