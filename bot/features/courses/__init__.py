"""Setting a course up, and archiving it."""
