"""Getting a disclosure of harm to a person."""
