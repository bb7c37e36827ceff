"""A review in its thread, and questions about it."""
