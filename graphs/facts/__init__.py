"""The fact checker."""
