"""A review's words as parts that a teacher can change, and what their changes make of it.

The marking form and the teacher's Word file both show these parts, and both are saved through `edited`.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from bot.classroom.draft_grade import DraftGrade
from bot.classroom.marks import GivenMark, Margin, OwnComment, comment_key, laid_over, with_words, words_of
from bot.reports.claims import cited
from bot.reports.letter import entry_of, findings_of
from graphs.marking.levels import has_moved
from graphs.review import UNJUDGED, Comment, Point, Review
from storage.documents import Document
from storage.errors import Refused
from storage.records.runs import Run

# In characters. With its quotations and marks, a letter has to fit in one of Slack's messages.
LONGEST_PART, LONGEST_LETTER, LONGEST_REASON, LONGEST_TITLE = 2000, 7000, 600, 100
_PASSAGES = {"progress": "Since the last draft", "summary": "Summary", "closing": "Closing"}
_LISTS = {"strengths": "Keep", "next_steps": "Change", "findings": "Sources", "proofreading": "Proofreading"}


@dataclass(frozen=True)
class Part:
    """One paragraph or entry of a letter."""

    label: str  # such as "Change 2". No other part of the letter has the same.
    field: str  # of `Review`
    text: str  # an entry's title, if it has one, is the first line
    point: Point | None = None  # of an entry
    about: str = ""  # what the student reads with it: the essay's words, and any source's


@dataclass(frozen=True)
class Edits:
    """What a teacher changed. An empty text drops what it replaces."""

    parts: Mapping[str, str] = field(default_factory=dict)  # by label
    reasons: Mapping[str, str] = field(default_factory=dict)  # by criterion id
    comments: Mapping[str, Comment] = field(default_factory=dict)  # as they are to be, by key
    dropped: Collection[str] | None = None  # the keys of all the comments to drop
    added: Sequence[OwnComment] | None = None  # all of their own comments


@dataclass(frozen=True)
class Editable:
    """A review as a teacher is given it to edit."""

    bots: Review
    essay: Document
    marks: Sequence[GivenMark]
    margin: Margin

    @classmethod
    def of(cls, draft_grade: DraftGrade, run: Run, essay: Document) -> "Editable":
        return cls(draft_grade.bots_review(run), essay, draft_grade.marks_to_approve, draft_grade.margin)

    @cached_property
    def review(self) -> Review:
        """The review as the student gets it if nothing is changed."""
        review = laid_over(self.bots, self.marks, self.margin, self.bots.max, None)
        return review.model_copy(update={"findings": findings_of(review, self.essay)})

    @cached_property
    def parts(self) -> list[Part]:
        """The letter, in the order in which it is read. There is always a summary to write, even if no model did."""
        passages = {name: Part(label, name, getattr(self.review, name) or "") for name, label in _PASSAGES.items()}
        notes = (note.replace(UNJUDGED, "").strip() for note in self.review.notes)
        parts = [
            passages["progress"],
            passages["summary"],
            *(part for name in _LISTS for part in self._entries(name)),
            passages["closing"],
            *(Part(f"Note {number}", "notes", note) for number, note in enumerate(notes, 1)),
        ]
        return [part for part in parts if part.text or part.field == "summary"]

    @cached_property
    def comments(self) -> list[Comment]:
        """The bot's comments in the essay's order, as reworded, and with those that were dropped."""
        return with_words(self.bots, self.margin).all_comments

    @cached_property
    def reasons(self) -> dict[str, str]:
        """The reason that the student is given for each mark, by criterion id."""
        return {
            given.criterion: mark.reason
            if given.criterion in self.margin.reasons or not has_moved(mark, self.review.rubric)
            else ""
            for given, mark in zip(self.marks, self.review.marks, strict=True)
        }

    def edited(self, edits: Edits) -> Margin:
        """Return the margin to store for these edits. Raises `Refused` if they make the letter too long."""
        texts = {
            part.label: edits.parts[part.label].strip()
            for part in self.parts
            if differs(edits.parts.get(part.label, part.text), part.text)
        }
        self._check_lengths(texts)
        dropped = set(self.margin.dropped if edits.dropped is None else edits.dropped)
        changes: dict[str, object] = {
            "added": list(self.margin.added if edits.added is None else edits.added),
            "reasons": self.margin.reasons | dict(self._own_reasons(edits)),
        }
        if texts or edits.comments or dropped != set(self.margin.dropped):
            review = self._reworded(texts, edits.comments, dropped)
            dropped |= self._said_only_by([part for part in self.parts if texts.get(part.label) == ""], review)
            changes |= {"words": words_of(review), "dropped": sorted(dropped)}
        return self.margin.model_copy(update=changes)

    def _entries(self, name: str) -> Iterator[Part]:
        for number, point in enumerate(getattr(self.review, name), 1):
            entry = entry_of(point, self.essay)
            about = (entry.quote and f"On “{entry.quote}”", *map(cited, entry.evidence))
            text = "\n".join(filter(None, (point.title, point.text)))
            yield Part(f"{_LISTS[name]} {number}", name, text, point, " ".join(filter(None, about)))

    def _check_lengths(self, texts: Mapping[str, str]) -> None:
        for label, text in texts.items():
            if len(text) > LONGEST_PART:
                raise Refused(f"“{label}” has {len(text):,} characters, and Slack has room for {LONGEST_PART:,}.")
        length = sum(len(texts.get(part.label, part.text)) for part in self.parts)
        if length > max(LONGEST_LETTER, sum(len(part.text) for part in self.parts)):
            raise Refused(f"The letter has {length:,} characters, and Slack has room for {LONGEST_LETTER:,}.")

    def _own_reasons(self, edits: Edits) -> Iterator[tuple[str, str]]:
        """Yield each reason that was changed, after its criterion's id."""
        for mark in self.marks:
            was = self.reasons[mark.criterion]
            if differs(reason := edits.reasons.get(mark.criterion, was).strip(), was):
                if len(reason) > LONGEST_REASON:
                    raise Refused(f"The reason for “{mark.name}” is over {LONGEST_REASON} characters.")
                yield mark.criterion, reason

    def _reworded(self, texts: Mapping[str, str], comments: Mapping[str, Comment], dropped: Collection[str]) -> Review:
        """Return the review with new words. Where an entry and a comment said the same, rewording one rewords both."""
        saved, comments = with_words(self.bots, self.margin), dict(comments)
        own, letter = list(saved.teachers_words), {name: list[Point | str]() for name in (*_LISTS, "notes")}
        passages: dict[str, str] = {}
        for part in self.parts:
            text, point = texts.get(part.label), part.point
            twin = next((c for c in self.comments if point and _say_the_same(point, c)), None)
            if point and text:
                point = _retitled(point, text)
                if twin and comment_key(twin) not in dropped and point.text != twin.message:
                    comments.setdefault(comment_key(twin), reworded(twin, point.text))
            elif (
                point and twin and text is None and (new := comments.get(comment_key(twin), twin)).message != point.text
            ):
                point = point.model_copy(update={"text": (text := new.message)})
            if text:
                own += _new_words(part.point, point) if point and part.point else [text]
            if part.field in _PASSAGES:
                passages |= {} if text is None else {part.field: text}
            elif text != "":
                letter[part.field].append(point or text or self._note_behind(part))
        margin = {
            name: [comments.get(comment_key(comment), comment) for comment in getattr(saved, name)]
            for name in ("comments", "doubts")
        }
        review = saved.model_copy(update={**passages, **letter, **margin})
        said = {
            *(getattr(review, name) for name in _PASSAGES),
            *review.notes,
            *(words for p in review.points for words in (p.text, p.title)),
        }
        return review.model_copy(update={"teachers_words": sorted(said.intersection(own))})

    def _note_behind(self, part: Part) -> str:
        """Return a note as it is stored, with the words by which it is known to open the letter."""
        return next(note for note in self.review.notes if note.replace(UNJUDGED, "").strip() == part.text)

    def _said_only_by(self, parts: Sequence[Part], review: Review) -> set[str]:
        """Return the keys of the comments that make the points of these parts, and of no entry that is left."""
        return {
            comment_key(comment)
            for comment in review.all_comments
            if any(self._makes_the_point(comment, part) for part in parts)
            and not any(review.rests_on(point, comment) for point in review.points)
        }

    def _makes_the_point(self, comment: Comment, part: Part) -> bool:
        """Say whether a comment says what an entry does. The writer rewords the analysts, so this goes by place."""
        point = part.point
        if point is None or point.place is None:
            return False
        if _say_the_same(point, comment):
            return True
        if comment.source == "teacher":
            return False
        if part.field == "proofreading":
            return comment.kind == "language" and comment.places[0] in (point.place, *point.repeats)
        kinds = ("praise",) if part.field == "strengths" else ("fact",) if point.evidence else ("logic",)
        in_its_sentence = self.essay.sentence_at(point.place.start).overlaps(comment)
        return part.field != "findings" and comment.kind in kinds and in_its_sentence


def reworded(comment: Comment, message: str) -> Comment:
    """Return a comment of the bot's in a teacher's words."""
    return comment.model_copy(update={"message": message, "source": "teacher"})


def differs(text: str, other: str) -> bool:
    """Say whether two texts differ in more than spacing, which forms and word processors change by themselves."""
    return text.split() != other.split()


def _say_the_same(point: Point, comment: Comment) -> bool:
    return point.place == comment.places[0] and point.text == comment.message


def _new_words(old: Point, new: Point) -> list[str]:
    """Return an entry's text if a teacher has changed it, or else its new title."""
    return [new.text] if differs(new.text, old.text) else [new.title] * bool(new.title)


def _retitled(point: Point, typed: str) -> Point:
    """Return an entry with typed words. If it had a title, a short first line is its new one."""
    title, _, text = typed.partition("\n")
    if not (point.title and text.strip() and len(title) <= LONGEST_TITLE):
        title, text = "", typed
    return point.model_copy(update={"title": title.strip(), "text": text.strip()})
