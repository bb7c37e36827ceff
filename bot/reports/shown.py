"""What a review shows to whom. The thread, the terminal and the Word file only format this."""

from dataclasses import dataclass
from functools import cached_property

from bot.reports.issues import issue_lines
from graphs.claims import Claim
from graphs.essay.changes import Changes
from graphs.essay.priority import ranked
from graphs.marking.levels import level_name, next_level
from graphs.review import Comment, Mark, Point, Review
from storage.documents import Document

HELD = "Your marks are held until a teacher approves them. The comments are yours to use now."
_NO_ADVICE = "I found nothing to advise."


@dataclass(frozen=True)
class ShownMark:
    mark: Mark
    level: str  # its name, or the two that the mark lies between
    aim: str  # the next level's name, or its points
    asks: str  # what the next level asks for
    flag: str

    @property
    def range(self) -> tuple[float, float] | None:
        low, high = self.mark.low, self.mark.high
        return (low, high) if low is not None and high is not None and low != high else None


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
    held: str = HELD  # what stands in place of held marks
    teacher: str = "Your teacher"  # the author of a teacher's comments in the Word file

    @property
    def confidential(self) -> bool:
        """Whether only teachers will read it."""
        return self.for_teacher and not self.public

    @cached_property
    def criteria(self) -> list[ShownMark]:
        return [self._explained(mark) for mark in self.review.marks] if self.marks else []

    @property
    def caption(self) -> str:
        """The line that says how the marks stand."""
        return self.standing if self.marks else self.held

    @property
    def from_teacher(self) -> str:
        return self.teacher_comment if self.marks else ""

    @property
    def since(self) -> Changes | None:
        if self.changes is None:
            return None
        groups = {name: self._ranked(group) for name, group in self.changes if name != "movement"}
        return Changes(movement=self.changes.movement if self.marks else [], **groups)

    @property
    def strengths(self) -> list[Point]:
        return self.review.praise(with_marks=self.marks)

    @property
    def steps(self) -> list[Point]:
        """Without any that only repeats a comment."""
        said = [comment.message for comment in self.review.comments if comment.message]
        steps = [
            step for step in self.review.advice(self.marks) if not any(step.text.endswith(words) for words in said)
        ]
        return steps if steps or self.review.all_comments else [Point(text=_NO_ADVICE)]

    @cached_property
    def comments(self) -> list[Comment]:
        """The most important first. A claim speaks for a comment on its facts."""
        claimed = {(claim.start, claim.end) for claim in self.claims}
        own = [
            c
            for c in self.review.comments
            if c.source == "teacher" or c.kind != "fact" or (c.start, c.end) not in claimed
        ]
        return self._ranked(own)

    @property
    def claims(self) -> list[Claim]:
        """With nothing to check against, one note says so for them all."""
        searched = bool(self.review.fact_search.basis)
        return [claim for claim in self.review.claims if searched or claim.evidence or claim.verdict != "unverified"]

    @property
    def suspicion(self) -> str:
        return self.review.suspicion if self.confidential else ""

    @property
    def open_issues(self) -> list[str]:
        """Once a teacher has marked the work, the bot's doubts about its draft are no longer the student's concern."""
        settled = not self.for_teacher and any(mark.source == "teacher" for mark in self.review.marks)
        return [] if settled else issue_lines(self.review.open_issues, in_full=self.confidential)

    def _ranked(self, comments: list[Comment]) -> list[Comment]:
        """Held marks have no say in the order."""
        return ranked(comments, self.review.marks if self.marks else [], self.review.rubric)

    def _explained(self, mark: Mark) -> ShownMark:
        rubric = self.review.rubric
        above = next_level(mark, rubric)
        aim, asks = (above.name or f"{above.points:g}", above.description) if above else ("", "")
        return ShownMark(mark, level_name(mark, rubric), aim, asks, mark.flag if self.confidential else "")
