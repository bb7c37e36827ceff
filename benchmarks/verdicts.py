"""The configured model's verdicts on Climate-FEVER's claims: `python -m benchmarks.verdicts --claims 200`.

Claims go in batches, as in a review, through retrieval, grading, verification and the second check. The web is not
searched.
"""

import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from benchmarks.retrieval import climate_library, options, rows, share
from benchmarks.scratch import scratch_services
from bot.settings import load_settings
from graphs.clients.model import ModelSession
from graphs.facts import Claim, Research, citation_faults
from graphs.facts.nodes import BATCH
from graphs.facts.verdicts import check_each

LABELS = {"SUPPORTS": "supported", "REFUTES": "refuted", "DISPUTED": "disputed", "NOT_ENOUGH_INFO": "unverified"}


def as_claim(text: str) -> Claim:
    return Claim(start=0, end=len(text), claim=text, sentence=1, verdict="unverified")


def report(results: list[tuple[str, Claim]]) -> None:
    counts = Counter((label, claim.verdict) for label, claim in results)
    print(f"{'label, verdict':16}" + "".join(f"{verdict:>12}" for verdict in LABELS.values()))
    for label in LABELS.values():
        print(f"{label:16}" + "".join(f"{counts[label, verdict]:12}" for verdict in LABELS.values()))
    labels, verdicts = Counter(label for label, _ in results), Counter(claim.verdict for _, claim in results)
    print("Right:", share(sum(counts[label, label] for label in labels), len(results)))
    print("Always the commonest label:", share(max(labels.values()), len(results)))
    for verdict in ("refuted", "supported"):
        print(f"Precision of {verdict}:", share(counts[verdict, verdict], verdicts[verdict]))
        print(f"Recall of {verdict}:", share(counts[verdict, verdict], labels[verdict]))
    print("Failed:", dict(Counter(claim.failure for _, claim in results if claim.failure)) or "none")


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--claims", type=int, default=100, help="how many, from a seeded shuffle")
    parser.add_argument("--minutes", type=float, default=float("inf"), help="start no claim after this long")
    arguments = parser.parse_args()
    claims, settings = rows("claims"), load_settings()
    random.Random(0).shuffle(claims)
    with scratch_services(settings) as services, climate_library(arguments.folder) as (_, library):
        if services.model is None:
            raise SystemExit("Set OPENAI_API_KEY, or OPENAI_BASE_URL and RUBRICATE_MODEL.")
        session = ModelSession(services.model, services.db, "benchmark", max_seconds=float("inf"), max_tokens=10**12)
        research, deadline = Research(session, library), time.monotonic() + 60 * arguments.minutes

        def judged(batch: list[dict[str, Any]]) -> list[tuple[str, Claim]]:
            if time.monotonic() > deadline:
                return []
            checked = check_each([as_claim(row["claim"]) for row in batch], research)
            return [(LABELS[row["label"]], claim) for row, claim in zip(batch, checked, strict=True)]

        sample = claims[: arguments.claims]
        batches = [sample[first : first + BATCH] for first in range(0, len(sample), BATCH)]
        with ThreadPoolExecutor(settings.model_concurrency) as pool:
            results = [result for batch in pool.map(judged, batches) for result in batch]
        print(f"{settings.model}: {session.calls} calls and {session.tokens:,} tokens for {len(results)} claims")
        report(results)
        print("Faulty citations:", sum(bool(citation_faults(claim, research)) for _, claim in results))


if __name__ == "__main__":
    main()
