"""Words, stems, stop words, negation and sentences: one definition of each, for every other package."""
