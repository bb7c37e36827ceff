"""The course library: embeddings, and retrieval over the readings."""

from storage.library.library import Library, Track
from storage.library.passages import Passage, Source

__all__ = ["Library", "Passage", "Source", "Track"]
