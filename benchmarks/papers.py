"""A paper graph's names and links against SciER's labels: `python -m benchmarks.papers`.

It uses the configured model, if any.
"""

import argparse
import re
from collections import Counter
from collections.abc import Sequence
from itertools import product
from pathlib import Path

from benchmarks.papers_scier import DEV, TRAIN, Labelled, papers
from benchmarks.scratch import scratch_services
from bot.actions.map_paper import map_paper
from bot.settings import load_settings
from graphs.paper.result import Paper
from graphs.paper.tagger import fitted
from graphs.paper.vocabulary import NAMED_WITH
from storage.documents import from_text

KINDS = ("Method", "Task", "Dataset")  # those that SciER labels


def plain(name: str) -> str:
    """Only case, spaces and marks are forgiven. A plural is another name."""
    return re.sub(r"[\W_]", "", name.lower())


def count_names(paper: Paper, labelled: Sequence[Labelled]) -> Counter[str]:
    gold = {(plain(name), kind) for sentence in labelled for name, kind in sentence.entities if kind in KINDS}
    found = {(plain(name), e.type) for e in paper.entities if e.type in KINDS for name in e.names}
    return Counter(found=len(found), right=len(found & gold), gold=len(gold))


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
    precision, recall = counts["right"] / max(counts["found"], 1), counts["right"] / max(counts["gold"], 1)
    return (
        f"F1 {2 * precision * recall / (precision + recall or 1):.3f} (precision {precision:.3f}, recall {recall:.3f})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", type=Path, help="use the weights, and the papers left out, of fit_tagger --tuning")
    parser.add_argument("--limit", type=int, help="only the first papers")
    options = parser.parse_args()
    fitted.WEIGHTS = options.tuning or fitted.WEIGHTS
    labelled = (papers(TRAIN)[::5] if options.tuning else papers(DEV))[: options.limit]
    with scratch_services(load_settings()) as services:
        print(f"{len(labelled)} papers, model: {services.settings.model if services.model else 'none'}")
        results = [map_paper(services, from_text(" ".join(s.text for s in paper)), "") for paper in labelled]
    both = list(zip(results, labelled, strict=True))
    print(f"typed names: {f1(sum((count_names(*pair) for pair in both), Counter()))}")
    print("named with:", dict(sum((count_named_together(*pair) for pair in both), Counter())))


if __name__ == "__main__":
    main()
