"""Deleting work, on request or by age."""
