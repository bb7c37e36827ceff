"""Checking a proposal against the paper. Whatever is not there is dropped."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from graphs.paper.descriptions import defining_sentence, is_supported
from graphs.paper.names import key_of
from graphs.paper.proposal import Extraction, ProposedEntity
from graphs.paper.reading import Reading
from graphs.paper.result import Entity, KnowledgeGraph, Mention, Relationship
from storage.documents import Span

LONGEST_NAME = 100
_TRIMMINGS = re.compile(r"^(?:[Tt]he|an?) (?=\S)|(?<=\S) ?\([^()]*\)$|(?<=\S) ?\[[\d, –-]+\]$")


@dataclass(frozen=True)
class Grounded:
    graph: KnowledgeGraph
    absent_names: list[str]
    absent_links: int

    @property
    def dropped(self) -> int:
        return len(self.absent_names) + self.absent_links

    @property
    def share(self) -> float:
        kept = len(self.graph.entities) + len(self.graph.relationships)
        return kept / (kept + self.dropped) if kept else 0


def ground(proposal: Extraction, reading: Reading) -> Grounded:
    """One entity for each name in the paper, and each relationship whose sentence names both of its ends."""
    proposed: defaultdict[str, list[ProposedEntity]] = defaultdict(list)
    for entity in proposal.entities:
        proposed[reading.identity(tidy(entity.name))].append(entity)
    places = locate((tidy(entity.name) for entity in proposal.entities), reading)
    mentions = outermost(places)
    entities = [_entity(key, proposed[key], mentions[key], reading) for key in proposed if key in places]

    document = reading.document
    named_in = {key: {document.sentence_at(span.start).number for span in spans} for key, spans in places.items()}
    edges: dict[tuple[str, str, str], Relationship] = {}
    absent = set()
    for link in proposal.relationships:
        source, target = reading.identity(tidy(link.source)), reading.identity(tidy(link.target))
        edge = (source, link.type, target)
        if source == target and key_of(link.source) != key_of(link.target):
            continue  # a name and its abbreviation, which become one entity
        if source == target or not all(link.sentence in named_in.get(end, ()) for end in (source, target)):
            absent.add(edge)
        elif edge not in edges:
            sentence = document.sentences[link.sentence - 1]
            edges[edge] = Relationship(
                source=source,
                target=target,
                type=link.type,
                evidence=document.quote(sentence),
                start=sentence.start,
                end=sentence.end,
                page=document.page_at(sentence.start),
            )
    return Grounded(
        KnowledgeGraph(entities=entities, relationships=list(edges.values())),
        absent_names=[group[0].name for key, group in proposed.items() if key not in places],
        absent_links=len(absent - edges.keys()),
    )


def tidy(name: str) -> str:
    """Without an article before it, or an abbreviation or citation after it."""
    return _TRIMMINGS.sub("", " ".join(name.split()))


def locate(names: Iterable[str], reading: Reading) -> dict[str, list[Span]]:
    """Every place where these names stand, in full or abbreviated, by identity."""
    usable = [name for name in names if 1 < len(name) <= LONGEST_NAME and any(map(str.isalpha, name))]
    wanted = set(map(reading.identity, usable))
    partners = [name for pair in reading.abbreviations.items() if reading.identity(pair[0]) in wanted for name in pair]
    places: defaultdict[str, set[Span]] = defaultdict(set)
    for name, spans in reading.places([*usable, *partners]).items():
        places[reading.identity(name)].update(spans)
    return {key: sorted(spans, key=_reading_order) for key, spans in places.items()}


def outermost(places: Mapping[str, list[Span]]) -> dict[str, list[Span]]:
    """`ResNet-50` is no mention of `ResNet`. A name that only ever stands inside longer ones keeps those places."""
    own: defaultdict[str, list[Span]] = defaultdict(list)
    reached = 0
    everywhere = [(span, key) for key, spans in places.items() for span in spans]
    for span, key in sorted(everywhere, key=lambda place: _reading_order(place[0])):
        if span.end > reached:
            own[key].append(span)
            reached = span.end
    return {key: own[key] or spans for key, spans in places.items()}


def _reading_order(span: Span) -> tuple[int, int]:
    return span.start, -span.end


def _entity(key: str, proposals: Sequence[ProposedEntity], spans: Sequence[Span], reading: Reading) -> Entity:
    mentions = [Mention(start=s.start, end=s.end, page=reading.document.page_at(s.start)) for s in spans]
    offered = dict.fromkeys(" ".join(proposal.description.split()) for proposal in proposals)
    description = next((text for text in offered if is_supported(text, mentions, reading)), "")
    return Entity(
        id=key,
        name=" ".join(reading.document.quote(spans[0]).split()),
        type=Counter(proposal.type for proposal in proposals).most_common(1)[0][0],
        description=description or defining_sentence(mentions, reading),
        mentions=mentions,
    )
