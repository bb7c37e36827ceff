"""The fact check with no model: pick sentences by rule, and show a passage that is really near. No verdicts."""

import re
from collections.abc import Iterable

from graphs.citations.in_text import without_citations
from graphs.claims import Claim
from graphs.facts.figures import DATES, Change, Difference, Figure, figures, in_digits, masked
from graphs.facts.nearest import Quote, near_sentences
from graphs.facts.research import Research, retrieve
from graphs.facts.wording import periods, tells_of_the_event
from storage.documents import Document, Sentence
from storage.library.embeddings import embed
from storage.text.negation import is_negated
from storage.text.stems import stems
from storage.text.words import folded_words

WORDS = range(5, 80)
SAME_FACT = 0.75  # the cosine between a claim and a source's sentence, with the figures taken out of both
SHARED_WORDS = 0.7  # of the claim's, found in the passage

_PERSONAL = re.compile(r"\b(?:I|[Mm]y|me|[Yy]our?|[Ww]e|[Oo]ur)\b")
_NUMERAL_ONE = re.compile(r"(?<=\w )[A-Z]\w+ I\b")  # as in World War I
_NOT_ASSERTED = re.compile(
    r"\b(?:should|ought|must|would|might|could|if|imagine|suppose|maybe|perhaps|opinion|essay|reasons)\b|\?\W*$",
    re.IGNORECASE,
)
_REPORTED = re.compile(
    r"\b(?:according to|(?:stud(?:y|ies)|research\w*|scientists?|surveys?|reports?|data|evidence|experts?) "
    r"(?:\w+ )?(?:show|found|find|suggest|say|said|prove|estimate|confirm|indicate)\w*"
    r"|(?:invented|discovered|founded|built|written|signed|caused) (?:by|in)"
    r"|(?:is|are|was|were) (?:made of|located|the (?:capital|largest|biggest|smallest|longest|highest|oldest)))\b",
    re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"^\d+[.)]\s+")
_NAME = re.compile(r"(?<=\s)[A-Z]\w+")


def checkable(document: Document, sentences: Iterable[Sentence]) -> list[Sentence]:
    """Impersonal statements with a figure or a reported finding, those with a figure first."""
    ranked = []
    for sentence in sentences:
        text = _statement(document.quote(sentence))
        if len(text.split()) not in WORDS or _PERSONAL.search(_NUMERAL_ONE.sub("", text)):
            continue
        if _NOT_ASSERTED.search(text) or not re.search(r"[.!]\W*$", text):
            continue
        if weight := 2 * any(in_digits(f) or f.kind == "month" for f in figures(text)) + bool(_REPORTED.search(text)):
            ranked.append((-weight, sentence.number, sentence))
    return [sentence for *_, sentence in sorted(ranked)]


def compare(claim: Claim, research: Research, failure: str = "") -> Claim:
    """Set a claim beside the library's nearest sentence, and point out a figure that differs."""
    text = _statement(claim.claim)
    found = retrieve(text, research, limit=3)
    failure = failure or found.failure
    why_not = f"It was not checked, because {failure or 'I could not match it to a sentence in the readings'}."
    claim = claim.unverified(why_not, failure)
    near = near_sentences(text, found.passages)
    if not near:
        return claim
    if twin := next((quote for quote in near if _says_the_same(text, _statement(quote.text))), None):
        exact = folded_words(text) == folded_words(_statement(twin.text))
        reason = "The reading says the same, in the same words." if exact else "The figures agree."
        return claim.model_copy(update={"reason": reason, "evidence": [twin.evidence], "matches": True})
    reason = "This is the nearest passage in the readings. Compare it with what you wrote."
    # One source that agrees is enough to keep quiet, whatever another says.
    agreed = any(not _unmatched(figures(text), figures(quote.passage.text)) for quote in near)
    if difference := None if agreed else _difference(text, near[0]):
        ours, theirs = difference
        is_a_range = theirs.top is not None and not isinstance(theirs, Change)
        advice = "Yours is outside that range." if is_a_range else "Check which is right."
        reason = f"You wrote {ours.text}, and this passage has {theirs.text}. {advice}"
    same_figures = bool(figures(text)) and not _unmatched(figures(text), figures(near[0].text))
    found_to_be = {"differs": bool(difference), "same_figures": same_figures}
    return claim.model_copy(update={"reason": reason, "evidence": [near[0].evidence], **found_to_be})


def _statement(text: str) -> str:
    """The sentence without its list number and citations, whose figures claim nothing."""
    return without_citations(_LIST_NUMBER.sub("", text))


def _says_the_same(text: str, other: str) -> bool:
    """Whether two sentences are the same word for word, but for how their figures are written.

    Only whole sentences are compared, since the rest of one may deny a part.
    """
    ours, theirs = figures(text), figures(other)
    return (
        folded_words(masked(text)) == folded_words(masked(other))
        and len(ours) == len(theirs)
        and all(one.comparable(twin) and one.agrees(twin) for one, twin in zip(ours, theirs, strict=True))
    )


def _difference(text: str, near: Quote) -> tuple[Figure, Figure] | None:
    """The one figure on which two statements of the same fact differ. With two, they are likely two facts."""
    passage, quote = near
    ours, theirs = figures(text), figures(quote)
    odd = _unmatched(ours, figures(passage.text))
    if len(odd) != 1 or not odd[0].kind:
        return None
    rivals = [figure for figure in _unmatched(theirs, ours) if figure.comparable(odd[0])]
    if len(rivals) != 1 or not _of_one_thing(odd[0], text, rivals[0], quote):
        return None
    words, context = set(stems(masked(text))), set(stems(f"{passage.source} {passage.text}"))
    subject = {*stems(masked(text))[:1], *stems(" ".join(_NAME.findall(masked(text))))}
    if (
        is_negated(text) != is_negated(quote)
        or not subject <= context
        or len(words & context) < SHARED_WORDS * len(words)
    ):
        return None
    first, second = embed([masked(text), masked(quote)])
    return (odd[0], rivals[0]) if first @ second >= SAME_FACT else None


def _of_one_thing(ours: Figure, text: str, theirs: Figure, quote: str) -> bool:
    """Whether two figures measure the same thing.

    The dates of two events do not, and nor do rates over two periods, or a level and the size of a change.
    """
    if ours.kind in DATES:
        return tells_of_the_event(quote, text, ours.start)
    return periods(masked(text)) <= periods(masked(quote)) and {type(ours), type(theirs)} != {Figure, Difference}


def _unmatched(ours: list[Figure], theirs: list[Figure]) -> list[Figure]:
    return [
        figure
        for figure in ours
        if not any(figure.agrees(other) if figure.comparable(other) else figure.ends == other.ends for other in theirs)
    ]
