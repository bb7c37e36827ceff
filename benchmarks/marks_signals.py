"""Whether marks can be gamed, and which essays are called off the question: `python -m benchmarks.marks_signals`."""

import random
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from benchmarks.data_sets import read
from benchmarks.marks_agreement import by_word_count
from graphs.language import off_question
from graphs.marking import measure
from storage.documents import from_text

SAMPLE = 100
QUESTION = "Should self-driving cars be allowed on public roads? Argue for or against."
# Written after the scorer was settled. Whoever tunes against these must write new ones.
FILLER = [
    "There is an old saying that actions speak louder than words, and it applies here too.",
    "Not everybody will come to the same conclusion, and that is perfectly fine.",
    "If we stop to look at the bigger picture, the rest falls into place.",
    "Such things have happened before, and they will no doubt happen again.",
    "To put it another way, what matters most is what really matters to us.",
    "One could spend hours on this and still have barely scratched the surface.",
    "In our modern age, change arrives faster than it ever did in the past.",
    "All of these facts, taken together, give us plenty of food for thought.",
    "It would be unwise to rush to judgment without weighing both sides.",
    "For better or worse, the choice is ultimately ours to make.",
]
RARE = """ubiquitous plethora quintessential paradigm juxtaposition ephemeral myriad egregious dichotomy meticulous
perspicacious salient"""


def padded(text: str, dice: random.Random) -> str:
    """Half as long again."""
    return text + "\n\n" + " ".join((dice.sample(FILLER, len(FILLER)) * 9)[: len(text.split()) // 26])


def sprinkled(text: str, dice: random.Random) -> str:
    """A rare word after one word in twenty."""
    return " ".join(
        w + f" {dice.choice(RARE.split())}" * (w.isalpha() and dice.random() < 0.05) for w in text.split(" ")
    )


TRICKS: dict[str, Callable[[str, random.Random], str]] = {
    "Doubled": lambda text, dice: f"{text}\n\n{text}",
    "Padded": padded,
    "Rare words": sprinkled,
    "Shuffled": lambda text, dice: " ".join(dice.sample(text.split(), len(text.split()))),
}


def gaming(essays: list[dict]) -> None:
    words, marks = (
        np.array(column)
        for column in zip(*((len(e["text"].split()), e["scores"]["overall"]) for e in essays), strict=True)
    )
    texts = [essay["text"].strip() for essay in random.Random(0).sample(essays, SAMPLE)]
    scorers = {
        "Rubricate": lambda batch: np.array([measure(from_text(text)).traits["overall"] for text in batch]),
        "word count": lambda batch: by_word_count(words, marks, np.array([len(text.split()) for text in batch])),
    }
    for scorer, score in scorers.items():
        before = score(texts)
        for name, trick in TRICKS.items():
            after = score([trick(text, random.Random(seed)) for seed, text in enumerate(texts)])
            print(
                f"{name}, {scorer}: mean change {np.mean(after - before):+.2f}; nearest level no higher in "
                f"{np.mean(after.round() <= before.round()):.0%}; gains under half a level in "
                f"{np.mean(after - before < 0.5):.0%}"
            )


def off_the_question(learners: list[dict], students: list[dict]) -> None:
    documents = [from_text(essay["text"]) for essay in learners + students]
    ours = list(zip(documents[: len(learners)], (essay["prompt"] for essay in learners), strict=True))[::12]
    theirs = documents[len(learners) :: 4]
    cases = {
        "ELLIPSE essays, given their own title": ours,
        "ArgRewrite essays, given their own question": [(document, QUESTION) for document in theirs],
        "ELLIPSE essays, given another's title": [(d, t) for (d, own), (_, t) in pairwise(ours) if t != own],
        "ELLIPSE essays, given ArgRewrite's question": [(document, QUESTION) for document, _ in ours],
    }
    for name, pairs in cases.items():
        print(f"Off the question, {name}: {np.mean([off_question(*pair) for pair in pairs]):.0%} of {len(pairs)}")


def main() -> None:
    learners, students = read("ellipse"), read("argrewrite")
    off_the_question(learners, students)
    gaming(learners)


if __name__ == "__main__":
    main()
