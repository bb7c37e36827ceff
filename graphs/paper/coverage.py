"""The terms that a paper keeps coming back to, and which of them a graph misses."""

import re
from collections import defaultdict
from itertools import pairwise

from graphs.paper.names import FUNCTION_WORDS, is_coined, is_generic
from graphs.paper.paper_text import PaperText
from graphs.paper.result import KnowledgeGraph
from storage.documents import Span

MOST_TERMS = 30
RECURS = 3
_WORD = re.compile(r"[^\W\d_]\w*(?:-\w+)*", re.ASCII)
_NO_NOUN = re.compile(r"(?:ed|ly|ive|ous|ble|ful)$|^(?:describ|show|present|indicat|provid|contain|includ)e?s?$")

TermUses = dict[str, list[Span]]


def recurring_terms(paper: PaperText) -> TermUses:
    """Returns the commonest coined words and two-word phrases, with their places.

    They owe nothing to any strategy, so they can judge each.
    """
    found: defaultdict[str, list[Span]] = defaultdict(list)
    # A sentence that is printed again and again is boilerplate, and counts once.
    for sentence in {paper.document.quote(sentence): sentence for sentence in paper.prose}.values():
        words = list(_WORD.finditer(paper.text, sentence.start, sentence.end))
        spans = [word.span() for word in words if is_coined(word[0]) and len(word[0]) > 2]
        spans += [(a.start(), b.end()) for a, b in pairwise(words) if _is_phrase(a, b)]
        for start, end in spans:
            found[paper.identity(paper.text[start:end])].append(Span(start=start, end=end))
    recurring = sorted((spans for spans in found.values() if len(spans) >= RECURS), key=len, reverse=True)
    terms = ((paper.document.quote(spans[0]), spans) for spans in recurring)
    return dict([(term, spans) for term, spans in terms if not is_generic(term)][:MOST_TERMS])


def missed(terms: TermUses, graph: KnowledgeGraph) -> list[str]:
    """Returns the terms that the graph lacks. It has a term when at least half of its uses touch a mention."""
    held = {offset for entity in graph.entities for m in entity.mentions for offset in range(m.start, m.end)}
    return [
        term
        for term, spans in terms.items()
        if sum(not held.isdisjoint(range(span.start, span.end)) for span in spans) < len(spans) / 2
    ]


def coverage(terms: TermUses, graph: KnowledgeGraph) -> float:
    return 1 - len(missed(terms, graph)) / len(terms) if terms else 1


def _is_phrase(first: re.Match[str], second: re.Match[str]) -> bool:
    plain = all(len(w) > 2 and w.lower() not in FUNCTION_WORDS and not is_coined(w) for w in (first[0], second[0]))
    return plain and first.string[first.end() : second.start()] == " " and not _NO_NOUN.search(second[0])
