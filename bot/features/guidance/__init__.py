"""A teacher's standing guidance: changing it, learning it from their edits, and rewriting held letters by it."""
