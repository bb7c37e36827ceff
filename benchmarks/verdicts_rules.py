"""The fact check with no model, on Climate-FEVER: `python -m benchmarks.verdicts_rules`."""

import random
import re

from benchmarks.retrieval import climate_library, options, rows, share
from benchmarks.verdicts import as_claim
from graphs.clients.model import ModelSession
from graphs.facts import Claim, Research
from graphs.facts.rules import checkable, compare
from storage.documents import from_text

PLANTED = 200
NUMBER = re.compile(r"(?<![\w.,])\d+(?:,\d{3})*(?:\.\d+)?")  # apart from the reader that is being measured


def picked(text: str) -> bool:
    document = from_text(text)
    return bool(checkable(document, document.sentences))


def altered(text: str, dice: random.Random) -> str:
    """With one number changed by more than rounding could explain."""
    number = dice.choice(list(NUMBER.finditer(text)))
    value = float(number[0].replace(",", ""))
    value = value - dice.randint(11, 30) if re.fullmatch(r"(1\d|20)\d\d", number[0]) else value * 3 + 1
    return f"{text[: number.start()]}{value:.0f}{text[number.end() :]}"


def main() -> None:
    arguments, dice = options(__doc__).parse_args(), random.Random(0)
    claims = [claim for claim in rows("claims") if picked(claim["claim"])]
    with_numbers = [p["text"] for p in rows("passages") if NUMBER.search(p["text"])]
    copied = dice.sample([text for text in with_numbers if picked(text)], PLANTED)
    with climate_library(arguments.folder) as (db, library):
        research = Research(ModelSession(None, db, "benchmark"), library)

        def compared(text: str) -> Claim:
            return compare(as_claim(text), research)

        results = [(row, compared(row["claim"])) for row in claims]
        shown = [(row, claim) for row, claim in results if claim.evidence]
        labels = [row["evidence"].get(claim.evidence[0].id) for row, claim in shown]
        print("Claims picked by rule:", share(len(claims), len(rows("claims"))))
        print("Of those, shown a passage:", share(len(shown), len(claims)))
        deciding = sum(label in ("SUPPORTS", "REFUTES") for label in labels)
        print("Of the passages with a label for that claim, deciding:", share(deciding, sum(map(bool, labels))))
        true = [claim for row, claim in results if row["label"] == "SUPPORTS"]
        print("True claims told that a figure differs:", share(sum(claim.differs for claim in true), len(true)))
        print("Copied sentences flagged:", share(sum(compared(text).differs for text in copied), PLANTED))
        caught = sum(compared(altered(text, dice)).differs for text in copied)
        print("The same with one number changed:", share(caught, PLANTED))


if __name__ == "__main__":
    main()
