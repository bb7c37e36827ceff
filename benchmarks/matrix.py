"""A matrix of 40 results that trials give in tables, with the configured model: `python -m benchmarks.matrix`.

The search was tuned on the even rows of the data, and the prompt on the odd ones before `FIRST`. These results are from
the odd rows after it. `--show` prints the cells that lack the labelled figures.
"""

import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from benchmarks.data_sets import read
from benchmarks.questions_tables import WITH_ARMS, figures_of, numbers_in
from bot.actions.fill_matrix import Listed, fill_matrix
from bot.actions.read_paper import read_paper
from bot.services import connect
from bot.settings import load_settings
from graphs.matrix.result import NOT_REPORTED, Cell

RESULTS, OF_ONE_TRIAL, FIRST = 40, 6, 25

Trial = tuple[str, dict[str, dict[str, Any]]]  # its HTML, and its results by their questions


def trials() -> list[Trial]:
    """Returns the first results in the data's order, a few from each trial, whose labelled figures it prints."""
    chosen, left = [], RESULTS
    for row in read("trials")[FIRST::2]:
        printed = Counter(numbers_in(read_paper("trial.html", row["html"].encode()).text))
        in_tables = (result for result in row["results"] if result["in_table"] and figures_of(result))
        asked = {WITH_ARMS.format(**result): result for result in in_tables if figures_of(result) <= printed}
        if taken := dict([*asked.items()][: min(OF_ONE_TRIAL, left)]):
            chosen.append((row["html"], taken))
            left -= len(taken)
    return chosen


def main() -> None:
    with connect(load_settings()) as services, ThreadPoolExecutor(RESULTS) as pool:

        def cells_of(trial: Trial) -> list[Cell]:
            paper = Listed("trial.html", lambda: read_paper("trial.html", trial[0].encode()))
            return next(fill_matrix(services, [paper], [*trial[1]])).cells

        chosen = trials()
        rows = list(pool.map(cells_of, chosen))
    counts = Counter({"trials": len(chosen), "with a figure that is not in the quotation": 0})
    for (_, results), cells in zip(chosen, rows, strict=True):
        for cell in cells:
            given, quoted = numbers_in(cell.answer or ""), numbers_in(" ".join(p.text for p in cell.passages))
            counts["cells"] += 1
            counts["with no answer"] += cell.answer is None
            counts[NOT_REPORTED] += cell.answer == NOT_REPORTED
            # Read apart from the product's own check, and by digits alone.
            if unquoted := set(given) - set(quoted):
                counts["with a figure that is not in the quotation"] += 1
                print(f"Not in digits in its quotation: {unquoted} of {cell.answer}\n{cell.passages}\n")
            if result := results.get(cell.question):
                is_right = figures_of(result) <= Counter(given)
                counts.update({"results": 1, "results with both arms' figures in the answer": is_right})
                if "--show" in sys.argv and not is_right:
                    print(f"{cell.question}\n{result['figures']}\n{cell.answer}\n")
    for name, count in counts.items():
        print(f"{name}: {count}")


if __name__ == "__main__":
    main()
