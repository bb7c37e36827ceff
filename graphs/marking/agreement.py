"""The teacher's agreement with the bot, in plain words."""

import numpy as np

from graphs.marking.evidence import FEWEST
from graphs.marking.scorer import Array
from graphs.rubrics import Criterion, Rubric

VERDICTS = ((0.8, "strong"), (0.6, "good"), (0.4, "moderate"), (0.2, "weak"), (-np.inf, "no better than chance"))


def describe(
    rubric: Rubric, marks: dict[str, Array], misses: dict[str, Array], enough: int, out_of: float | None
) -> str:
    """Says how near the bot came to the teacher, and what it still needs.

    `marks` and held-out `misses` have a row for each example, with NaN where there is none.
    """
    if not marks:
        return "Only you can mark this rubric’s criteria, so there is nothing to compare."
    counts = {name: int((~np.isnan(found)).sum()) for name, found in marks.items()}
    covered = _covered(rubric, misses)
    waiting = [name for name in marks if name not in {criterion.name for criterion in covered}]
    lines = []
    if totals := _totals(covered, marks, misses):
        scale = out_of / rubric.max if out_of else 1
        top = scale * sum(criterion.weight for criterion in covered)
        lines.append(_compare(scale * totals[0], scale * totals[1], total_called(rubric, covered), top))
    if unproven := [name for name in waiting if counts[name] >= enough]:
        lines.append(
            f"What I can measure does not beat guessing your average for {_listed(unproven)}, so I do not mark from it."
        )
    if few := [name for name in waiting if counts[name] < enough]:
        have = min(counts[name] for name in few)
        about = "" if len(few) == len(marks) else f" for {_listed(few)}"
        more, how = (FEWEST - have, "mark blind or import") if have < FEWEST else (enough - have, "import")
        lines.append(
            f"I have {have or 'none'} of your marks{about} so far. With {more} {'more ' * bool(have)}that you "
            f"{how}, I can say how well we agree."
        )
    return " ".join(lines) or f"Mark every criterion of {FEWEST} essays, and I can say how well we agree."


def total_called(rubric: Rubric, covered: list[Criterion]) -> str:
    """Returns what a teacher is told that the sum of these criteria is."""
    return "total" if len(covered) == len(rubric.criteria) else "total for the criteria that I can mark"


def loses_to_guessing(rubric: Rubric, marks: dict[str, Array], misses: dict[str, Array]) -> bool:
    """Says whether always guessing the teacher's average total would have been nearer, as `describe` tells them."""
    totals = _totals(_covered(rubric, misses), marks, misses)
    return totals is not None and bool(np.abs(totals[1]).mean() > _guessing(totals[0]) + 1e-6)


def _covered(rubric: Rubric, misses: dict[str, Array]) -> list[Criterion]:
    return [c for c in rubric.criteria if c.name in misses and (~np.isnan(misses[c.name])).sum() >= FEWEST]


def _totals(covered: list[Criterion], marks: dict[str, Array], misses: dict[str, Array]) -> tuple[Array, Array] | None:
    """Returns the teacher's totals on these criteria and how far each was missed, if enough essays have them all."""
    if not covered:
        return None
    worth = np.array([criterion.weight / criterion.max for criterion in covered])
    given, missed = (np.array([rows[criterion.name] for criterion in covered]) for rows in (marks, misses))
    complete = ~np.isnan(missed).any(axis=0)
    return (worth @ given[:, complete], worth @ missed[:, complete]) if complete.sum() >= FEWEST else None


def _guessing(given: Array) -> float:
    """Returns how far a total is, on average, from the mean of the others."""
    return float(np.abs(given - given.mean()).mean() * len(given) / (len(given) - 1))


def _compare(given: Array, missed: Array, what: str, out_of: float) -> str:
    ours = given + missed
    kappa = 1 - np.mean(missed**2) / (given.var() + ours.var() + missed.mean() ** 2 + 1e-9)
    verdict = next(words for least, words in VERDICTS if kappa >= least)
    return (
        f"I marked {len(given)} of your essays, each without seeing your mark for it. "
        f"After learning from your other marks, my {what} was on average {np.abs(missed).mean():.1f} from yours, "
        f"out of {out_of:g}; always guessing your average would be {_guessing(given):.1f} away. "
        f"Our agreement is {verdict}: {kappa:.2f}, where 0 is chance and 1 is perfect."
    )


def _listed(names: list[str]) -> str:
    return ", ".join(f"“{name}”" for name in names)


def not_counted(seen: int, approved: int) -> str:
    """Says which of the teacher's marks the agreement leaves out, or nothing if there are none."""
    counts = {"approved unchanged": approved, "marked after seeing my marks": seen}
    parts = [f"{count} that you {how}" for how, count in counts.items() if count]
    return f"Not counted: {', and '.join(parts)}." if parts else ""
