"""The example class: its files, and who sends which. A model wrote them all, and no student is real."""

from importlib.resources import files
from pathlib import PurePosixPath

QUESTION = "Should secondary schools start later in the morning?"
HANDED_IN = {
    "Student One": "later-start.txt",  # has a false claim
    "Student Three": "class/the-cost-at-home.txt",  # has an altered quotation
    "Student Four": "class/phones-first.txt",
    "Student Five": "class/what-seattle-shows.txt",
    "Student Six": "class/two-bells.txt",
}
CORRECTED = {  # the summaries that the teacher has rewritten before the visitor comes
    "Student Four": "Clear stand. Thin proof. What would convince someone who doubts you?",
    "Student Five": "Good evidence. Too big a claim. What can one city really prove?",
}

# What the guide has the visitor do.
SECOND_DRAFT, NEXT_ESSAY = "class/later-start-2.txt", "class/the-first-lesson.txt"
TO_CORRECT, CORRECTION = "Student Six", "Fresh idea. Not tested. Who pays for it?"
PAPERS, COLUMN = ("class/trial.txt", "class/survey.txt", "class/interviews.txt"), "Who funded it?"


def upload(path: str) -> tuple[str, bytes]:
    """Return an example file's name and content."""
    return PurePosixPath(path).name, (files("bot") / "examples" / path).read_bytes()


def is_example_essay(text: str) -> bool:
    """Say whether a text is one of the example essays, word for word."""
    return any(
        text.split() == upload(path)[1].decode().split() for path in (*HANDED_IN.values(), SECOND_DRAFT, NEXT_ESSAY)
    )
