"""Taking in what a student sends."""
