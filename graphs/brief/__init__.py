"""Cited briefs: a question answered from the library and the web, through a writer and a red team."""
