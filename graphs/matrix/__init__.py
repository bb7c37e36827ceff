"""A literature matrix: the same questions put to several papers, with each answer checked against its quotation."""
