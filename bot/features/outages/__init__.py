"""Failures that only a person can end."""
