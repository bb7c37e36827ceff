"""The Home tab: a student's progress, and the teacher's desk."""
