"""Checking a proposal against the paper. Whatever is not there is dropped."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from graphs.paper.abbreviations import defined_in
from graphs.paper.denials import is_denied
from graphs.paper.descriptions import defining_sentence, is_supported, quoted
from graphs.paper.names import is_coined, key_of
from graphs.paper.paper_text import PaperText
from graphs.paper.proposal import Extraction, ProposedEntity, ProposedLink
from graphs.paper.result import Entity, KnowledgeGraph, Mention, Relationship
from storage.documents import Span

LONGEST_NAME = 100
CATEGORY = re.compile(r"(?<=\S) (?:data ?set|corpus|benchmark|model|method|algorithm|task|score|metric)s?$")
_AFTER_A_NAME = re.compile(r"[A-Z][a-z]+ (\w+)")
_TRIMMINGS = re.compile(r"^(?:[Tt]he|an?) (?=\S)|(?<=\S) ?\([^()]*\)$|(?<=\S) ?\[[\d, –-]+\]$")


@dataclass(frozen=True)
class Grounded:
    graph: KnowledgeGraph
    absent_names: list[str]
    absent_links: int
    absent: Sequence[ProposedEntity | ProposedLink] = ()  # as they were proposed

    @property
    def dropped(self) -> int:
        return len(self.absent_names) + self.absent_links

    @property
    def share(self) -> float:
        kept = len(self.graph.entities) + len(self.graph.relationships)
        return kept / (kept + self.dropped) if kept else 0


def ground(proposal: Extraction, paper: PaperText) -> Grounded:
    """Returns what the paper bears out of a proposal.

    That is one entity for each name in the paper, and each relationship whose sentence names both ends and affirms it.
    """
    spellings = {entity.name: _spellings(entity.name) for entity in proposal.entities}
    found = locate((name for names in spellings.values() for name in names), paper)
    homes = {
        paper.identity(tidy(name)): key
        for name, names in spellings.items()
        if (key := next((key for key in map(paper.identity, names) if key in found), None))
    }

    def home(name: str) -> str:
        key = paper.identity(tidy(name))
        return homes.get(key, key)

    proposed: defaultdict[str, list[ProposedEntity]] = defaultdict(list)
    for entity in proposal.entities:
        proposed[home(entity.name)].append(entity)
    places = {key: found[key] for key in proposed if key in found}
    mentions = outermost(places)
    entities = [_entity(key, proposed[key], mentions[key], paper) for key in places]
    homes = {paper.identity(alias): entity.id for entity in entities for alias in entity.aliases} | homes

    document = paper.document
    named_in: defaultdict[tuple[str, int], list[Span]] = defaultdict(list)
    for key, spans in places.items():
        for span in spans:
            named_in[key, document.sentence_at(span.start).number].append(span)
    edges: dict[tuple[str, str, str], Relationship] = {}
    absent = {}
    for link in sorted(proposal.relationships, key=lambda link: link.origin != "own"):  # its own sentence stands
        source, target = home(link.source), home(link.target)
        edge, ends = (source, link.type, target), [named_in[end, link.sentence] for end in (source, target)]
        if source == target and key_of(link.source) != key_of(link.target):
            continue  # a name and its abbreviation, which become one entity
        if source == target or not all(ends):
            absent[edge] = link
            continue
        sentence = document.sentences[link.sentence - 1]
        if edge not in edges and not is_denied(paper.text, sentence, link.type, *ends):
            edges[edge] = Relationship(
                source=source,
                target=target,
                type=link.type,
                evidence=document.quote(sentence),
                start=sentence.start,
                end=sentence.end,
                page=document.page_at(sentence.start),
                origin=link.origin,
            )
    names = [group for key, group in proposed.items() if key not in places]
    links = [link for edge, link in absent.items() if edge not in edges]
    return Grounded(
        KnowledgeGraph(entities=entities, relationships=list(edges.values())),
        absent_names=[group[0].name for group in names],
        absent_links=len(links),
        absent=[*(entity for group in names for entity in group), *links],
    )


def _spellings(name: str) -> list[str]:
    """Returns the ways in which a paper may write a proposed name, the nearest first."""
    return [tidy(name), *forms_of(name)[1:], *cores_of(tidy(name))]


def forms_of(name: str) -> list[str]:
    """Returns the name, or both halves of "Long Form (LF)", which are each other's aliases."""
    return next(([long, short] for short, long in defined_in(name) if len(long + short) + 3 >= len(name)), [name])


def cores_of(name: str) -> list[str]:
    """Returns what is left of a name without a word that adds nothing: F1 for "F1 score", or BM25 for "Okapi BM25".

    `GPT-4` and `BERT large` are other things than their cores.
    """
    bare = CATEGORY.sub("", name)
    after = _AFTER_A_NAME.fullmatch(bare)
    return [bare] * (bare != name) + ([after[1]] if after and is_coined(after[1]) else [])


def tidy(name: str) -> str:
    """Returns a name without an article before it, or an abbreviation or citation after it."""
    return _TRIMMINGS.sub("", " ".join(name.split()))


def locate(names: Iterable[str], paper: PaperText) -> dict[str, list[Span]]:
    """Returns every place where these names stand, in full or abbreviated, by identity."""
    usable = [name for name in names if 1 < len(name) <= LONGEST_NAME and any(map(str.isalpha, name))]
    wanted = set(map(paper.identity, usable))
    partners = [name for pair in paper.abbreviations.items() if paper.identity(pair[0]) in wanted for name in pair]
    places: defaultdict[str, set[Span]] = defaultdict(set)
    for name, spans in paper.places([*usable, *partners]).items():
        places[paper.identity(name)].update(spans)
    return {key: sorted(spans, key=_reading_order) for key, spans in places.items()}


def outermost(places: Mapping[str, list[Span]]) -> dict[str, list[Span]]:
    """Returns each name's places without those inside a longer name: `ResNet-50` is no mention of `ResNet`.

    A name that only ever stands inside longer ones keeps those places.
    """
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


def _entity(key: str, proposals: Sequence[ProposedEntity], spans: Sequence[Span], paper: PaperText) -> Entity:
    mentions = [Mention(start=s.start, end=s.end, page=paper.document.page_at(s.start)) for s in spans]
    offered = dict.fromkeys(" ".join(proposal.description.split()) for proposal in proposals)
    description = next((text for text in offered if is_supported(text, mentions, paper)), "")
    naming = {s.number: s for s in (paper.document.sentence_at(span.start) for span in spans)}
    pointed = (naming[proposal.sentence] for proposal in proposals if proposal.sentence in naming)
    description = description or next((quoted(s, paper) for s in pointed if paper.is_prose(s)), "")
    forms = dict.fromkeys(tidy(form) for proposal in proposals for form in forms_of(proposal.name))
    return Entity(
        id=key,
        name=" ".join(paper.document.quote(spans[0]).split()),
        type=Counter(proposal.type for proposal in proposals).most_common(1)[0][0],
        aliases=[form for form in forms if paper.identity(form) != key],
        description=description or defining_sentence(mentions, paper),
        mentions=mentions,
    )
