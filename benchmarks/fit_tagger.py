"""Fit the paper tagger's two models on SciER's training papers: `python -m benchmarks.fit_tagger`."""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import pycrfsuite

from benchmarks.papers_scier import TRAIN, Labelled, papers
from graphs.paper.names import Token, is_coined, key_of, tokens_of
from graphs.paper.tagger.features import Named, habits, pairs, token_features
from graphs.paper.tagger.fitted import WEIGHTS

FITTING = {"max_iterations": 100, "feature.minfreq": 2}  # with the L1 penalty, this keeps the weights small


def locate(tokens: Sequence[Token], sentence: Labelled) -> list[Named]:
    """SciER gives names without offsets, so each is found again, the longest first."""
    words, taken, found = [token.text for token in tokens], set(), []
    for name, kind in sorted(dict.fromkeys(sentence.entities), key=lambda entity: -len(entity[0])):
        wanted = [token.text for token in tokens_of(name)]
        for first in range(len(words)):
            place = range(first, first + len(wanted))
            if words[first : place.stop] == wanted and taken.isdisjoint(place):
                taken.update(place)
                found.append(Named(first, place.stop, kind))
    return sorted(found)


def tags(length: int, names: Sequence[Named]) -> list[str]:
    labels = ["O"] * length
    for first, stop, kind in names:
        inner = [f"I-{kind}"] * (stop - first - 2)
        labels[first:stop] = [f"B-{kind}", *inner, f"L-{kind}"] if stop - first > 1 else [f"U-{kind}"]
    return labels


def relation(tokens: Sequence[Token], left: Named, right: Named, sentence: Labelled) -> str:
    """The label of a pair: `>` when the first name is the source, and `<` when the second is."""
    ends = tuple(key_of(sentence.text[tokens[n.first].start : tokens[n.stop - 1].end]) for n in (left, right))
    for source, kind, target in sentence.relations:
        if ends == (key_of(source), key_of(target)):
            return f">{kind}"
        if ends == (key_of(target), key_of(source)):
            return f"<{kind}"
    return "O"


def famous(training: Sequence[Sequence[Labelled]]) -> str:
    coined = [
        {key_of(n) for s in paper for n, _ in s.entities if is_coined(n) and len(n) > 3 and " " not in n}
        for paper in training
    ]
    counts = Counter(key for keys in coined for key in keys)
    return "".join(f"{key}\n" for key in sorted(counts) if counts[key] >= 3)


def fit(training: Sequence[Sequence[Labelled]], folder: Path) -> None:
    names = pycrfsuite.Trainer("lbfgs", {**FITTING, "c1": 0.15, "c2": 0.15}, verbose=False)
    # A sequence of one item makes a CRF a logistic regression.
    links = pycrfsuite.Trainer("lbfgs", {**FITTING, "c1": 0.7, "c2": 1.0}, verbose=False)
    for paper in training:
        tokenised = [tokens_of(sentence.text) for sentence in paper]
        paper_habits = habits(tokenised)
        for sentence, tokens in zip(paper, tokenised, strict=True):
            found = locate(tokens, sentence)
            names.append(list(token_features(tokens, paper_habits)), tags(len(tokens), found))
            for left, right, features in pairs(tokens, found):
                links.append([features], [relation(tokens, left, right, sentence)])
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "famous.txt").write_text(famous(training), "utf-8")
    names.train(str(folder / "names.crfsuite"))
    links.train(str(folder / "links.crfsuite"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", type=Path, help="leave out every fifth paper, and write the weights here")
    tuning = parser.parse_args().tuning
    fit([paper for index, paper in enumerate(papers(TRAIN)) if not tuning or index % 5], tuning or WEIGHTS)
