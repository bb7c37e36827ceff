"""Errors that are a pattern of a few words."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from graphs.language.fault import Fault, Topic, in_same_case

# Pieces of pattern. «…» marks the words to flag, and ‹…› other words that the rule looks at.
WORD = r"(?-i:[a-z]+)(?![-'\w])"  # in small letters, and so no name
SENTENCE_START = r"(?:^|(?<=[.!?] )|(?<=[.!?]  ))"
CLAUSE_START = rf"(?:{SENTENCE_START}|(?<=[,;] )|\b(?:because|when|if|but|so|although|think|believe|while) )"
ADVERB = r"(?:(?:also|always|never|just|really|only|often|usually|still|sometimes|even) )?"
MODAL = r"(?:can|cannot|can't|could|couldn't|will|won't|would|wouldn't|should|shouldn't|must|might|may)"
SUBJECT = r"(?:I|we|you|they|he|she|it)"


@dataclass(frozen=True)
class Rule:
    """A pattern, and what to say where it matches."""

    name: str
    topic: Topic
    pattern: str
    message: str  # may use {word}, {other} and {fix}
    # From the flagged words and the other words, in lower case: their correction, or nothing if they are fine.
    fix: Callable[[str, str], str] = lambda word, other: word

    @cached_property
    def regex(self) -> re.Pattern[str]:
        groups = str.maketrans({"«": "(?P<word>", "»": ")", "‹": "(?P<other>", "›": ")"})
        return re.compile(self.pattern.translate(groups), re.IGNORECASE | re.MULTILINE)


def pattern_faults(text: str, rules: Iterable[Rule]) -> Iterator[Fault]:
    """Yields a fault for each place where one of the rules matches and has a correction."""
    plain = text.replace("’", "'")
    for rule in rules:
        for match in rule.regex.finditer(plain):
            word, other = match["word"], match.groupdict().get("other", "")
            if fix := rule.fix(word.lower(), other.lower()):
                message = rule.message.format(word=word, other=other, fix=in_same_case(fix, word))
                yield Fault(*match.span("word"), rule.topic, message, rule.name)
