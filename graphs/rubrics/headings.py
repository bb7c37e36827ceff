"""The words that head a rubric table's rows and columns."""

import re


def _label(words: str) -> re.Pattern[str]:
    """Programs write "level_description" for "Level description"."""
    return re.compile(rf"(?:{words.replace(' ', '[ _]')})s?(?: ?\(.*\)| ?%)?:?", re.IGNORECASE)


NAME = _label(r"criteri(?:a|on)(?: name)?|categor(?:y|ie)|trait|dimension|aspect|skill|component|element|area")
WEIGHT = _label(r"weight(?:ing|age)?|%|percent(?:age)?|% of \w+|share|multiplier|worth")
POINTS = _label(
    r"(?:max(?:imum|\.)? |total |possible |level |rating )?"
    r"(?:point|pt|mark|score)(?:s? (?:possible|available))?|max|out of"
)
LEVEL = _label(r"level(?: name| title)?|rating(?: name)?|band|grade|performance(?: level)?|label")
ABOUT = _label(r"(?:criteri(?:a|on) |level |rating )?(?:descript(?:ion|or)|definition)|detail|expectation|what .*")
UNUSED = _label(r"(?:teacher'?s? )?(?:comment|note|feedback)|(?:\w+ )?(?:earned|awarded)|your \w+|total|#|no\.?|id")
TOTAL = re.compile(
    r"(?:grand |sub)?total\b(?:\W|\d|points?|score|marks?|possible|pts|out of|_)*|sum|final (?:grade|mark)", re.I
)
LEVEL_WORD = re.compile(
    r"\W*+(?:[\d.,–-]++\W*+)?"  # possessive, or a long row of digits or dashes takes minutes
    r"(?:excellent|outstanding|exemplary|exceptional|superior|advanced|proficient|(?:very )?good"
    r"|fair|poor|weak|strong|(?:un)?satisfactory|(?:in)?adequate|developing|emerging|beginning|novice|basic|average"
    r"|competent|accomplished|(?:un)?acceptable|(?:exceeds|meets|approaching|below|above|needs)(?: \w+)?|pass|fail"
    r"|merit|distinction|level \d|[a-f][+-]?|\d)"
    r"(?:\W|\d|points?|pts?|marks?|(?:below|under|above|over|less than|up to)(?= \d)|(?<=[\d%] )(?:and|or) [a-z]++)*",
    re.IGNORECASE,
)
_BEST = re.compile(r"(?i)excellent|outstanding|exemplary|exceptional|superior|advanced|(?:very )?good|strong|exceeds.*")
_WORST = re.compile(r"(?i)(?:very )?(?:poor|weak)|unsatisfactory|inadequate|unacceptable|beginning|fail|needs \w+")
# What numbers a criterion without naming it: "Criterion A", "Row 2", "AO5".
_NUMBERING = re.compile(
    r"(?i:criterion|criteria|row|part|section|strand|category|trait|dimension|domain|objective|outcome|area|item)"
    r" #?(?:\d\d?|[IVX]+|[A-Za-z])\b|[A-Z]{1,3} ?\d\d?\b|[A-Z](?=[.):]|$)"
)
