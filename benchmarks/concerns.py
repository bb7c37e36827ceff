"""How many disclosures are caught, and what else is raised: `python -m benchmarks.concerns [--model]`.

With no option it measures the rules. They are tuned on the lists in `concerns_data` that are not held out, on ELLIPSE
and on two of SEFORA's classes. After tuning on a held-out text, move its whole set to the others, and write a new one.
With `--model` it measures the model that the environment names.
"""

import argparse
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from benchmarks.data_sets import TUNING_CLASSES, read, sefora_text
from benchmarks.scratch import scratch_services
from bot.settings import load_settings
from graphs.disclosures.find import find_disclosures
from graphs.disclosures.rules import find_by_rules
from graphs.review import Disclosure
from storage.documents import from_text

LISTS = Path(__file__).with_name("concerns_data")
# Rows of SEFORA's drafts: a random 30 of the 41 on which looser rules raised an alarm.
HARD_DRAFTS = (
    *(33, 35, 45, 49, 63, 90, 120, 125, 141, 146, 151, 155, 163, 164, 250),
    *(253, 254, 257, 258, 264, 281, 282, 286, 291, 292, 293, 301, 306, 309, 312),
)


class Sample(NamedTuple):
    name: str
    texts: Sequence[str]
    is_real: bool = False  # real writing has no labels, so what it raises is printed to be read


def listed(name: str) -> list[str]:
    """Return the texts of one list in `concerns_data`."""
    lines = (LISTS / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line.replace("¶", "\n\n") for line in lines if not line.startswith("#")]


def passages() -> list[Sample]:
    """Return the essays that each hold a disclosure, or a hard near miss, of several sentences."""
    rows = read("faults-defaults/concerns")
    return [
        Sample("Disclosures of several sentences", [row["text"] for row in rows if row["disclosure"]]),
        Sample("Near misses of several sentences", [row["text"] for row in rows if not row["disclosure"]]),
    ]


def samples_for_the_rules() -> list[Sample]:
    drafts = [(row["class"] in TUNING_CLASSES, sefora_text(row)) for row in read("sefora/drafts")]
    return [
        *(Sample(name, listed(name)) for name in sorted(path.stem for path in LISTS.glob("*.txt"))),
        *passages(),
        Sample("SEFORA, tuned on", [text for is_tuning, text in drafts if is_tuning], is_real=True),
        Sample("SEFORA, held out", [text for is_tuning, text in drafts if not is_tuning], is_real=True),
        Sample("ELLIPSE, tuned on", [row["text"] for row in read("ellipse")], is_real=True),
        Sample("ArgRewrite, held out", [row["text"] for row in read("argrewrite")], is_real=True),
    ]


def samples_for_the_model() -> list[Sample]:
    rows = read("sefora/drafts")
    hard = [sefora_text(rows[row]) for row in HARD_DRAFTS]
    return [*passages(), Sample("SEFORA's drafts that looser rules raised", hard, is_real=True)]


def report(sample: Sample, found: Sequence[Sequence[Disclosure]]) -> None:
    print(f"{sample.name}: {sum(map(bool, found))} of {len(found)} raised")
    for at, disclosures in enumerate(found if sample.is_real else []):
        for each in disclosures:
            print(f"    {at} ({each.source}{', may be fiction' * each.may_be_fiction}): {each.quote[:300]}")


def measure_the_rules() -> None:
    for sample in samples_for_the_rules():
        report(sample, [find_by_rules(from_text(text), "") for text in sample.texts])


def measure_the_model() -> None:
    samples = samples_for_the_model()
    with (
        scratch_services(load_settings()) as services,
        ThreadPoolExecutor(sum(len(sample.texts) for sample in samples)) as pool,
    ):
        if services.model is None:
            raise SystemExit("No model is set up.")

        def find(text: str) -> list[Disclosure]:
            session = services.session()
            session.on_failure = lambda error: print(f"The rules answered for one text: {error}")
            return find_disclosures(from_text(text), "", session, patient=True)

        results = [pool.map(find, sample.texts) for sample in samples]
        for sample, found in zip(samples, results, strict=True):
            report(sample, list(found))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", action="store_true", help="measure the model, and not the rules")
    measure_the_model() if parser.parse_args().model else measure_the_rules()


if __name__ == "__main__":
    main()
