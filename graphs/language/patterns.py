"""Errors that are a pattern of a few words."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from graphs.language.fault import Fault, Topic, in_same_case

# Pieces of pattern. «…» marks the words to flag, and ‹…› a second word that `given` has to accept.
W = r"[a-z]+(?![-'\w])"
START = r"(?:^|(?<=[.!?] )|(?<=[.!?]  ))"
CLAUSE = rf"(?:{START}|(?<=[,;] )|\b(?:because|when|if|but|so|although|think|believe|since|while) )"
PHRASE_END = r"(?=[.,;!?]| (?:is|are|was|were|has|have|in|on|at|of|to|for|with|that|who|because|can|will|would|like)\b)"
ADVERB = r"(?:(?:also|always|never|just|really|only|often|usually|still|sometimes|even) )?"
MODAL = r"(?:can|cannot|can't|could|couldn't|will|won't|would|wouldn't|should|shouldn't|must|might|may)"


@dataclass(frozen=True)
class Rule:
    name: str
    topic: Topic
    pattern: str
    message: str  # may use {fix} and {word}
    fix: Callable[[str], str | None] = str  # from the flagged words in lower case; nothing means that they are fine
    given: Callable[[str], object] = bool

    @cached_property
    def regex(self) -> re.Pattern[str]:
        groups = str.maketrans({"«": "(?P<flag>", "»": ")", "‹": "(?P<given>", "›": ")"})
        return re.compile(self.pattern.translate(groups), re.IGNORECASE | re.MULTILINE)


def pattern_faults(text: str, rules: Iterable[Rule]) -> Iterator[Fault]:
    plain = text.replace("’", "'")
    for rule in rules:
        for match in rule.regex.finditer(plain):
            word, given = match["flag"], match.groupdict().get("given")
            if (fix := rule.fix(word.lower())) and (given is None or rule.given(given.lower())):
                message = rule.message.format(fix=in_same_case(fix, word), word=word)
                yield Fault(*match.span("flag"), rule.topic, message, rule.name)
