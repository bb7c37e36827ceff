"""The essay review."""
