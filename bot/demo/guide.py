"""The guide on the demo's page. A step's `place` is where its button leads, and its `files` are what it needs."""

from bot.demo.examples import COLUMN, CORRECTION, NEXT_ESSAY, PAPERS, SECOND_DRAFT, TO_CORRECT, upload
from bot.sandbox import Sandbox
from bot.sandbox.slack_objects import Json

_ABOUT = "A model wrote these essays and papers, and no student is real."
_WITHOUT_A_MODEL = "Recorded replies play the model, for these steps alone. Anything else gets no model."
_WITH_A_MODEL = "Recorded replies played the model for the work that is already in. What you send goes to your model."
_STUDENT_ONE = {"as": "USTUDENT1", "channel": "DSTUDENT1"}
_STUDENT_TWO = {"as": "USTUDENT2", "channel": "DSTUDENT2"}
_TEACHER = {"as": "UTEACHER1", "channel": "DTEACHER1"}
_STEPS: list[Json] = [
    {
        "title": "Read a letter",
        "place": _STUDENT_ONE,
        "text": "Student One sent an essay. Its letter says what to keep and what to change, and finds a false figure.",
    },
    {
        "title": "Send a better draft",
        "place": _STUDENT_ONE,
        "files": [SECOND_DRAFT],
        "text": "Save this draft, *+ Attach* it in the thread and send it. The new letter says what has improved.",
    },
    {
        "title": "Correct a letter",
        "place": _TEACHER | {"tab": "home"},
        "text": f"This teacher has rewritten two summaries. Copy these words for a third:\n```{CORRECTION}```\n"
        f"Under *More…*, choose *Open a student's work* and {TO_CORRECT}. "
        "Press *Edit*, replace the *Summary*, and save. Close the next essay, which then opens.",
    },
    {
        "title": "Learn from the edits",
        "place": _TEACHER | {"tab": "messages", "thread": "none"},
        "text": "Press *Learn from my edits*. Then press *Accept or change*, and accept the guidance as it is.",
    },
    {
        "title": "See the next letter follow",
        "place": _STUDENT_TWO,
        "files": [NEXT_ESSAY],
        "text": "Save this essay, *+ Attach* it and send it. Its letter opens as the teacher's own do.",
    },
    {
        "title": "See what to reteach",
        "place": _TEACHER | {"tab": "home"},
        "text": "Under *More…*, choose *What to reteach*, and close the notice. It arrives under *Messages*.",
    },
    {
        "title": "Compare papers",
        "place": _TEACHER | {"tab": "messages"},
        "files": PAPERS,
        "text": f"Save these papers, send `/paper` and choose all three. In the matrix's thread, ask:\n```{COLUMN}```",
    },
]


def show_guide(sandbox: Sandbox, has_own_model: bool) -> None:
    """Put the guide on the sandbox's page, with the files that it offers."""
    sandbox.handouts.update(upload(path) for step in _STEPS for path in step.get("files", ()))
    steps = [step | {"files": [upload(path)[0] for path in step.get("files", ())]} for step in _STEPS]
    sandbox.guide = {"about": f"{_ABOUT} {_WITH_A_MODEL if has_own_model else _WITHOUT_A_MODEL}", "steps": steps}
