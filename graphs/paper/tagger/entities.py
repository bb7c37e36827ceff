"""The tagger's entities: what the fitted model believes across the whole paper, and what the rules add."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from graphs.paper.coverage import TermUses
from graphs.paper.ground import locate
from graphs.paper.names import FUNCTION_WORDS, inside_word, is_coined, is_generic
from graphs.paper.paper_text import PaperText
from graphs.paper.proposal import Extraction, ProposedEntity
from graphs.paper.result import EntityType, is_within
from graphs.paper.tagger import rules
from graphs.paper.tagger.field import FIELD_WORD, famous_names, in_the_field
from graphs.paper.tagger.fitted import Guess, guess_names
from graphs.paper.tagger.links import LEAST_BELIEF, propose_links

SURE_AT = 3  # uses of a term of the title, from which it is the paper's subject
_LEAST = 0.05  # however far retries loosen the threshold
_NAME = re.compile(r"[^\W_][\w +*#@&/.'’×‐‑–-]{0,70}[\w+*#]")
_AUTHOR = re.compile(r" et al\b|(?: (?:and|&) [A-Z]\w+)?, (?:19|20)\d\d")
_OWNED = re.compile(r"^(\w+[A-Z]\w*)['’]s\b.*")  # "BERT's encoder" speaks of BERT, but "Cohen's kappa" is a name
_TAIL = re.compile(r"(?<=\w-)(?:[a-z]+|[A-Z]) ")  # what is left of "two-layer" or "50-D"
_NO_ENTITY = re.compile(
    r"\b(?:Universit|Institut|Association\b|Foundation$|Ministry|Council|Department"
    r"|Collaboration for|Conference|Workshop)"
    r"|^(?:Fig|Figure|Table|Section|Appendix|Equation|Eq|Algorithm)\b\W*\w?\d*$"
    r"|\b(?:PDF|XML|HTML|JSON|CSV|URL|DOI|ID|API|IEEE|ACM)s?$"
    r"|^\w+ [Ss]ciences?$|^\w [A-Z]{3}"  # a discipline, or a name with a formula's last letter
    r"|^\w(?: \w)+$|\b([^\W\d]{2,}) (?:\S+ )?\1\b"  # a formula, or a table's heading
)

Belief = tuple[str, EntityType, float]


class Tagger:
    """Reads a paper once, and then proposes at any threshold."""

    def __init__(self, paper: PaperText, terms: TermUses) -> None:
        self.paper, self.terms = paper, terms
        self.in_field = in_the_field(paper)

    def propose(self, threshold: float) -> Extraction:
        found: dict[str, ProposedEntity] = {}
        for name, kind, belief in self._beliefs:
            if belief >= max(threshold, _LEAST):
                found.setdefault(self.paper.identity(name), ProposedEntity(name=name, type=kind))
        entities = list(found.values())
        links = propose_links(entities, self.paper, threshold) if self.in_field else []
        return Extraction(entities=entities, relationships=links)

    def can_loosen(self, threshold: float) -> bool:
        """Says whether a lower threshold could find more."""
        return self.in_field and (threshold > LEAST_BELIEF or any(_LEAST <= b < threshold for *_, b in self._beliefs))

    @cached_property
    def _beliefs(self) -> list[Belief]:
        """Returns every name with its type and belief, from the source that is surest of a type to the least sure."""
        beliefs: list[Belief] = [
            *((name, kind, 1) for name, kind in rules.certain(self.paper)),
            *self._fitted(),
            *((name, kind, 1) for name, kind in rules.likely(self.paper)),
        ]
        beliefs += [
            (term, rules.type_by_head(term) or "Concept", len(uses) / SURE_AT)
            for term, uses in self.terms.items()
            if self.in_field and is_within(term, self.paper.document.title) and not self._is_in(term, beliefs)
        ]
        names = [belief for belief in beliefs if _is_name(belief[0])]
        return names if self.in_field else self._key_terms(names)

    @staticmethod
    def _is_in(term: str, beliefs: Sequence[Belief]) -> bool:
        return any(belief >= 0.5 and is_within(term, name) for name, _, belief in beliefs)

    def _key_terms(self, beliefs: Sequence[Belief]) -> list[Belief]:
        from graphs.paper.tagger.key_terms import key_terms  # its lexicon is slow to load

        kinds = {name: kind for name, kind, belief in reversed(beliefs) if belief >= 0.5}
        coined = [term for term in self.terms if " " not in term]
        terms = key_terms(self.paper, [*kinds, *coined], rules.authors_keywords(self.paper), _is_name)
        return [(term, kinds.get(term) or rules.type_by_head(term) or "Concept", 1) for term in terms]

    def _fitted(self) -> Iterator[Belief]:
        paper, text = self.paper, self.paper.text
        guesses = defaultdict(list)
        for guess in guess_names([paper.tokens[paper.index_at(sentence.start)] for sentence in paper.prose]):
            name = _OWNED.sub(r"\1", text[guess.start : guess.end])
            guess = guess._replace(end=guess.start + len(name))
            cut = inside_word(text, guess.start) or inside_word(text, guess.end) or _TAIL.match(text, guess.start)
            if _is_name(name) and not cut and not (name.istitle() and _AUTHOR.match(text, guess.end)):
                guesses[paper.identity(name)].append(guess)
        names = {key: text[group[0].start : group[0].end] for key, group in guesses.items()}
        names |= {key: long for long in paper.abbreviations.values() if (key := paper.identity(long)) in names}
        for key, places in locate(names.values(), paper).items():
            if self._trusts(key, guesses[key]):
                yield names[key], _voted_type(guesses[key]), _belief(guesses[key], len(places))

    def _trusts(self, key: str, guesses: Sequence[Guess]) -> bool:
        """Says whether to keep the fitted model's guesses at a name.

        In another field it still sees where a name is, but would call every muscle and gene a Method.
        """
        document = self.paper.document
        sentences = (document.quote(document.sentence_at(guess.start)) for guess in guesses)
        famous = key in famous_names() and any(is_coined(document.text[g.start : g.end]) for g in guesses)
        return self.in_field or famous or all(map(FIELD_WORD.search, sentences))


def _is_name(name: str) -> bool:
    return bool(
        _NAME.fullmatch(name)
        and not is_generic(name)
        and not _NO_ENTITY.search(name)
        and not any(
            word.lower() in FUNCTION_WORDS and not word.isupper() for word in (name.split()[0], name.split()[-1])
        )
    )


def _belief(guesses: Sequence[Guess], places: int) -> float:
    """Returns the best guess's belief, marked down for a word that the model passes over nearly everywhere else."""
    return max(guess.belief for guess in guesses) * min(4 * len(guesses) / places, 1)


def _voted_type(guesses: Sequence[Guess]) -> EntityType:
    votes: defaultdict[EntityType, float] = defaultdict(float)
    for guess in guesses:
        votes[guess.type] += guess.belief
    return max(votes, key=votes.__getitem__)
