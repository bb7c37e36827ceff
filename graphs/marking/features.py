"""What is counted in an essay. Nearly all are rates, so that saying more does not by itself score more."""

import math
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from graphs.language.errors import errors, own_text
from graphs.language.fault import Fault, Topic
from graphs.language.lexicon import RARE, Form, forms, rank
from graphs.language.pairs import look_up
from graphs.language.spelling import PLAIN_WORD, is_listed
from storage.documents import Document, Sentence
from storage.text.words import FUNCTION_WORDS, word_set, words

ERROR_KINDS = {
    "spelling": {Topic.SPELLING, Topic.ONE_WORD},
    "capitals": {Topic.CAPITALS},
    "spacing": {Topic.SPACING},
    "punctuation": {Topic.APOSTROPHE, Topic.COMMA},
    "grammar": {Topic.AGREEMENT, Topic.VERB, Topic.NUMBER, Topic.ARTICLE, Topic.EXTRA},
    "word_choice": {Topic.CONFUSED},
}
# Signs that go with weak writing. One of them may well be right, so they count for a mark and are never shown.
SIGNS = {
    "small_starts": re.compile(r"(?:^|[.!?] +)[a-z]", re.MULTILINE),
    "loose_marks": re.compile(r"[a-z] +[,.?!;]|[a-z][,.?!][A-Za-z]{2}"),
    "informal_words": re.compile(r"\b(?:gonna|wanna|gotta|kinda|cuz|u|ur|tho)\b"),
}
WORD_KINDS = {
    "linking": word_set("""
        however therefore although furthermore moreover additionally finally overall instead also while though thus
        first second third firstly secondly lastly conclusion instance example addition result whereas consequently
    """),
    "joining": word_set("and because so but"),
    "subordinating": word_set("which who when while if whether since as where until unless once"),
    "modal": word_set("would could should might may"),
    "article": word_set("a an"),
    "definite": word_set("the"),
    "is": word_set("is"),
    "personal": word_set("i me my you your"),
    "preposition": word_set("of on at into from with through by as during throughout within towards"),
}
FORM_KINDS = {"ing": Form.ING, "past": Form.PARTICIPLE, "plural": Form.PLURAL}
UNCOMMON = 5000  # a rank
USUAL_PAIR = 3e5  # a pair that chance alone would make this often is missing from books for a reason
SUPPORT = re.compile(
    r"\d|[“\"]|\b(?:according to|for (?:example|instance)|such as|stud(?:y|ies)|research|evidence|percent|article)\b",
    re.IGNORECASE,
)
OTHER_SIDE = re.compile(
    r"\b(?:however|although|though|whereas|nevertheless|nonetheless|despite|admittedly|granted|yet|other (?:hand|side)"
    r"|contrary|contrast|counter\w*|critic\w*|oppon\w*|oppos\w*|object(?:ion\w*|ors?| that)|s[kc]eptic\w*"
    r"|drawbacks?|downsides?"
    r"|disadvantages?|cons|it is true|of course|to be (?:sure|fair)|even (?:if|so)|"
    r"(?:supporters|defenders|proponents|advocates)"
    r"|(?:some|others?|many|people|one|you|they|who)(?: \w+){0,3} "
    r"(?:say|argue|think|believe|claim|feel|worry|fear|disagree))\b"
    r"|(?:^|[.!?] )(?:but|while|still)\b",
    re.IGNORECASE | re.MULTILINE,
)
MOST_MARKERS = 10
WINDOW = 50  # words, for variety that does not depend on length


def errors_in(document: Document, sentences: Sequence[Sentence]) -> list[Fault]:
    """Returns the errors that lie in these sentences."""
    starts = [sentence.start for sentence in sentences]
    placed = ((fault, bisect_right(starts, fault.start) - 1) for fault in errors(own_text(document)))
    return [fault for fault, at in placed if at >= 0 and fault.start < sentences[at].end]


