"""The course library: embeddings, and retrieval over the readings."""
