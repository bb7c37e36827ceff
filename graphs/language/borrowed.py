"""Unknown words that are not meant to be English: borrowed phrases, and species' names."""

import re

from graphs.language.lexicon import RARE, forms, rank
from graphs.language.text import FUNCTION_WORDS
from graphs.language.word_lists import listed

# Few English words end so, and so do few misspellings of them.
FOREIGN_ENDING = re.compile(r"(?:[aiou]|ae|[^o]us|[^s]is|sis|um|unt|ens|eur|aux|ez|oir)$")
_LATIN_ENDING = re.compile(r"(?:[aeiox]|[aeiuy]s|um|[ae]ns|[eo]r|on|ps|ys)$")
# Most borrowed phrases open with a preposition, and what it governs has an ending that shows it.
_GOVERNED = re.compile(r"(?:ab|ad|cum|ex|inter|intra|per|pro|sine|sub) \w{2,}(?:[aeio]|[aeu]m|[aeiou]s)")
_BEFORE = re.compile(r"(?:([^\W\d_]+)['’ -]|\b([A-Z]\.) ?)$")
_AFTER = re.compile(r"[ -]((?:[dl]['’])?[^\W\d_]+)")
_FAMILIAR = 5000  # a rank
_REACH = 30


def is_borrowed(text: str, start: int, end: int) -> bool:
    word, before, after = text[start:end], _BEFORE.search(text, max(start - _REACH, 0), start), _AFTER.match(text, end)
    return bool((before and _go_together(before[1] or before[2], word)) or (after and _go_together(word, after[1])))


def _go_together(first: str, second: str) -> bool:
    both = first.lower(), second.lower().replace("’", "'")
    looks_foreign = any(not word.isascii() or FOREIGN_ENDING.search(word) for word in both)
    is_phrase = looks_foreign and second.islower() and not any(map(_is_english, (first, second)))
    is_latin = _GOVERNED.fullmatch(" ".join(both)) or (
        rank(both[0]) > _FAMILIAR and all(map(FOREIGN_ENDING.search, both))
    )
    return bool(is_phrase or is_latin) or listed("rare", *both) or _is_species(first, second)


def _is_english(word: str) -> bool:
    """Or a familiar name. Particles such as "de" and "ex" are common in English, but are not its words."""
    lower = word.lower()
    return len(word) < 2 or lower in FUNCTION_WORDS or bool(forms(lower)) or (len(word) > 3 and rank(lower) < _FAMILIAR)


def _is_species(genus: str, epithet: str) -> bool:
    if not genus.istitle() or not epithet.islower() or not _LATIN_ENDING.search(epithet):
        return False
    if FOREIGN_ENDING.search(epithet):
        return genus.endswith(".") or (rank(genus.lower()) > _FAMILIAR and not _is_english(epithet))
    is_latin = genus.endswith(".") or (rank(genus.lower()) == RARE and FOREIGN_ENDING.search(genus))
    return bool(is_latin and not _is_english(epithet)) or genus.lower() == epithet
