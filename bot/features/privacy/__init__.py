"""Deleting a student's work when they ask."""
