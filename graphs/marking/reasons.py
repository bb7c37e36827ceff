"""One thing that was counted for a mark, in a sentence that a student can check."""

from graphs.marking.features import ERROR_KINDS, WINDOW
from graphs.marking.measures import Measures
from graphs.marking.scorer import order
from graphs.rubrics import Trait


def measured_reason(trait: Trait | None, measures: Measures) -> str:
    """Returns the count that bears most on this trait. The slips are those that have comments, and no others."""
    if order(measures.features) < 0.5:
        return "Estimated low because the words do not seem to form sentences."
    match trait:
        case "syntax":
            return f"Your sentences average {measures.sentence_length:.0f} words."
        case "vocabulary":
            return f"You use about {WINDOW * measures.features['variety']:.0f} different words in every {WINDOW}."
        case "cohesion":
            links = _counted(measures.linking_words, "word")
            return f"I counted {links} from my list of linking words, such as “however” and “also”."
    grammar = _slips(measures, "grammar", "word_choice")
    conventions = _slips(measures, "spelling", "capitals", "spacing", "punctuation")
    return (
        f"In {measures.words:,} words I found {_counted(grammar, 'slip')} of grammar or wording, and "
        f"{conventions or 'none'} of spelling or punctuation. My checks miss many."
    )


def _slips(measures: Measures, *kinds: str) -> int:
    return sum(measures.errors.get(topic, 0) for kind in kinds for topic in ERROR_KINDS[kind])


def _counted(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'s' * (count != 1)}"
