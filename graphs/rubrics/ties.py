"""Ties a teacher's criterion to the writing trait that measures it, by the words that rubrics use for each.

A wrong tie gives a made-up mark and a missed one gives none, so a criterion that is partly about ideas stays untied.
"""

import re
from collections import Counter

from graphs.rubrics.headings import NUMBERING
from graphs.rubrics.schema import Criterion, Rubric, Trait

# For each trait, the words that can only be about language, and those that often are.
_WORDS: dict[Trait, tuple[str, str]] = {
    "grammar": (
        r"(?:un)?gramm[ae]\w+|tenses?|verbs?|pronouns?|plurals?|prepositions?|parts of speech|morpholog\w+",
        r"usage|correctness",
    ),
    "conventions": (
        r"(?:mis)?spell\w+|punctuat\w+|capitali[sz]ation|capitals|capital letters?|typos?|typographical|spag"
        r"|proof-?read\w*|orthograph\w+|commas?|apostrophes?|full stops?|technical accuracy",
        r"mechanic(?:s|al)|conventions?|editing|edited|polish(?:ed)?",
    ),
    "syntax": (r"synta(?:x|ctic\w*)|sentences?(?:[- ](?:structures?|fluency|flow))?|run-ons?|clauses?", r"fluen\w+"),
    "vocabulary": (r"vocab\w*|word (?:choices?|use|usage)|choice of words|diction|lexi\w+|wording", r"words?"),
    "phraseology": (r"phraseology|phrasing|idiom\w*|collocations?", r"phrases?|expressions"),
    "cohesion": (
        r"cohesi\w+|transition(?:s|al)|paragraphing|linking (?:words|phrases)|linkers|connectives|signpost\w+",
        r"coheren\w+|(?:dis)?organi[sz]\w+|structur\w+|flow\w*|paragraphs?|sequenc\w+|order\w*",
    ),
    "overall": (
        r"standard (?:\w+ )?english|prose|wordy|wordiness",
        r"language|linguistic|english|writing|written|styl\w+|expression|clarity|readab\w+|register|tone|concis\w+",
    ),
}
_NOT_LANGUAGE = re.compile(
    r"\b(?:thes[ie]s|argu\w+|claims?|evidence|ideas?|content|analy\w+|reason\w+|counter\w+|rebut\w+|support\w*|insight\w*"
    r"|understand(?:s|ing)|knowledge|think\w+|interpret\w+|evaluat\w+|reflect\w+|creativ\w+|original\w*|research\w*"
    r"|concepts?|facts?|factual\w*|examples?|details?|focus\w*|purpose|position|opinion|themes?|plot|characters?|prompt"
    r"|(?:topic|opening|closing|concluding) sentences?|sources?|cit(?:e|es|ed|ing|ations?)|referenc(?:es|ing)|quot\w+"
    r"|bibliograph\w+|apa|mla|chicago|harvard|format\w*|fonts?|margins?|layout|handwriting|length|word (?:count|limit)"
    r"|figurative|literary|rhetorical|imagery|body language|code|coding|programs?|slides?|speak\w+|pronunciation)\b"
)
_NEUTRAL = re.compile(
    r"\b(?:and|or|of|the|in|use|quality|control|command|correct|accuracy|overall|general|academic|formal|skills?|range"
    r"|variety|effective\w*|proficiency|clear|logical|essay|text|paper|voice|precision|communication|presentation)\b"
)
_TERM = re.compile(
    "|".join(
        rf"\b(?P<{trait}_{kind}>{words[at]})\b"
        for at, kind in enumerate(("sure", "likely"))
        for trait, words in _WORDS.items()
    )
)


def tied(rubric: Rubric) -> Rubric:
    """Returns the rubric with a trait for each criterion about language that has none."""
    criteria = [c.model_copy(update={"trait": c.trait or _trait_for(c)}) for c in rubric.criteria]
    return rubric.model_copy(update={"criteria": criteria})


def _trait_for(criterion: Criterion) -> Trait | None:
    """Returns the criterion's trait, if any. Its name decides where that is plain, and otherwise its descriptions."""
    numbering = NUMBERING.match(criterion.name)
    name = criterion.name[numbering.end() if numbering else 0 :].casefold()
    if criterion.teacher_only or _NOT_LANGUAGE.search(name):
        return None
    text = " ".join([criterion.description, *(level.description for level in criterion.levels)]).casefold()
    text, others = _NOT_LANGUAGE.subn(" ", text)
    (named, name_is_sure), (described, sure) = _terms(name), _terms(text)
    plain_name = named and not re.search(r"[^\W\d]{2}", _NEUTRAL.sub("", _TERM.sub("", name)))
    if name_is_sure or plain_name:
        # "Language" may be a poet's, which the essay analyses. An essay's order is always described by its ideas.
        about_language = name_is_sure or sure or "cohesion" in named or others <= described.total()
    else:
        about_language = sure >= (1 if named else 2) and described.total() >= 2 * others
    if not about_language:
        return None
    return _main(named) or (_main(described) if sure else None) or "overall"


def _terms(text: str) -> tuple[Counter[Trait], int]:
    """Returns how often each trait is spoken of, and how many of those words are sure."""
    found = [(t, match.lastgroup) for match in _TERM.finditer(text) for t in _WORDS if t in (match.lastgroup or "")]
    return Counter(trait for trait, _ in found), sum(group == f"{trait}_sure" for trait, group in found)


def _main(counts: Counter[Trait]) -> Trait | None:
    """Returns the trait with two thirds of the mentions, or else the whole. Grammar and conventions are both errors."""
    specific = Counter({trait: count for trait, count in counts.items() if trait != "overall"})
    if not specific:
        return None
    trait, count = specific.most_common(1)[0]
    if trait in ("grammar", "conventions"):
        count = specific["grammar"] + specific["conventions"]
    return trait if 3 * count >= 2 * specific.total() else "overall"
