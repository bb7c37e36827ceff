"""One thing that was counted for a mark, in a sentence that a student can check."""

import math

from graphs.marking.features import ERROR_KINDS, WINDOW
from graphs.marking.measures import Measures
from graphs.marking.scorer import order
from graphs.rubrics import Trait


def measured_reason(trait: Trait | None, measures: Measures) -> str:
    features = measures.features
    if order(features) < 0.5:
        return "Estimated low because the words do not seem to form sentences."
    match trait:
        case "grammar":
            counted = _slips(measures, "grammar or wording", "grammar", "word_choice")
        case "conventions":
            counted = _slips(measures, "spelling or punctuation", "spelling", "capitals", "spacing", "punctuation")
        case "syntax":
            counted = f"Your sentences average {math.exp(features['sentence_length']):.0f} words"
        case "vocabulary":
            counted = f"You use about {WINDOW * features['variety']:.0f} different words in every {WINDOW}"
        case "phraseology":
            counted = f"About {features['odd_pairs']:.0%} of your word pairs are rare in published English"
        case "cohesion":
            links = round(features["linking_words"] ** 2 * measures.words / 100)
            counted = f"I found {links or 'no'} {'word' if links == 1 else 'words'} used to link one idea to the next"
        case _:
            counted = _slips(measures, "language", *ERROR_KINDS)
    return f"{counted}."


def _slips(measures: Measures, name: str, *kinds: str) -> str:
    count = sum(measures.errors.get(topic, 0) for kind in kinds for topic in ERROR_KINDS[kind])
    return f"I found {count or 'no'} {name} {'slip' if count == 1 else 'slips'} in {measures.words:,} words"
