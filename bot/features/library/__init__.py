"""The course's readings, and briefs."""
