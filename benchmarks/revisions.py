"""How long two drafts with no full stops take to compare: python -m benchmarks.revisions

Each is real essays from ELLIPSE run together, and the second has one word added in every 40.
"""

import re
import time

from benchmarks.data_sets import read
from graphs.language import language_comments
from graphs.review import Review
from graphs.revisions.changes import Earlier, compare
from storage.documents import Document, from_text


def reviewed(words: list[str]) -> tuple[Document, Review]:
    essay = from_text(" ".join(words))
    return essay, Review.model_construct(comments=language_comments(essay, "any"), marks=[], claims=[])


if __name__ == "__main__":
    essays = (row["text"] for row in read("ellipse")[:100])
    corpus = re.sub(r"[.!?]", "", " ".join(essays)).split()
    for length in (1000, 2000, 4000, 8000):
        first = corpus[:length]
        second = [f"{word} really" if number % 40 == 20 else word for number, word in enumerate(first)]
        before, after = reviewed(first), reviewed(second)
        began = time.process_time()
        compare(Earlier(*before), *after)
        places = sum(len(comment.places) for comment in before[1].comments)
        print(f"{length:,} words, {places} places with a comment: {time.process_time() - began:.2f} s")
