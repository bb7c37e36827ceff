"""A teacher's decisions and marks."""
