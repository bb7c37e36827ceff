"""What a review shows to whom. The thread, the terminal and the Word file only format this."""

from dataclasses import dataclass
from functools import cached_property

from bot.classroom.letter_bands import with_letter
from bot.reports.issues import issue_lines
from bot.reports.letter import Section, attributed, in_its_language, sections_of
from graphs.claims import Claim
from graphs.marking.levels import has_moved, level_name, next_level
from graphs.review import UNJUDGED, Comment, Heading, Mark, Review
from graphs.revisions.changes import Changes
from storage.documents import Document

HELD = "Your marks are held until a teacher approves them. The comments are yours to use now."
OFF_THE_QUESTION = "This essay may be about something other than the question. No model read it, so please look."
FEEDBACK_HELD = "Your teacher reads the feedback on this assignment before it goes out. It will come in this thread."
_NOTHING_FOUND = "Those checks found nothing to correct."


@dataclass(frozen=True)
class ShownMark:
    mark: Mark
    level: str  # its name, or the two that the mark lies between
    reason: str
    by_teacher: bool  # the reason is
    aim: str  # the next level's name, or its points
    asks: str  # what the next level asks for
    flag: str
    before: float | None  # the last draft's score, if that was another

    @property
    def range(self) -> tuple[float, float] | None:
        low, high = self.mark.low, self.mark.high
        return (low, high) if low is not None and high is not None and low != high else None

    @property
    def score(self) -> str:
        """Such as "3 / 4, Proficient (was 2)"."""
        if self.mark.score is None:
            return "no mark"
        was = "" if self.before is None else f" (was {round(self.before, 2):g})"
        return f"{round(self.mark.score, 2):g} / {self.mark.max:g}{self.level and f', {self.level}'}{was}"

    @property
    def line(self) -> str:
        estimate = " (an estimate)" if self.mark.source == "measured" else ""
        return f"{self.mark.name}: {self.score}{estimate}. {self.reason}".strip()


@dataclass(frozen=True)
class Shown:
    """A review, and how much of it this reader may see."""

    review: Review
    essay: Document
    title: str = "Your review"
    marks: bool = True  # or they are held, and with them `standing` and `teacher_comment`, which could give them away
    standing: str = ""
    teacher_comment: str = ""
    changes: Changes | None = None
    for_teacher: bool = False
    public: bool = False  # it is for a teacher, but where the class can read it
    letter: str = ""  # the course's, for the total
    held: str = HELD  # what stands in place of held marks

    @property
    def confidential(self) -> bool:
        """Whether only teachers will read it."""
        return self.for_teacher and not self.public

    @property
    def opening(self) -> list[str]:
        """The letter's first paragraphs. One that no model wrote says so before anything else."""
        texts = (*self._notes[: self._unread], self.review.progress, self.review.summary)
        return [attributed(text, self.review) for text in texts if text]

    @cached_property
    def sections(self) -> list[Section]:
        return sections_of(self.review, self.essay, with_marks=self.marks)

    @property
    def closing(self) -> str:
        is_empty = self._unread and not (self.comments or self.sections or self._is_edited)
        return _NOTHING_FOUND if is_empty else attributed(self.review.closing, self.review)

    @property
    def notes(self) -> list[str]:
        """What else went unchecked, and what the assignment's length asks."""
        return [attributed(note, self.review) for note in self._notes[self._unread :]]

    @property
    def signature(self) -> str:
        """The line that says who wrote the letter."""
        if self.review.teachers_words:
            return in_its_language(Heading.WITH_A_TEACHER, self.review)
        said = [Heading.BY_AI, Heading.WHO_MARKS] if self.review.marks else [Heading.BY_AI]
        return " ".join(in_its_language(sentence, self.review) for sentence in said)

    @cached_property
    def criteria(self) -> list[ShownMark]:
        return [self._explained(mark) for mark in self.review.marks] if self.marks else []

    @property
    def total(self) -> str:
        review = self.review
        if not review.marks:
            return ""
        if not review.marked:
            return "No marks yet"
        if review.total is not None:
            return with_letter(f"Total: {review.total:g} / {review.max:g}", self.letter)
        so_far = f"{review.subtotal:g} / {review.subtotal_max:g}"
        return f"Subtotal: {so_far} on {len(review.marked)} of {len(review.marks)} criteria"

    @property
    def caption(self) -> str:
        """The line that says how the marks stand."""
        return self.standing if self.marks else self.held

    @property
    def marks_heading(self) -> str:
        return "Marks" if self.review.marks else "Feedback only"

    @property
    def from_teacher(self) -> str:
        return self.teacher_comment if self.marks else ""

    @property
    def comments(self) -> list[Comment]:
        """The margin's, in the essay's order."""
        return self.review.all_comments

    @property
    def teachers_comments(self) -> list[Comment]:
        """The teacher's comments in the margin, but for those that the letter says too."""
        return [c for c in self.comments if c.source == "teacher" and c.message not in self.review.teachers_words]

    @property
    def other_claims(self) -> list[Claim]:
        """The checked claims that no source goes against, which only teachers are shown."""
        searched = self.confidential and self.review.fact_search.basis
        return [claim for claim in self.review.claims if searched and not claim.in_doubt]

    @property
    def warnings(self) -> list[str]:
        """Why a teacher should look at this essay."""
        said = (self.review.suspicion, self.review.off_question and OFF_THE_QUESTION)
        return [warning for warning in said if warning and self.confidential]

    @property
    def open_issues(self) -> list[str]:
        """Once a teacher has marked the work, the bot's doubts about its draft are no longer the student's concern."""
        settled = not self.for_teacher and (self._is_edited or any(m.source == "teacher" for m in self.review.marks))
        return [] if settled else issue_lines(self.review.open_issues, in_full=self.confidential)

    @property
    def _is_edited(self) -> bool:
        """Whether a teacher has saved the letter, which fixes its findings."""
        return self.review.findings is not None

    @property
    def _unread(self) -> bool:
        """Whether no model read the essay, which the first note then says."""
        return any(UNJUDGED in note for note in self.review.notes)

    @property
    def _notes(self) -> list[str]:
        notes = sorted(self.review.notes, key=lambda note: UNJUDGED not in note)
        judged = self._is_edited or any(mark.source == "teacher" for mark in self.review.marks)
        return [note.replace(UNJUDGED, "").strip() if judged else note for note in notes]

    def _explained(self, mark: Mark) -> ShownMark:
        """A mark that calibration took to another level loses its reason and its next level: either could belie it."""
        rubric, moved = self.review.rubric, has_moved(mark, self.review.rubric)
        by_teacher = mark.reason in self.review.teachers_words
        above = None if moved else next_level(mark, rubric)
        was = {change.name: change.before for change in (self.changes.movement if self.changes else [])}
        return ShownMark(
            mark,
            level=level_name(mark, rubric),
            reason="" if moved and not by_teacher else attributed(mark.reason, self.review),
            by_teacher=by_teacher,
            aim=(above.name or f"{above.points:g}") if above else "",
            asks=above.description if above else "",
            flag=mark.flag if self.confidential else "",
            before=None if was.get(mark.name) == mark.score else was.get(mark.name),
        )
