"""What the fitted models see. After a change here, run `python -m benchmarks.fit_tagger`."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from graphs.paper.names import FUNCTION_WORDS, Token, singular
from storage.text.words import word_set

NEIGHBOURS = 5  # how many names further on in a sentence a relationship can reach
_CUES_AFTER = word_set("dataset benchmark corpus set test challenge model network task layer module et based method")
_CUES_BEFORE = word_set("on propose called for use using than (")


class Named(NamedTuple):
    """A name in a sentence, as a range of its tokens."""

    first: int
    stop: int
    type: str


@lru_cache(maxsize=50_000)
def _word(token: str) -> str:
    if token[0].isdigit():
        return "<year>" if re.fullmatch(r"(19|20)\d\d", token) else "<number>"
    return "-" if token in "‐‑–" else singular(token) or token


@lru_cache(maxsize=50_000)
def _shape(token: str) -> str:
    shape = "".join("X" if c.isupper() else "x" if c.isalpha() else "0" if c.isdigit() else c for c in token)
    return re.sub(r"(.)\1\1+", r"\1\1", shape)


def habits(sentences: Sequence[Sequence[Token]]) -> dict[str, list[str]]:
    """Returns how the whole paper uses each capitalised word: one "the Kestrel dataset" tells of every "Kestrel"."""
    counts = Counter(token.text for tokens in sentences for token in tokens)
    cues: defaultdict[str, set[str]] = defaultdict(set)
    for tokens in sentences:
        for before, after in pairwise(token.text for token in tokens):
            if _word(after) in _CUES_AFTER:
                cues[before].add(f"ever-before={_word(after)}")
            if _word(before) in _CUES_BEFORE:
                cues[after].add(f"ever-after={_word(before)}")
    return {
        word: [f"count={min(count.bit_length(), 4)}", f"ever-lower={word.lower() in counts}", *sorted(cues[word])]
        for word, count in counts.items()
        if word != word.lower() and word.lower() not in FUNCTION_WORDS
    }


def token_features(tokens: Sequence[Token], paper_habits: dict[str, list[str]]) -> Iterator[list[str]]:
    words = ["<s>"] * 3 + [_word(token.text) for token in tokens] + ["</s>"] * 3
    shapes = ["<s>"] * 3 + [_shape(token.text) for token in tokens] + ["</s>"] * 3
    for i, token in enumerate(tokens, 3):
        word, shape, lower = words[i], shapes[i], token.text.lower()
        yield [
            "bias",
            f"w={word}",
            f"s={shape}",
            f"p3={lower[:3]}",
            f"p5={lower[:5]}",
            f"e2={lower[-2:]}",
            f"e3={lower[-3:]}",
            f"e4={word[-4:]}",
            *(f"w{step}={words[i + step]}" for step in (-2, -1, 1, 2)),
            *(f"s{step}={shapes[i + step]}" for step in (-2, -1, 1, 2)),
            f"ww-={words[i - 1]}|{word}",
            f"ww+={word}|{words[i + 1]}",
            f"ws-={words[i - 1]}|{shape}",
            f"ws+={shape}|{words[i + 1]}",
            f"ww--={words[i - 2]}|{words[i - 1]}",
            f"ww++={words[i + 1]}|{words[i + 2]}",
            f"sss={shapes[i - 1]}|{shape}|{shapes[i + 1]}",
            f"w3={words[i + 3]}",
            *paper_habits.get(token.text, ()),
        ]


def pairs(tokens: Sequence[Token], names: Sequence[Named]) -> Iterator[tuple[Named, Named, list[str]]]:
    """Yields each two names that stand near each other in a sentence, in reading order, with their features."""
    words = [_word(token.text) for token in tokens]
    for name in names:
        words[name.first : name.stop] = [f"<{name.type}>"] + [""] * (name.stop - name.first - 1)
    for index, left in enumerate(names):
        for skipped, right in enumerate(names[index + 1 : index + 1 + NEIGHBOURS]):
            before = ["<s>", "<s>", *_plain(words[max(left.first - 12, 0) : left.first])]
            between = _plain(words[left.stop : right.first])
            after = [*_plain(words[right.stop : right.stop + 12]), "</s>", "</s>"]
            # A list is one place in the sentence: each of its members has the same relationships.
            core = [word for word in between if word not in (",", "and", "(", ")", "the", "a", f"<{right.type}>")]
            features = [
                "bias",
                f"skipped={skipped}",
                f"gap={len(between).bit_length()}",
                f"core={' '.join(core) if len(core) < 5 else '…'}",
                f"all={' '.join(between) if len(between) < 4 else '…'}",
                f"first={core[:1]}",
                f"last={core[-1:]}",
                f"before={before[-1]}",
                f"after={after[0]}",
                f"head1={_word(tokens[left.stop - 1].text)}",
                f"head2={_word(tokens[right.stop - 1].text)}",
                f"shapes={_shape(tokens[left.first].text)[:2]}|{_shape(tokens[right.first].text)[:2]}",
                *(f"in={word}" for word in dict.fromkeys(between)),
                *(f"in2={a}|{b}" for a, b in pairwise(between)),
                *(f"pre={word}" for word in before[-5:]),
                *(f"post={word}" for word in after[:3]),
            ]
            yield left, right, [*features, *(f"{left.type}{right.type}:{feature}" for feature in features)]


def _plain(words: Sequence[str]) -> list[str]:
    """Returns the words without citations, which say nothing of a relationship."""
    return re.sub(r"\[[^\]]*\]|\([^()]*<year>[^()]*\)", "", " ".join(words)).split()
