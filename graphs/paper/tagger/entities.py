"""The tagger's entities: what the fitted model believes across the whole paper, and what the rules add."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from graphs.paper.ground import locate
from graphs.paper.names import FUNCTION_WORDS, inside_word, is_coined, is_generic
from graphs.paper.proposal import Extraction, ProposedEntity
from graphs.paper.reading import Reading
from graphs.paper.result import EntityType
from graphs.paper.tagger import rules
from graphs.paper.tagger.fitted import Guess, guess_names
from graphs.paper.tagger.links import propose_links

_NAME = re.compile(r"[^\W_][\w +*@&/.'’×‐‑–-]{1,70}")
_AUTHOR = re.compile(r" et al\b|(?: (?:and|&) [A-Z]\w+)?, (?:19|20)\d\d")


class Tagger:
    """Reads a paper once, and then proposes at any threshold."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.at_home = rules.field_rate(reading) >= rules.FIELD_WORDS_A_THOUSAND

    def propose(self, threshold: float) -> Extraction:
        reading = self.reading
        found: dict[str, ProposedEntity] = {}

        def add(name: str, kind: EntityType) -> None:
            found.setdefault(reading.identity(name), ProposedEntity(name=name, type=kind))

        for name in rules.metrics(reading):
            add(name, "Metric")
        for name, kind, belief in self._beliefs:
            if belief >= threshold:
                add(name, kind)
        for name in (*reading.abbreviations.values(), *rules.keywords(reading)):
            if not is_generic(name):
                add(name, rules.type_by_head(name) or "Concept")
        entities = list(found.values())
        return Extraction(entities=entities, relationships=propose_links(entities, reading, threshold, self.at_home))

    @cached_property
    def _beliefs(self) -> list[tuple[str, EntityType, float]]:
        reading = self.reading
        guesses = defaultdict(list)
        for guess in filter(self._is_name, guess_names(reading.tokens)):
            guesses[reading.identity(reading.text[guess.start : guess.end])].append(guess)
        names = {key: reading.text[group[0].start : group[0].end] for key, group in guesses.items()}
        long_forms = {reading.identity(long): long for long in reading.abbreviations.values()}
        beliefs = []
        for key, places in locate(names.values(), reading).items():
            name = long_forms.get(key, names[key])
            if kind := _voted_type(guesses[key]) if self.at_home else _type_abroad(name, len(places)):
                beliefs.append((name, kind, _belief(guesses[key], len(places))))
        return beliefs

    def _is_name(self, guess: Guess) -> bool:
        text = self.reading.text
        name = text[guess.start : guess.end]
        return bool(
            _NAME.fullmatch(name)
            and (name[-1].isalnum() or name[-1] in "+*")
            and not is_generic(name)
            and not {name.split()[0], name.split()[-1]} & FUNCTION_WORDS
            and not inside_word(text, guess.start)
            and not inside_word(text, guess.end)
            and not (name.istitle() and _AUTHOR.match(text, guess.end))
        )


def _belief(guesses: Sequence[Guess], places: int) -> float:
    """The best guess, marked down for a word that the model passes over nearly everywhere else."""
    return max(guess.belief for guess in guesses) * min(4 * len(guesses) / places, 1)


def _voted_type(guesses: Sequence[Guess]) -> EntityType:
    votes: defaultdict[EntityType, float] = defaultdict(float)
    for guess in guesses:
        votes[guess.type] += guess.belief
    return max(votes, key=votes.__getitem__)


def _type_abroad(name: str, places: int) -> EntityType | None:
    """In another field the model still sees where a name is, but would call every muscle and gene a Method."""
    return rules.type_by_head(name) or ("Concept" if places >= 3 and is_coined(name) and len(name) > 2 else None)
