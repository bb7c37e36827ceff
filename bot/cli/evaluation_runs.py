"""Reviewing a sheet's essays for `rubricate evaluate`, in records that are thrown away."""

import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from statistics import mean
from typing import TypeVar
from unicodedata import normalize

from rich.console import Console
from rich.progress import track

from bot.actions.review_essay import review_unattended
from bot.actions.workflow import side_by_side
from bot.cli.console import warn
from bot.reports.evaluation import Evaluation
from bot.services import Services
from graphs.clients.model import Usage
from graphs.essay.state import Submission
from graphs.marking import Example, Measures
from graphs.marking.evaluation import Stage, Trial, baselines, stages
from graphs.marking.marked_sheet import Marked
from graphs.review import Review
from graphs.rubrics import Rubric
from storage.errors import Refused
from storage.records import Database
from storage.records.files import save_document

_T = TypeVar("_T")

_FEWEST_ESSAYS = 3
_UNSOUND = "It left them out, or they did not pass the review's own checks."


def evaluation_of(
    services: Services, file: str, essays: Sequence[Marked], rubric: Rubric, question: str, out_of: float
) -> Evaluation:
    distinct = list({essay.document.text: essay for essay in essays}.values())
    if len(distinct) < _FEWEST_ESSAYS:
        raise Refused(f"{file} needs at least {_FEWEST_ESSAYS} different essays to tell anything, and 31 to tell all.")
    reviews = _reviewed(services, distinct, rubric, question)
    spelling = {_folded(essay.group): essay.group for essay in reversed(distinct)}
    trials, spent, failures = [], [], Counter[str]()
    for essay, (review, usage) in zip(distinct, reviews, strict=True):
        scores = {mark.name: mark.model_score for mark in review.marks if mark.model_score is not None}
        if services.model and not scores:
            failures[next((n for n in review.notes if "without the language model" in n), _UNSOUND)] += 1
            continue
        measures = Measures.model_validate(review.measures) if review.measures else None
        total = None if essay.total is None else essay.total / out_of
        example = Example(measures=measures, marks=essay.marks, total=total, model_marks=scores, origin="imported")
        trials.append(Trial(example, essay.document.words, spelling[_folded(essay.group)]))
        spent.append(usage)
    failed = f"The model gave no marks for {failures.total()} of {len(distinct)} essays." if failures else ""
    if len(trials) < _FEWEST_ESSAYS:
        raise Refused(f"{failed} {failures.most_common(1)[0][0]}")
    found = stages(rubric, trials, out_of)
    if not found:
        raise Refused(
            "Nothing in this sheet could be marked. With no model, a criterion needs essays in English, and either "
            "a tie to a writing trait or 31 marked essays whose marks follow the writing."
        )
    repeats = len(essays) - len(distinct)
    notes = [
        f"{failed} They are left out of every figure." if failed else "",
        f"Essays that appear twice count once, by their last row: {repeats} left out." if repeats else "",
        *_gaps(rubric, found, len(trials)),
    ]
    return Evaluation(
        file=file,
        model=services.model.config.name if services.model else None,
        essays=len(trials),
        out_of=out_of,
        stages=found,
        baselines=baselines(rubric, trials, out_of),
        seconds_per_essay=round(mean(usage.seconds for usage in spent), 2),
        tokens_per_essay=round(mean(usage.tokens for usage in spent)),
        notes=list(filter(None, notes)),
    )


def _folded(group: str) -> str:
    return normalize("NFKC", group).casefold().rstrip(".")


def _gaps(rubric: Rubric, found: Sequence[Stage], essays: int) -> Iterator[str]:
    """What the figures do not cover."""
    unmarked: dict[str, list[str]] = {}
    for stage in found:
        if names := ", ".join(f"“{c.name}”" for c in rubric.criteria if c.name not in stage.criteria):
            unmarked.setdefault(names, []).append(str(stage.marks))
        if stage.essays < essays:
            yield f"With {stage.marks} of your marks, only {stage.essays} of the essays got a mark."
    for names, counts in unmarked.items():
        yield f"With {' or '.join(counts)} of your marks, {names} got no mark, so the rest are scaled to the total."
    if essays <= 30:
        yield f"{essays} essays give rough figures. Those after 5 marks need 6 essays, and those after 30 need 31."


def _reviewed(
    services: Services, essays: Sequence[Marked], rubric: Rubric, question: str
) -> list[tuple[Review, Usage]]:
    with tempfile.TemporaryDirectory() as folder, closing(Database(f"sqlite:///{folder}/records.sqlite")) as db:
        scratch = replace(services, db=db)

        def review(essay: Marked) -> tuple[Review, Usage]:
            session = scratch.session()
            settings = Submission(
                document_id=save_document(db, session.owner, essay.document), rubric=rubric, question=question
            )
            began = time.monotonic()
            result = review_unattended(scratch, settings, session)
            return result, Usage(seconds=time.monotonic() - began, tokens=session.tokens)

        return list(_with_progress(side_by_side(services, review, essays), len(essays)))


def _with_progress(results: Iterator[_T], count: int) -> Iterator[_T]:
    if sys.stderr.isatty():
        yield from track(results, "Marking", count, console=Console(stderr=True), transient=True)
        return
    for done, result in enumerate(results, 1):
        if done % -(-count // 10) == 0 or done == count:
            warn(f"Marked {done} of {count}.")
        yield result
