"""The whole paper graph against SciER's labels: `python -m benchmarks.papers`. It uses the configured model, if any."""

import argparse
import re
import tempfile
from collections import Counter
from collections.abc import Sequence
from itertools import product
from pathlib import Path

from benchmarks.papers_scier import DEV, TRAIN, Labelled, papers
from bot.actions.map_paper import map_paper
from bot.services import connect
from bot.settings import load_settings
from graphs.paper.result import Attempt, Paper
from graphs.paper.tagger import fitted
from graphs.paper.vocabulary import NAMED_WITH
from storage.documents import from_text

LABELS = {
    "used for": "Used-For",
    "part of": "Part-Of",
    "uses": "Part-Of",  # the other way round
    "compared with": "Compare-With",
    "improves on": "Compare-With",
    "evaluated on": "Evaluated-With",
    "trained on": "Trained-With",
    "benchmark for": "Benchmark-For",
    "kind of": "SubClass-Of",
}


def plain(name: str) -> str:
    """Only case, spaces and marks are forgiven. A plural is another name."""
    return re.sub(r"[\W_]", "", name.lower())


def triple(source: str, label: str, target: str) -> tuple[str, ...]:
    ends = [plain(source), plain(target)]
    return (label.replace("SubTask", "SubClass"), *(sorted(ends) if label == "Compare-With" else ends))


def count_names(paper: Paper, labelled: Sequence[Labelled], kinds: Sequence[str]) -> Counter[str]:
    gold = {(plain(name), kind) for sentence in labelled for name, kind in sentence.entities if kind in kinds}
    found = {(plain(name), e.type) for e in paper.entities if e.type in kinds for name in e.names}
    return Counter(found=len(found), right=len(found & gold), gold=len(gold), recalled=len(found & gold))


def count_relationships(paper: Paper, labelled: Sequence[Labelled]) -> Counter[str]:
    """An edge is right if it is labelled under any names of its ends. Synonyms are aliases here, not edges."""
    gold = {triple(*relation) for s in labelled for relation in s.relations if relation[1] != "Synonym-Of"}
    names = {entity.id: entity.names for entity in paper.entities}
    found = set()
    for edge in paper.relationships:
        source, target = (edge.target, edge.source) if edge.type == "uses" else (edge.source, edge.target)
        if label := LABELS.get(edge.type):
            found.add(frozenset(triple(a, label, b) for a in names[source] for b in names[target]))
    right = sum(not wordings.isdisjoint(gold) for wordings in found)
    return Counter(found=len(found), right=right, gold=len(gold), recalled=len(gold & set().union(*found)))


def count_named_together(paper: Paper, labelled: Sequence[Labelled]) -> Counter[str]:
    """Counts the links that claim no relation, those whose sentence names both ends, and those that SciER relates."""
    gold = {frozenset((plain(source), plain(target))) for s in labelled for source, _, target in s.relations}
    names = {entity.id: [plain(name) for name in entity.names] for entity in paper.entities}
    counts = Counter[str]()
    for edge in (edge for edge in paper.relationships if edge.type == NAMED_WITH):
        ends = names[edge.source], names[edge.target]
        counts["links"] += 1
        counts["both named"] += all(any(name in plain(edge.evidence) for name in end) for end in ends)
        counts["related"] += any(frozenset(pair) in gold for pair in product(*ends))
    return counts


def f1(counts: Counter[str]) -> str:
    precision, recall = counts["right"] / max(counts["found"], 1), counts["recalled"] / max(counts["gold"], 1)
    return (
        f"F1 {2 * precision * recall / (precision + recall or 1):.3f} (precision {precision:.3f}, recall {recall:.3f})"
    )


def retries(results: Sequence[Paper], stage: str) -> str:
    runs = [[closed for closed in paper.rounds if closed.stage == stage] for paper in results]
    retried = [rounds for rounds in runs if len(rounds) > 1]
    helped = sum(max(rounds, key=lambda r: (not r.blocked, r.score)) is not rounds[0] for rounds in retried)
    rescued = sum(rounds[-1].passed for rounds in retried)
    first, later = [r for rounds in runs for r in rounds[:1]], [r for rounds in runs for r in rounds[1:]]
    costs = [
        f"{sum(r.seconds for r in part):.1f} s and {sum(r.tokens for r in part)} tokens" for part in (first, later)
    ]
    return (
        f"{stage}: {len(retried)} of {len(runs)} papers retried, {helped} scored higher, {rescued} then passed; "
        f"first attempts took {costs[0]}, retries {costs[1]}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", type=Path, help="use the weights, and the papers left out, of fit_tagger --tuning")
    parser.add_argument("--limit", type=int, help="only the first papers")
    options = parser.parse_args()
    fitted.WEIGHTS = options.tuning or fitted.WEIGHTS
    labelled = (papers(TRAIN)[::5] if options.tuning else papers(DEV))[: options.limit]
    with tempfile.TemporaryDirectory() as folder:
        settings = load_settings().model_copy(update={"data_dir": Path(folder), "database_url": None})
        with connect(settings) as services:
            print(f"{len(labelled)} papers, model: {settings.model if services.model else 'none'}")
            results = [map_paper(services, from_text(" ".join(s.text for s in paper)), "") for paper in labelled]
    both = list(zip(results, labelled, strict=True))
    three = ["Method", "Task", "Dataset"]
    for title, kinds in [
        ("typed names", three),
        *((f"  {kind}", [kind]) for kind in three),
        ("typed names, every Metric and Concept counted wrong", [*three, "Metric", "Concept"]),
    ]:
        print(f"{title}: {f1(sum((count_names(*pair, kinds) for pair in both), Counter()))}")
    print(f"relationships: {f1(sum((count_relationships(*pair) for pair in both), Counter()))}")
    print("named with:", dict(sum((count_named_together(*pair) for pair in both), Counter())))
    print("status:", dict(Counter(paper.status for paper in results)))
    print("strategy:", dict(Counter(Attempt.of(paper.rounds[0]).strategy for paper in results)))
    print(retries(results, "extraction"), retries(results, "definition"), sep="\n")


if __name__ == "__main__":
    main()
