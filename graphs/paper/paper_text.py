"""A paper made ready to search: its sentences, its abbreviations, and where a name stands in it."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from graphs.paper.abbreviations import defined_in
from graphs.paper.names import Token, fold_token, inside_word, is_coined, key_of, singular, tokens_of
from storage.documents import Document, Sentence, Span
from storage.errors import Refused

LONGEST_SENTENCE = 700  # characters; a longer one is usually a table or a formula
_BREAK = re.compile(r"[,;:()\[\]=]")
_PLAIN_WORD = re.compile(r"[^\W\dA-Z_]{2}[^\dA-Z]*")
_FIGURE = re.compile(r"[\d.±%-]+")
_CREDITS_HEADING = re.compile(
    r"[\d. ]*(?:acknowledge?ments?|funding|author(?:s?['’]s?)? (?:contributions?|details)|competing interests)\W*",
    re.IGNORECASE,
)
_CREDIT = re.compile(r"^Proceedings of|©|Creative Commons|[\w}]@[\w-]+\.[a-z]|^We (?:also )?(?:would like to )?thank")


def require_text(document: Document) -> None:
    """Raises `Refused` for a paper that has no text to read."""
    if not document.body_sentences:
        raise Refused("There is no text in this paper. Send a copy in which the text can be selected.")


class PaperText:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.text = document.text
        self.sentences = document.body_sentences

    @cached_property
    def tokens(self) -> list[list[Token]]:
        return [tokens_of(self.text, sentence.start, sentence.end) for sentence in self.sentences]

    @cached_property
    def prose(self) -> list[Sentence]:
        """Returns the sentences that are about the paper's subject: no tables, formulas, imprint or thanks."""
        quote = self.document.quote
        credits = {s.paragraph + 1 for s in self.sentences if _CREDITS_HEADING.fullmatch(quote(s))}
        return [
            s
            for s in self.sentences
            if self.is_prose(s) and s.paragraph not in credits and not _CREDIT.search(quote(s))
        ]

    @cached_property
    def abbreviations(self) -> dict[str, str]:
        """Returns the long forms by short form. Where one is defined twice, the first stands."""
        found: dict[str, tuple[str, str]] = {}
        for sentence in self.sentences:
            for short, long in defined_in(self.document.quote(sentence)):
                found.setdefault(key_of(short), (short, long))
        return dict(found.values())

    @cached_property
    def _long_keys(self) -> dict[str, str]:
        return {key_of(short): key_of(long) for short, long in self.abbreviations.items()}

    def identity(self, name: str) -> str:
        """Returns a key that is the same for every way in which this paper writes one name."""
        key = key_of(name)
        return self._long_keys.get(key, key)

    def index_at(self, offset: int) -> int:
        return bisect_right(self.sentences, offset, key=lambda sentence: sentence.start) - 1

    def is_prose(self, sentence: Sentence) -> bool:
        text = self.text[sentence.start : min(sentence.end, sentence.start + 2 * LONGEST_SENTENCE)]
        words = text.split()
        plain, figures = (sum(bool(kind.fullmatch(word)) for word in words) for kind in (_PLAIN_WORD, _FIGURE))
        return plain >= len(words) / (6 if len(text) <= LONGEST_SENTENCE else 2) and figures <= max(plain, 2)

    def places(self, names: Iterable[str]) -> dict[str, list[Span]]:
        """Returns where each name stands, found in one pass. Names that are nowhere are left out."""
        by_key = defaultdict(list)
        for name in dict.fromkeys(names):
            by_key[key_of(name)].append(name)
        prefixes = {key[:length] for key in by_key for length in range(1, len(key))}
        found = defaultdict(list)
        for tokens in self.tokens:
            for key, start, end in _runs(tokens, prefixes):
                if key in by_key and not inside_word(self.text, start) and not inside_word(self.text, end):
                    for name in by_key[key]:
                        if _written_as(name, self.text[start:end]):
                            found[name].append(_with_quotation_marks(self.text, start, end))
        return dict(found)


def _runs(tokens: Sequence[Token], prefixes: set[str]) -> Iterator[tuple[str, int, int]]:
    """Yields the key of each run of tokens, for as long as it could still grow into a name."""
    for first, opening in enumerate(tokens):
        stem = ""
        for index in range(first, len(tokens)):
            token = tokens[index]
            if folded := fold_token(token.text):
                yield stem + singular(token.text), opening.start, token.end
                stem += folded
            if stem not in prefixes:
                break


def _with_quotation_marks(text: str, start: int, end: int) -> Span:
    """Returns a name's place with the other half of a pair of marks inside it, as in `“sick quitter” effect`."""
    for opening, closing in ("“”", "‘’", '""', "''"):
        inside = text[start:end]
        if text[start - 1 : start] == opening and re.search(rf"\S{closing}\W", inside):
            start -= 1
        if text[end : end + 1] == closing and re.search(rf"\W{opening}[^{closing}]*$", inside):
            end += 1
    return Span(start=start, end=end)


def _written_as(name: str, text: str) -> bool:
    """Says whether a text with a name's key is that name: `CARE` is not "care", and "image, classification" is two."""
    if (
        " " not in name
        and is_coined(name)
        and name.isalpha()
        and (text.islower() or (text.istitle() and len(name) < 5))
    ):
        return False
    return set(_BREAK.findall(text)) <= set(name)
