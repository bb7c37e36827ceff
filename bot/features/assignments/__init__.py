"""Setting, announcing and closing an assignment, and exporting grades."""
