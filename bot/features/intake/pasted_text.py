"""What a student types before a pasted essay: a greeting, and the question that it answers."""

import re

from graphs.language import instructions_to_grader
from storage.documents import from_text

_GREETING = re.compile(r"\A\s*(?:hi|hello|hey|dear|good \w+),? @?rubricate\b[^\n]{0,120}\n", re.IGNORECASE)
QUESTION = re.compile(r"\A\s*question\s*:\s*(.+)", re.IGNORECASE)
_CLOSE = r"[\"”’')]*(?:\s+|$)"
# What a question goes on with, after its question mark.
_DIRECTIONS = re.compile(
    r"(?:(?:why or why not|why|how|(?:discuss|explain|justify|support|argue|use|give|write|include|refer)\b[^.!?]*)"
    rf"[.!?]{_CLOSE})*",
    re.IGNORECASE,
)
_LONGEST = 60  # words of a question with no question mark


def split(text: str) -> tuple[str, str]:
    """Return the question, if one is given, and the essay."""
    if (greeting := _GREETING.match(text)) and not instructions_to_grader(from_text(greeting[0])):
        text = text[greeting.end() :]
    if not (line := QUESTION.match(text)):
        return "", text.strip()
    end = line.start(1) + _length_of_question(line[1].rstrip())
    return text[line.start(1) : end].strip(), text[end:].strip()


def preamble(text: str) -> str:
    """Return all that comes before the essay."""
    return text.rstrip().removesuffix(split(text)[1]).strip()


def question_line(text: str) -> str:
    """Return the question typed beside a file, where all of its line is the question."""
    return line[1].strip() if (line := QUESTION.match(text)) else ""


def _length_of_question(line: str) -> int:
    """Return where the question ends, since the essay may start on the same line."""
    is_short = len(line.split()) <= _LONGEST
    mark = re.search(rf"\?{_CLOSE}", line)
    if is_short and (not mark or line.rstrip("\"”’')").endswith("?")):
        return len(line)
    if not mark or len(line[: mark.start()].split()) > _LONGEST:
        mark = re.search(rf"[.!]{_CLOSE}|$", line)
    directions = _DIRECTIONS.match(line, mark.end() if mark else 0)
    return directions.end() if directions else len(line)
