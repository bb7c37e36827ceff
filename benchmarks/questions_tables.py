"""How often a result in a trial's table is found, with no model: `python -m benchmarks.questions_tables [--tuning]`.

The even rows of the data are for tuning, and the odd ones are held out.
"""

import re
import sys
from collections import Counter
from typing import Any

from benchmarks.data_sets import read
from bot.actions.read_paper import read_paper
from graphs.paper.questions import Inquiry

WITH_ARMS = "What was the {outcome} with {intervention} compared with {comparator}?"
WORDINGS = [WITH_ARMS, "What was the {outcome}?"]


def numbers_in(text: str) -> list[float]:
    return [float(number) for number in re.findall(r"\d*\.\d+|\d+", re.sub(r"(?<=\d),(?=\d{3})", "", text))]


def figures_of(result: dict[str, Any]) -> Counter[float]:
    """Returns both arms' events or means, and nothing if one is not given."""
    for kind in ("events", "mean"):
        arms = [numbers_in(result["figures"].get(f"{arm}_{kind}", "")) for arm in ("intervention", "comparator")]
        if all(arms):
            return Counter(numbers[0] for numbers in arms)
    return Counter()


def main() -> None:
    hits: Counter[tuple[str, str]] = Counter()
    total = 0
    for row in read("trials")["--tuning" not in sys.argv :: 2]:
        inquiry = Inquiry(read_paper("trial.html", row["html"].encode()))
        for result in row["results"]:
            if not result["in_table"] or not (wanted := figures_of(result)):
                continue
            total += 1
            for wording in WORDINGS:
                passages = inquiry.search(wording.format(**result))
                found = [wanted <= Counter(numbers_in(passage.text)) for passage in passages]
                lines = [line for passage in passages for line in passage.text.splitlines()]
                hits[wording, "first"] += found[0]
                hits[wording, "top three"] += any(found)
                hits[wording, "top three, in one row or paragraph"] += any(
                    wanted <= Counter(numbers_in(line)) for line in lines
                )
    for (wording, measure), count in hits.items():
        print(f"{wording} {measure}: {count} of {total} ({count / total:.0%})")


if __name__ == "__main__":
    main()
