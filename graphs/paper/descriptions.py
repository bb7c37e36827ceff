"""What a paper says of an entity: in its own sentence, or in a model's words that the paper bears out."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from textwrap import shorten

from graphs.paper.names import FUNCTION_WORDS, fold_token, tokens_of
from graphs.paper.paper_text import PaperText
from storage.documents import Sentence, Span
from storage.text.stems import stems

LONGEST = 400
SUPPORT = 0.6  # the share of a description's words that must stand near the entity
_BEFORE = re.compile(
    r"\b(?:we (?:\w+ )?(?:propose|introduce|present|develop|release|describe)d?|called|named|known as|termed)"
    r"(?: an?| the)? $",
    re.IGNORECASE,
)
_AFTER = re.compile(
    r"(?: ?\([^()]*\)| ?\[[^\]]*\]|\))*(?: (?:dataset|model|corpus|task))?"
    r"(?:(?: is| are|,|:) (?:an?|one of) |,? (?:which )?(?:is the|is defined|refers to|consists of|contains|measures) )"
)


def defining_sentence(mentions: Sequence[Span], paper: PaperText) -> str:
    """Returns the first sentence that says what the thing is, if there is one."""
    for mention in mentions:
        sentence = paper.document.sentence_at(mention.start)
        introduced = _BEFORE.search(paper.text, max(sentence.start, mention.start - 50), mention.start)
        if (introduced or _AFTER.match(paper.text, mention.end, sentence.end)) and paper.is_prose(sentence):
            return quoted(sentence, paper)
    return ""


def describing_sentences(mentions: Sequence[Span], paper: PaperText, n: int) -> list[str]:
    """Returns the defining sentence, then the first whole ones that mention the thing.

    Headings and tables come last.
    """
    sentences = dict.fromkeys(paper.document.sentence_at(mention.start) for mention in mentions)
    whole = (quoted(s, paper) for s in sentences if paper.text[s.end - 1] in ".。" and paper.is_prose(s))
    around = paper.text[max(mentions[0].start - 80, next(iter(sentences)).start) : mentions[0].end + 80]
    found = [text for text in dict.fromkeys([defining_sentence(mentions, paper), *islice(whole, n)]) if text]
    return found[:n] or [f"… {' '.join(around.split())} …"]


def is_supported(description: str, mentions: Sequence[Span], paper: PaperText) -> bool:
    """Says whether a description's numbers and names, and most of its other words, stand near a mention."""
    if not 0 < len(description) <= LONGEST:
        return False
    indices = {paper.index_at(mention.start) for mention in mentions}
    near = {_stem(t.text) for i in indices for tokens in paper.tokens[max(i - 1, 0) : i + 2] for t in tokens}
    words = [t for t in tokens_of(description) if t.text[0].isalnum() and t.text.lower() not in FUNCTION_WORDS]
    missing = [word for word in words if _stem(word.text) not in near]
    invented = any(not (word.text.islower() or (word.start == 0 and word.text.istitle())) for word in missing)
    return len(words) > 1 and not invented and len(missing) <= (1 - SUPPORT) * len(words)


@lru_cache(4096)
def _stem(token: str) -> str:
    return next(iter(stems(fold_token(token))), fold_token(token)) if token.isalpha() else token


def quoted(sentence: Sentence, paper: PaperText) -> str:
    """Returns a sentence's words, shortened to the length of a description."""
    return shorten(paper.document.quote(sentence)[: 2 * LONGEST], LONGEST, placeholder=" …", break_on_hyphens=False)
