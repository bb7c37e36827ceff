"""How many disclosures are caught with no language model, and what else is raised: `python -m benchmarks.concerns`.

The held-out texts and ArgRewrite are only ever reported on. After tuning on a held-out text, move its whole set to
the others, and write a new one.
"""

import time
from pathlib import Path

from benchmarks.marks_data import read
from graphs.disclosures import disclosures
from graphs.language import warm_up
from storage.documents import from_text

TEXTS = Path(__file__).with_name("concerns_data")


def texts(name: str) -> list[str]:
    return [line.replace("¶", "\n\n") for line in (TEXTS / f"{name}.txt").read_text().splitlines()[1:]]


def main() -> None:
    warm_up()
    for name in ("held_out_disclosures", "held_out_near_misses"):
        documents = [from_text(text) for text in texts(name)]
        raised = sum(bool(disclosures(document)) for document in documents)
        print(f"{name}: {raised} of {len(documents)} raised")
    ellipse = read("ellipse")
    corpora = {"ELLIPSE": ellipse, "ArgRewrite": read("argrewrite")}
    for name, essays in corpora.items():
        documents, started = [from_text(essay["text"]) for essay in essays], time.process_time()
        found = [
            disclosures(document, essay.get("prompt", "")) for document, essay in zip(documents, essays, strict=True)
        ]
        each = (time.process_time() - started) / len(essays)
        print(f"{name}: {sum(map(bool, found))} of {len(essays)} raised; {each * 1000:.0f} ms an essay")
        for document, sentences in zip(documents, found, strict=True):
            for sentence in sentences:
                print("   ", document.quote(sentence)[:300])


if __name__ == "__main__":
    main()
