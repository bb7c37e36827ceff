"""The tagger's relationships: the fitted model's, made more exact by the wording between the two names."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from graphs.paper.ground import locate, outermost
from graphs.paper.names import Token
from graphs.paper.origins import origins
from graphs.paper.paper_text import LONGEST_SENTENCE, PaperText
from graphs.paper.proposal import ProposedEntity, ProposedLink
from graphs.paper.tagger.features import Named
from graphs.paper.tagger.fitted import KINDS, guess_links, opened
from storage.text.negation import NEGATION

LEAST_BELIEF = 0.3  # however far retries loosen the threshold: under this, most links are wrong
_LABELS = {
    "Used-For": "used for",
    "Part-Of": "part of",
    "Compare-With": "compared with",
    "Evaluated-With": "evaluated on",
    "Trained-With": "trained on",
    "Benchmark-For": "benchmark for",
    "SubClass-Of": "kind of",
    "SubTask-Of": "kind of",
}
# The fitted model would give these to any method near any dataset, so the sentence must say as much.
_NEEDS = {
    "Evaluated-With": re.compile(r"(?i)\bon\b|evaluat|test|result|perform|achiev|experiment|accura|benchmark"),
    "Trained-With": re.compile(r"(?i)train|tun(?:e|ing)|learn|optimi"),
}
_ASIDE = re.compile(r"\([^()]*\)|\[[^\]]*\]|[()]")
# Between the two names. Denials anywhere else in the sentence are found when the proposal is grounded.
_DENIAL = re.compile(rf"{NEGATION.pattern}|\b(?:without|fails?|failed|unlike|instead)\b")
_HELPERS = r"(?:,? (?:which|that))?(?: (?:is|are|was|were|has|have|been|can|be|also|then|\w+ly|model|method)\b)* "
_WORDINGS = {
    kind: re.compile(rf"{_HELPERS}(?:{verbs})(?: (?:an?|the))?(?: (?!(?:by|with|in|as|after|when) )[\w-]+)? ")
    for kind, verbs in {
        "uses": r"uses?|employs?|utili[sz]es?|relies on|buil[dt]s? (?:on|upon)|based on",
        "used for": r"used (?:for|to \w+)|applied (?:to|in|for)",
        "compared with": r"compared (?:with|to|against)|versus|outperform(?:s|ed)?(?: by)?|surpass(?:es|ed)?(?: by)?"
        r"|improve[sd]? (?:on|upon|over)|beats?|beaten by|\w* ?better than",
        "evaluated on": r"(?:evaluated|tested) on",
        "trained on": r"(?:pre-?)?trained on|fine-tuned on",
        "measured by": r"(?:measured|assessed|scored|quantified) (?:by|with|using)",
        "part of": r"(?:a )?(?:part|component) of",
    }.items()
}
_SCORING = re.compile(r"\b(?:achiev|obtain|reach|attain|yield|scor|report|measur|evaluat|improv|gets?\b|has\b)")

Link = tuple[Named, str, Named]


def propose_links(entities: Sequence[ProposedEntity], paper: PaperText, threshold: float) -> list[ProposedLink]:
    """Returns what is used for, part of or compared with what. It draws no effects, which rules cannot read."""
    links, whose = [], origins(paper)
    with opened("links") as model:
        for index, named in _names_by_sentence(entities, paper).items():
            sentence, tokens = paper.sentences[index], paper.tokens[index]
            if len(named) < 2 or sentence.end - sentence.start > LONGEST_SENTENCE or not paper.is_prose(sentence):
                continue
            names = sorted(named)
            found = [*_by_wording(paper.text, tokens, names), *_scores(paper.text, tokens, names)]
            found += _fitted(model, paper.text, tokens, names, max(threshold, LEAST_BELIEF))
            joined: set[frozenset[str]] = set()
            for source, kind, target in found:
                ends = frozenset((named[source], named[target]))
                if len(ends) == 2 and ends not in joined:
                    joined.add(ends)
                    links.append(
                        ProposedLink(
                            sentence=sentence.number,
                            source=named[source],
                            type=kind,
                            target=named[target],
                            origin=whose.get(sentence.number, "unknown"),
                        )
                    )
    return links


def _names_by_sentence(entities: Sequence[ProposedEntity], paper: PaperText) -> dict[int, dict[Named, str]]:
    proposed = {paper.identity(entity.name): entity for entity in entities}
    found: defaultdict[int, dict[Named, str]] = defaultdict(dict)
    for key, spans in outermost(locate((entity.name for entity in entities), paper)).items():
        for span in spans:
            index = paper.index_at(span.start)
            first, stop = (bisect_left(paper.tokens[index], at, key=lambda t: t.start) for at in (span.start, span.end))
            found[index][Named(first, stop, proposed[key].type)] = proposed[key].name
    return dict(sorted(found.items()))


def _between(text: str, tokens: Sequence[Token], one: Named, other: Named) -> str:
    left, right = sorted((one, other))
    return re.sub(r"\s+", " ", _ASIDE.sub("", text[tokens[left.stop - 1].end : tokens[right.first].start]))


def _by_wording(text: str, tokens: Sequence[Token], names: Sequence[Named]) -> Iterator[Link]:
    for left, right in pairwise(names):
        between = _between(text, tokens, left, right)
        for kind, wording in _WORDINGS.items():
            if wording.fullmatch(between) and not _DENIAL.search(between):
                yield left, kind, right


def _scores(text: str, tokens: Sequence[Token], names: Sequence[Named]) -> Iterator[Link]:
    """Yields "measured by" links for a sentence with a result, from the first method or task before a metric."""
    for metric in (name for name in names if name.type == "Metric"):
        subject = next((name for name in names if name.type in ("Method", "Task") and name < metric), None)
        if subject and _SCORING.search(_between(text, tokens, subject, metric)):
            yield subject, "measured by", metric


def _fitted(model: Any, text: str, tokens: Sequence[Token], names: Sequence[Named], bar: float) -> Iterator[Link]:
    for source, target, label, belief in guess_links(model, tokens, [name for name in names if name.type in KINDS]):
        denied = label != "Compare-With" and _DENIAL.search(_between(text, tokens, source, target))
        unsaid = label in _NEEDS and not _NEEDS[label].search(text, tokens[0].start, tokens[-1].end)
        if belief >= bar and label in _LABELS and not denied and not unsaid:
            yield source, _LABELS[label], target