def count_features(document: Document, sentences: Sequence[Sentence]) -> dict[str, float]:
    """Returns each feature of these sentences, by name."""
    texts = [document.quote(sentence) for sentence in sentences]
    unquoted = own_text(document)
    own = "\n".join(unquoted[sentence.start : sentence.end] for sentence in sentences)
    by_sentence = [_in_company(words(text)) for text in texts]
    found = [word for sentence in by_sentence for word in sentence]
    total, text, uses = max(len(found), 1), " ".join(texts), Counter(found)
    known = [word for word in found if forms(word) or word in FUNCTION_WORDS] or ["the"]
    ranks = np.array([rank(word) for word in set(known)])
    lengths = np.array([len(sentence) for sentence in by_sentence] or [0])
    topics = Counter(fault.topic for fault in errors_in(document, sentences))
    triples = list(zip(found, found[1:], found[2:], strict=False))

    def rate(count: float) -> float:
        return math.sqrt(100 * count / total)

    return {
        "length": math.log(total),
        "paragraphs": math.log(min(max(len({sentence.paragraph for sentence in sentences}), 1), 5)),
        "errors": rate(topics.total()),
        **{f"{kind}_errors": rate(sum(topics[topic] for topic in group)) for kind, group in ERROR_KINDS.items()},
        "unknown_words": rate(sum(not is_listed(word) for word in PLAIN_WORD.findall(own))),
        **{name: rate(len(sign.findall(own))) for name, sign in SIGNS.items()},
        **{f"{kind}_words": rate(sum(uses[word] for word in group)) for kind, group in WORD_KINDS.items()},
        **{
            f"{kind}_forms": rate(sum(n for w, n in uses.items() if forms(w) & form))
            for kind, form in FORM_KINDS.items()
        },
        "ly_forms": rate(sum(word.endswith("ly") for word in set(known))),
        "sentence_length": math.log(max(float(lengths.mean()), 1)),
        "sentence_spread": float(np.log1p(lengths).std()),
        "long_sentences": float(lengths[lengths > 40].sum() / total),
        "short_sentences": float((lengths < 6).mean()),
        "openers": len({sentence[0] for sentence in by_sentence[:20] if sentence}) / min(len(lengths), 20),
        "commas": rate(text.count(", ")),
        "opening_commas": sum(bool(re.match(r"\w+(?: \w+){0,3}, ", text)) for text in texts) / len(lengths),
        "apostrophes": rate(len(re.findall(r"\w['’]\w", text))),
        "inner_capitals": rate(sum(bool(forms(w.lower())) for w in re.findall(r"(?<=[a-z] )[A-Z][a-z]+\b", text))),
        "variety": _variety(known),
        "distinct_words": math.log(int((ranks < RARE / 3).sum()) + 1),
        "less_common_words": float(((ranks > 1000) & (ranks <= 4000)).mean()),
        "uncommon_words": float(((ranks > 4000) & (ranks <= 10_000)).mean()),
        "rare_words": float((ranks > 10_000).mean()),
        "word_length": float(np.mean([min(len(word), 9) for word in known])),
        "function_words": sum(uses[word] for word in FUNCTION_WORDS) / total,
        "reused_phrases": 1 - len(set(triples)) / max(len(triples), 1),
        "other_views": math.sqrt(min(len(OTHER_SIDE.findall(text)), MOST_MARKERS)),
        "support": math.sqrt(min(sum(bool(SUPPORT.search(text)) for text in texts), MOST_MARKERS)),
        **_phrasing(text),
    }


def _in_company(sentence: list[str]) -> list[str]:
    """Returns the words, less rare ones that fit neither neighbor, so that dropping such words in earns nothing."""
    listed = [False, *look_up(list(pairwise(sentence))).listed, False]
    return [
        word
        for at, word in enumerate(sentence)
        if rank(word) < UNCOMMON or len(word) < 7 or not forms(word) or listed[at] or listed[at + 1]
    ]


def _phrasing(text: str) -> dict[str, float]:
    """Returns the features that say how usual the text's pairs of words are in books."""
    pairs = look_up([pair for clause in re.split(r"[.,;:!?()]", text) for pair in pairwise(words(clause))])
    fit, usual = pairs.fit[pairs.known], pairs.known & (pairs.expected > USUAL_PAIR)
    count = max(len(fit), 1)
    return {
        "pair_fit": float(fit.sum() / count),
        "unheard_pairs": float((usual & ~pairs.listed).sum() / count),
        "odd_pairs": float((fit < 2).sum() / count),
        "set_pairs": float((fit > 5).sum() / count),
        # Among pairs of common words only, so that a technical subject does not look like disorder.
        "disorder": float((pairs.fit[usual] < 2).sum() / (usual.sum() + 10)),
    }


def _variety(found: list[str]) -> float:
    """Returns the mean share of different words in a window."""
    windows = [found[at : at + WINDOW] for at in range(0, max(len(found) - WINDOW + 1, 1), 10)]
    return float(np.mean([len(set(window)) / len(window) for window in windows]))
