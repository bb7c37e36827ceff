"""Whether a text is about machine learning, the only field that the fitted models know."""

import re
from functools import cache

from graphs.paper.names import key_of
from graphs.paper.paper_text import PaperText
from graphs.paper.tagger import fitted

WORDS_A_THOUSAND = 3
DISTINCT_WORDS = 4  # one word, however common, can belong to another field too
FIELD_WORD = re.compile(
    r"\b(?:neural (?:net\w*|models?)|convolution\w*|embeddings?|classifiers?|data ?sets?|benchmarks?|baselines"
    r"|state-of-the-art|(?:en|de|autoen)coders?|(?:machine|deep|transfer|\w*supervised|reinforcement) learning"
    r"|pre-?train\w*|fine-tun\w*|corpus(?! callos| lute)|corpora|softmax|(?:hidden|connected) layers?|trained on"
    r"|training (?:set|data)|test set|language models?|loss function|NLP|CNNs?|LSTMs?|GANs?|transformers?)\b",
    re.IGNORECASE,
)


def in_the_field(paper: PaperText) -> bool:
    text = " ".join(map(paper.document.quote, paper.sentences))
    found = FIELD_WORD.findall(text)
    return len(set(map(key_of, found))) >= DISTINCT_WORDS and 1000 * len(found) >= WORDS_A_THOUSAND * len(text.split())


@cache
def famous_names() -> frozenset[str]:
    """Returns the keys of the coined names that recur across the training papers, such as ImageNet."""
    return frozenset((fitted.WEIGHTS / "famous.txt").read_text("utf-8").split())
