"""The one vocabulary of relationships."""

import re

FALLBACK = "related to"
NO_EFFECT = "no effect on"
NAMED_WITH = "named with"  # in one sentence, which is all that the tagger can be sure of
# What a study found. Only a model draws these, and each is checked against its sentence.
EFFECTS = ("increases", "decreases", "associated with", NO_EFFECT, "improves on")

# In order: the first pattern that fits wins. True marks a wording that names the two ends the other way round.
_WORDINGS: list[tuple[str, str, bool]] = [
    (r"\bunaffected by|\bnot (\w+ )?(affected|changed|influenced) by", NO_EFFECT, True),
    (r"\b(not|no) (\w+ )?(effect|affect|impact|influence|change|associat|correlat)|unrelated", NO_EFFECT, False),
    (r"\b(not|no|never|without|fail\w*)\b", FALLBACK, False),
    (r"(outperform|beat|improv|surpass|extend|supersed)\w* by|worse than|underperform", "improves on", True),
    (
        r"^improves?$|improv\w* (up)?on|improv\w* over|outperform|beats|surpass|better than|extends",
        "improves on",
        False,
    ),
    (r"associat|correlat|linked (to|with)|^predicts$", "associated with", False),
    (r"\b(increased|raised|boosted|elevated) by", "increases", True),
    (r"\b(decreased|reduced|lowered|inhibited) by", "decreases", True),
    (r"\b(increas|rais|boost|elevat)", "increases", False),
    (r"\b(decreas|reduc|lower(s|ed)|inhibit)", "decreases", False),
    (r"compar|baseline|versus|^vs|contrast", "compared with", False),
    (r"(benchmark|dataset) for", "benchmark for", False),
    (r"used (to evaluate|for evaluat)|^evaluates$", "evaluated on", True),
    (r"used (to|for) train|^trains$", "trained on", True),
    (r"(measur|scor|evaluat|assess)\w* (by|using)|measured|achiev|metric|reports", "measured by", False),
    (r"^measures$", "measured by", True),
    (r"evaluat|tested|benchmarked|validated", "evaluated on", False),
    (r"train|fine ?tun|fitted", "trained on", False),
    (r"(used|employed|utili[sz]ed) (by|in)", "uses", True),
    (r"(solved|addressed|tackled) (by|with)", "used for", True),
    (r"used (for|to|on)|appl\w* (to|for|in)|solves|address|tackles|performs|designed for", "used for", False),
    (r"\bus(e|es|ed|ing)\b|employ|utili[sz]|based on|buil[dt]s? (up)?on|relies|leverag|adopt|applies", "uses", False),
    (r"has (part|component)|contains|includes|consists|comprises|composed of", "part of", True),
    (r"part of|component|belongs|subset|included in", "part of", False),
    (r"kind of|type of|sub ?(class|task)|^is an?$|instance|variant|example of|version of", "kind of", False),
]
RELATIONS = tuple(dict.fromkeys(name for _, name, _ in _WORDINGS))


def relation_of(wording: str) -> tuple[str, bool]:
    """Returns the vocabulary's name for a relationship, and whether its source and target change places."""
    words = " ".join(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", wording).lower()))
    return next(((name, turn) for pattern, name, turn in _WORDINGS if re.search(pattern, words)), (FALLBACK, False))
