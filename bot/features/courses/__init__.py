"""Setting a course up, archiving it and exporting it."""
