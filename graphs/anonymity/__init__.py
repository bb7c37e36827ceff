"""Keeping from the model who wrote an essay."""
