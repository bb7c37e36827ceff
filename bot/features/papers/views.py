"""A paper's knowledge graph."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.features.papers.ids import PaperAction, PaperForm
from bot.reports.graph_files import main_entities, with_pages
from bot.slack import inputs
from bot.slack.blocks import Block, Message, actions, button, context, header, message, section, sections
from bot.slack.ids import SharedAction
from bot.slack.markup import Markup, bold, count, lines, md, quoted, short
from graphs.gate import Round
from graphs.paper.result import Attempt, Entity, EntityType, Paper
from storage.documents import PAPER

MAIN: dict[EntityType, str] = {"Method": "Methods", "Dataset": "Datasets", "Task": "Tasks", "Metric": "Metrics"}
MOST_FOUND = 10
_LATEST = 3  # attempts that are shown, besides the best


class Hit(NamedTuple):
    title: str
    said: Sequence[tuple[str, int | None]]  # sentences, with their pages
    entity: Entity | None = None


def papers_form() -> Block:
    hint = f"Up to ten, of at most {PAPER.pages} pages each. Each gets a thread, and several get a matrix."
    return inputs.form(
        PaperForm.PAPERS, "Map papers", "Extract", inputs.field("papers", "Papers", inputs.files(), hint, required=True)
    )


def paper_message(paper: Paper, run_id: str, *, below_bar: bool) -> Message:
    size = f"{count(len(paper.entities), 'entity', 'entities')} and {count(len(paper.relationships), 'relationship')}"
    if cited := sum(edge.origin == "cited" for edge in paper.relationships):
        size += f" ({cited} of them cited work)"
    found = {heading: [] for heading in MAIN.values()} if not paper.entities else main_entities(paper, 5)
    main = [
        md("{}: {}", bold(heading), "; ".join(short(with_pages(entity), 110) for entity in entities) or "none found")
        for heading, entities in found.items()
    ]
    size, name = (
        (count(len(paper.key_terms), "key term"), "Key terms") if paper.key_terms else (size, "Knowledge graph")
    )
    return message(
        f"{name}: {paper.title}",
        header(paper.title or name),
        section(md("{}{} from {}.", md("*Below the bar.* ") if below_bar else "", size, count(paper.pages, "page"))),
        *sections(main),
        context(lines("My check of my own extraction:", *_attempts(paper.rounds))),
        context(lines(*paper.notes)),
        actions(
            button("Explore", PaperAction.PAPER_EXPLORER, run_id) if paper.entities else None,
            button("GraphML and CSV", PaperAction.PAPER_FILES, run_id),
            button("Add to the library", PaperAction.PAPER_TO_LIBRARY, run_id),
            button("Try again", SharedAction.RERUN, run_id) if paper.can_retry and not below_bar else None,
        ),
    )


def found(name: str, hits: Sequence[Hit]) -> Message:
    title = md(
        "{} mention “{}”:" if len(hits) != 1 else "{} mentions “{}”:", count(len(hits), "paper"), short(name, 80)
    )
    rows = [
        section(
            lines(
                md(
                    "{}{}",
                    bold(paper, 120),
                    f": {short(with_pages(entity), 120)}, {entity.type.lower()}" if entity else "",
                ),
                *(quoted(short(text, 300) + (f" (p. {page})" if page else ""), 320) for text, page in said),
            )
        )
        for paper, said, entity in hits[:MOST_FOUND]
    ]
    nothing = md("None of your papers, and nothing in the library, mentions “{}”.", short(name, 80))
    return message(title if hits else nothing, section(title if hits else nothing), *rows)


def _attempts(rounds: Sequence[Round]) -> list[object]:
    """The best extraction and the latest attempts. The rest are counted, since all share one block."""
    best = max((r for r in rounds if r.stage == "extraction"), key=lambda r: r.merit, default=None)
    shown = [closed for closed in rounds if closed is best or closed in rounds[-_LATEST:]]
    hidden = len(rounds) - len(shown)
    rest = (
        [f"Not shown: {count(hidden, 'other attempt')}. Attempt {best.number} is the best."] if hidden and best else []
    )
    return [*map(_attempt, shown), *rest]


def _attempt(closed: Round) -> Markup:
    attempt = Attempt.of(closed)
    quality, outcome = attempt.quality, "passed" if closed.passed else "did not pass"
    bar = f" (bar {closed.bar:.2f}), {outcome}" if closed.bar else " (no bar)"
    head = f"Attempt {closed.number}, {closed.stage}: {closed.score:.2f}{bar}"
    scores = (
        f"entity count {quality.entity_count:.2f}, specificity {quality.entity_specificity:.2f}, "
        f"types {quality.type_distribution:.2f}, relationships {quality.relationship_ratio:.2f}, "
        f"descriptions {quality.description_completeness:.2f}, grounding {quality.grounding:.2f}, "
        f"coverage {quality.coverage:.2f}, support {quality.support:.2f}; {attempt.dropped + attempt.refuted} dropped"
    )
    hints = not closed.passed and attempt.hints and f"Hints: {short(' '.join(attempt.hints), 220)}"
    return lines(md("*{}*", head), closed.stage == "extraction" and scores, hints)
