"""The words that head a rubric table's rows and columns."""

import re


def _label(words: str) -> re.Pattern[str]:
    """Returns the pattern for a heading of these words, which a program may join as in "level_description"."""
    return re.compile(rf"(?:{words.replace(' ', '[ _]')})s?(?: ?\(.*\)| ?%)?:?", re.IGNORECASE)


NAME = _label(r"criteri(?:a|on)(?: name)?|categor(?:y|ie)|trait|dimension|aspect|skill|component|element|area")
WEIGHT = _label(r"weight(?:ing|age)?|%|percent(?:age)?|% of \w+|share|multiplier|worth")
POINTS = _label(
    r"(?:max(?:imum|\.)? |total |possible |level |rating )?"
    r"(?:point|pt|mark|score)(?:s? (?:possible|available))?|max|out of"
)
LEVEL = _label(r"level(?: name| title)?|rating(?: name)?|band|grade|performance(?: level)?|label")
ABOUT = _label(r"(?:criteri(?:a|on) |level |rating )?(?:descript(?:ion|or)|definition)|detail|expectation|what .*")
UNUSED = _label(
    r"(?:teacher'?s? )?(?:comment|note|remark|feedback)|(?:\w+ )?(?:earned|awarded)(?: \w+)?|your \w+|total|#|no\.?|id"
)
TOTAL = re.compile(
    r"(?:grand |sub)?total\b(?:\W|\d|points?|score|marks?|percent(?:age)?|weight|possible|available|pts|out of|_)*"
    r"|sum|final (?:grade|mark)",
    re.IGNORECASE,
)
LEVEL_WORD = re.compile(
    r"\W*+(?:[\d.,–-]++\W*+)?"  # possessive, or a long row of digits or dashes takes minutes
    r"(?:excellent|outstanding|exemplary|exceptional|superior|advanced|proficient|(?:very )?good"
    r"|fair|poor|weak|strong|(?:un)?satisfactory|(?:in)?adequate|developing|emerging|beginning|novice|basic|average"
    r"|competent|accomplished|(?:un)?acceptable|(?:exceeds|meets|approaching|below|above|needs)(?: \w+)?|pass|fail"
    r"|merit|distinction|1st|3rd|2:[12]|level \d|[a-f][+-]?|\d)"
    r"(?:\W|\d|points?|pts?|marks?|(?:below|under|above|over|less than|up to)(?= \d)|(?<=[\d%] )(?:and|or) [a-z]++)*",
    re.IGNORECASE,
)
BONUS = re.compile(r"(?i)\bextra[- ]credit\b|\bbonus(?: (?:point|mark|question|task)s?)? ?(?:$|[^\w ]|\d|for\b)")
PENALTY = re.compile(r"(?i)(?:late(?:ness)? (?:\w+ )?)?(?:penalt(?:y|ies)|deductions?)\b")
LENGTH = re.compile(r"(?i)\b(?:words?|characters?|length)\b")
# A row that says how much or when, so that a bare number beside it is no points: "Page limit", "Minimum sources".
QUANTITY = re.compile(
    r"(?i)\b(?:page|word|character|time|length|line|slide|source)s? limits?\b|\b(?:min|max)(?:imum)?\b"
    r"|^(?:number|no\.?|#) of\b|^(?:pages|paragraphs|minutes|font size|due|deadline)\b[\w ]{0,9}$|\(in (?:page|word)s\)"
    r"|\((?:pages|words|minutes)\)"
)
STUDENT = _label(r"student(?: name)?|full name|(?:first|last) name")
STUDENT_ID = _label(r"(?:student |sis user )?id(?: number)?|identifier")
# Levels' names in five ranks, from the worst to the best.
_RANKS = [
    re.compile(rf"(?i)\W*(?:{words})(?!\w)")
    for words in (
        r"(?:very )?(?:poor|weak)|unsatisfactory|inadequate|insufficient|unacceptable|beginn(?:ing|er)|novice|fail"
        r"|missing|(?:does |did )?not|needs|below|[ef][+-]?$",
        r"emerging|limited|basic|3rd|third|bronze|d[+-]?$",
        r"developing|approach(?:ing|es)|partial(?:ly)?|fair|average|adequate|satisfactory|acceptable|pass|2:2|c[+-]?$",
        r"(?:very )?good|proficient|competent|accomplished|meets|met|secure|merit|2:1|silver|b[+-]?$",
        r"excellent|outstanding|exemplary|exceptional|superior|advanced|strong|exceeds|distinction|1st|gold|a[+*-]?$",
    )
]
# What numbers a criterion without naming it: "Criterion A", "Row 2", "AO5".
NUMBERING = re.compile(
    r"(?i:criterion|criteria|row|part|section|strand|category|trait|dimension|domain|objective|outcome|area|item)"
    r" #?(?:\d\d?|[IVX]+|[A-Za-z])\b|[A-Z]{1,3} ?\d\d?\b|[A-Z](?=[.):]|$)"
)


def level_rank(name: str) -> int | None:
    """Returns how good a level's name sounds, from 0 for "Poor" to 4 for "Excellent", or None for an unknown name."""
    return next((rank for rank, words in enumerate(_RANKS) if words.match(name)), None)


def runs_upward(names: list[str]) -> bool:
    """Returns whether the levels' names show that the worst comes first."""
    known = [(at, rank) for at, name in enumerate(names) if (rank := level_rank(name)) is not None]
    if len(known) == 1:
        return known[0] in ((0, 0), (0, 1), (len(names) - 1, 4))
    return bool(known) and known[0][1] < known[-1][1]
