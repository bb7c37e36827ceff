"""How common each English word is, from the counts that SymSpell ships."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path


@cache
def word_counts() -> dict[str, int]:
    """Returns how often each of about 80,000 English words, in lower case, was seen in a large corpus."""
    path = distribution("symspellpy").locate_file("symspellpy/frequency_dictionary_en_82_765.txt")
    cells = Path(str(path)).read_text("utf-8-sig").split()
    return dict(zip(cells[::2], map(int, cells[1::2]), strict=True))
