"""Which parts of a paper each hint is about. The others are asked as before, so the cache answers for them."""

from collections import Counter
from collections.abc import Mapping, Sequence

from graphs.paper.asking import retry_notes
from graphs.paper.ground import tidy
from graphs.paper.hints import hint_subjects
from graphs.paper.proposal import Extraction, ProposedEntity, ProposedLink
from graphs.paper.result import KnowledgeGraph
from graphs.paper.state import Analysis, PaperState
from storage.documents import Sentence


def notes_for(state: PaperState, parts: int, attempt: int, hints: Sequence[str]) -> list[str]:
    """Returns what to add to each part's prompt. A teacher's guidance is about them all."""
    guidance = [state["guidance"]] if state.get("guidance") else []
    hinted = state.get("hinted", [])
    if guidance or len(hinted) != parts or not any(hinted):
        return [retry_notes(attempt, [*guidance, *hints])] * parts
    return [retry_notes(attempt, own) if own else last for own, last in zip(hinted, state["asked"], strict=True)]


def hints_by_part(
    hints: Mapping[str, str],
    graph: KnowledgeGraph,
    analysis: Analysis,
    parts: Sequence[Sequence[Sentence]],
    replies: Sequence[Extraction | None],
    faults: Mapping[str, Sequence[ProposedEntity | ProposedLink]],
) -> list[list[str]]:
    """Returns the hints for each part of the paper.

    A fault goes to the parts that made it, a gap to the part that says most of it, and the rest to all.
    """
    part_of = {sentence.number: index for index, part in enumerate(parts) for sentence in part}
    subjects = hint_subjects(graph, analysis.missed(graph))
    vague = set(map(analysis.identity, subjects["entity_specificity"]))
    answered = [(index, reply) for index, reply in enumerate(replies) if reply]

    def about(kind: str) -> set[int]:
        if kind in faults:
            return {i for i, r in answered if any(item in faults[kind] for item in (*r.entities, *r.relationships))}
        if kind == "entity_specificity":
            return {i for i, r in answered if any(analysis.identity(tidy(e.name)) in vague for e in r.entities)}
        return {
            Counter(part_of[analysis.document.sentence_at(span.start).number] for span in spans).most_common(1)[0][0]
            for spans in analysis.places(subjects.get(kind, [])).values()
        }

    concerned = {kind: about(kind) or range(len(parts)) for kind in hints}
    return [[hints[kind] for kind in hints if index in concerned[kind]] for index in range(len(parts))]
