"""How the rubrics in SEFORA's assignment sheets are read: `python -m benchmarks.rubrics`.

The model in the settings is used, if there is one. The right readings are model-labelled.
"""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from benchmarks.data_sets import SHEETS
from bot.cli.console import open_services
from graphs.clients.model import ModelSession
from graphs.rubrics import Rubric, read_rubrics
from storage.errors import Refused

Shape = list[tuple[float, ...]]  # for each criterion in order, its levels' points from the top


def _worth(*points: float) -> Shape:
    return [(top,) for top in points]


_FIVE_STEPS: Shape = [(2, 1.5, 1, 0.5, 0)] * 5
# Each sheet's right readings. One that has none has no rubric.
RIGHT: dict[str, list[list[Shape]]] = {
    **{f"b1-c1-{c}-e1": [[_worth(15, 30, 20, 20, 10, 5)]] for c in ("c1", "c2")},
    **{f"b1-c1-{c}-e2": [[_worth(10, 20, 10, 20, 20, 10, 10)]] for c in ("c1", "c2")},
    **{f"b1-c1-{c}-e3": [[_worth(20, 20, 15, 15, 15, 15)]] for c in ("c1", "c2")},
    **{f"b1-c2-c1-{e}-final": [[_FIVE_STEPS]] for e in ("e1", "e2")},
    "b1-c2-c1-e1-outline": [[[(5, 4, 3, 2, 0)]]],
    "b1-c2-c1-e1-storytelling": [[_worth(3, 2, 3)]],
    "b1-c2-c1-e1": [[_worth(3, 3, 3, 3, 3, 5, 2, 5, 3)], [_worth(5, 5, 3, 3, 3, 3, 3, 3, 2)]],
    "b1-c2-c1-e2": [[_worth(2, 2, 2, 2, 2, 6, 4)], [_worth(2, 2, 2, 2, 2), _worth(6, 4)]],
    "b1-c2-c1-e3-final": [[[(3, 2, 1, 0)] * 5]],
    "b1-c2-c1-e3": [[_worth(5, 2, 15, 5, 3)], [_worth(15, 5, 5, 3, 2)]],
    **{name: [] for name in ("b1-c3-c1-e1", "b1-c3-c1-e2", "b1-c3-c1", "b1-c4-c1-e1", "b1-c4-c1-e2")},
}


def _shape(rubric: Rubric) -> Shape:
    return [tuple(level.points for level in criterion.levels) for criterion in rubric.criteria]


def is_right(sheet: str, rubrics: list[Rubric]) -> bool:
    weighed = all(c.weight == c.max for rubric in rubrics for c in rubric.criteria)
    return weighed and list(map(_shape, rubrics)) in RIGHT[sheet]


def outcome(sheet: str, session: ModelSession) -> tuple[str, str]:
    """Returns how the sheet was read, and the criteria's names or the refusal, to be checked by eye."""
    path = SHEETS / f"{sheet}.txt"
    try:
        rubrics = read_rubrics(path.name, path.read_bytes(), session)
    except Refused as refusal:
        said = str(refusal).partition(" Send a table")[0]
        return "said to have none" if said.startswith("No rubric") and not RIGHT[sheet] else "refused", said
    names = "; ".join(c.name for rubric in rubrics for c in rubric.criteria)
    return "right" if is_right(sheet, rubrics) else "misread", names


def main() -> None:
    with open_services() as services, ThreadPoolExecutor(len(RIGHT)) as pool:
        outcomes = list(pool.map(lambda sheet: outcome(sheet, services.session()), RIGHT))
    for sheet, (verdict, detail) in zip(RIGHT, outcomes, strict=True):
        print(f"{sheet:26}{verdict:19}{detail}")
    print(dict(Counter(verdict for verdict, _ in outcomes)))


if __name__ == "__main__":
    main()
