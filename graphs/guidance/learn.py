"""One model call that turns a teacher's edits into proposed guidance. The teacher decides what is kept."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from graphs.anonymity.blanking import identifiers_in, without_people
from graphs.clients.model import ModelSession
from graphs.guidance.student_words import StudentWords
from graphs.prompts import prompt, tagged
from graphs.review import excerpt
from storage.documents import Document

MOST_LINES = 5
MOST_COMMENTS = 5
LONGEST_LINE = 400
LONGEST_COMMENT = 700
_MOST_EDITS = 40  # of one review
_LONGEST_QUOTE = 160
_LONGEST_EDIT = 2500


@dataclass(frozen=True)
class Edit:
    """One thing that a teacher changed. They added it if `before` is empty, and dropped it if `after` is."""

    part: str  # such as "summary" or "margin comment"
    before: str = ""
    after: str = ""
    quote: str = ""  # the essay's words that it is about


@dataclass(frozen=True)
class EditedReview:
    draft_id: str
    draft_number: int
    essay: Document
    edits: Sequence[Edit]


@dataclass(frozen=True)
class Learned:
    lines: list[str]
    comments: dict[str, str]  # the teacher's own words, each with the id of the draft that they were written on


class ProposedGuidance(BaseModel):
    lines: list[str]
    voice: list[int] = []


def learn_guidance(
    reviews: Sequence[EditedReview],
    question: str,
    standing: str,
    names: Sequence[str],
    session: ModelSession,
    other_drafts: Sequence[Document] = (),
) -> Learned:
    """Return lines of guidance that explain the edits, and comments that show the teacher's voice.

    Both will be shown to the model with other students' essays, so neither may hold a student's words or one of the
    class's `names`. A teacher may also quote the class's `other_drafts`, which the model is not shown. `standing` is
    the guidance that there is already. Raises `ModelError`.
    """
    private = StudentWords([*(review.essay for review in reviews), *other_drafts], names, question)
    shareable = {
        edit.after: review.draft_id
        for review in reviews
        for edit in review.edits[:_MOST_EDITS]
        if 0 < len(edit.after) <= LONGEST_COMMENT and not private.appear_in(edit.after)
    }
    numbers = {comment: number for number, comment in enumerate(shareable, 1)}
    edits = "\n\n".join(_describe(review, numbers) for review in reviews)
    writers = {*names, *(each for review in reviews for each in identifiers_in(review.essay.text, question))}
    material = [question and tagged("question", question), without_people(edits, writers)]
    task = prompt(
        "graphs.guidance",
        "learn",
        standing=standing and f"It has this guidance already, so do not repeat it:\n{tagged('guidance', standing)}",
        most_lines=MOST_LINES,
        most_comments=MOST_COMMENTS,
    )
    reply = session.ask(ProposedGuidance, task, "\n\n".join(filter(None, material)))
    lines = dict.fromkeys(" ".join(line.split()) for line in reply.lines)
    new = [line for line in lines if line not in standing and len(line) <= LONGEST_LINE and not private.appear_in(line)]
    chosen = [comment for comment, number in numbers.items() if number in reply.voice]
    return Learned(new[:MOST_LINES], {comment: shareable[comment] for comment in chosen[:MOST_COMMENTS]})


def _describe(review: EditedReview, numbers: dict[str, int]) -> str:
    """Return one review's edits, with its number beside each comment that could show the teacher's voice."""
    lines = [f"One student's draft {review.draft_number}."]
    for edit in review.edits[:_MOST_EDITS]:
        verb = "Reworded" if edit.before and edit.after else "Dropped" if edit.before else "Added"
        place = edit.quote and f", on “{excerpt(edit.quote, _LONGEST_QUOTE)}”"
        number = f" (comment {numbers[edit.after]})" if edit.after in numbers else ""
        lines += [
            f"{verb}: {edit.part}{place}",
            edit.before and f"  Assistant: {excerpt(edit.before, _LONGEST_EDIT)}",
            edit.after and f"  Teacher{number}: {excerpt(edit.after, _LONGEST_EDIT)}",
        ]
    return tagged("edits", "\n".join(filter(None, lines)))
