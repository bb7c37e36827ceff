"""Reading a teacher's assignment sheet: its title, question, length and rubric."""
