"""Learning a teacher's guidance, and their voice, from the edits that they made to reviews."""
