"""A student's own data: exporting it and deleting it, at their request or their teacher's."""
