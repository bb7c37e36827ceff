"""A teacher's copy of a review, to mark in Word: writing it, and reading what they changed in it.

The letter and the marks are in boxes, each beside its label, and the comments are in the essay's margin.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from bot.classroom.marks import GivenMark, OwnComment, comment_key
from bot.reports.editing import LONGEST_PART, Editable, Edits, differs, reworded
from bot.reports.word import notes_on
from bot.reports.word_document import Box, Note, WordDocument
from graphs.review import Comment, excerpt
from storage.documents import Document, Span, printable
from storage.documents.feedback import ESSAY_ENDS, ESSAY_FOLLOWS
from storage.documents.marked_copy import MarginComment, MarkedCopy
from storage.errors import Refused

# Teachers keep these files for days, so a change to these words has their files refused.
_HOW = (
    "This is your copy, not the student's. Type in the boxes: an entry that you empty is dropped, with its comments. "
    "Change, delete and add comments in the essay's margin, and leave the essay's own words as they are. "
    "Then send this file to Rubricate, which shows you what changed before it saves anything."
)
_LETTER, _MARKS, _COMMENT = "The letter", "Marks", "Your comment"
_ORIGIN = re.compile(r"Keep this line: Rubricate copy (\S+)/(\d{1,6})/(\d{1,6})/(\w+)")
_SCORE = re.compile(r"(\d{1,9}(?:[.,]\d+)?|[.,]\d+)(?:\s*(?:/|out of)\s*(\d+(?:[.,]\d+)?))?")


@dataclass(frozen=True)
class Origin:
    """What a copy was made from. It is only what the file says: it proves nothing about who may change that review."""

    run_id: str
    drafts: int  # the number of the last that the student had handed in
    grades: int  # that the draft had
    check: str  # a digest of the words and criteria that the copy showed

    @classmethod
    def of(cls, copy: MarkedCopy) -> "Origin | None":
        found = _ORIGIN.search(" ".join(copy.body.split()))
        return cls(found[1], int(found[2]), int(found[3]), found[4]) if found else None

    @property
    def line(self) -> str:
        return f"Keep this line: Rubricate copy {self.run_id}/{self.drafts}/{self.grades}/{self.check}"


@dataclass(frozen=True)
class Returned:
    """What a copy says when it comes back."""

    edits: Edits
    scores: dict[str, float | None]  # by criterion id
    comment: str


def teachers_copy(editable: Editable, title: str, comment: str, origin: Origin) -> bytes:
    """Return the Word file in which a teacher marks one draft."""
    file, review = WordDocument(), editable.review
    file.add(title, "Feedback Title")
    file.add(_HOW, "Feedback Aside")
    file.add(_LETTER, "Feedback Heading")
    file.add_boxes([Box(part.label, part.about, part.text) for part in editable.parts])
    file.add(ESSAY_FOLLOWS, "Feedback Heading")
    notes = (note for each in review.all_comments for note in notes_on(each, review))
    file.add_essay(editable.essay, sorted(notes, key=lambda note: (note.span.start, note.span.end)))
    file.add(ESSAY_ENDS, "Feedback Aside")
    file.add(_MARKS if editable.marks else "", "Feedback Heading")
    file.add_boxes([*_mark_boxes(editable), Box(_COMMENT, "The student sees it under the letter.", comment)])
    file.add(origin.line, "Feedback Aside")
    return file.saved()


def read_back(copy: MarkedCopy, editable: Editable) -> Returned:
    """Return what a teacher made of their copy. Raises `Refused` rather than lose or guess anything in it."""
    essay = _Essay(copy, editable.essay)
    boxes = _boxes_in(copy, [*(part.label for part in editable.parts), *(b.label for b in _mark_boxes(editable))])
    numbered = list(enumerate(editable.marks, 1))
    scores = {mark.criterion: _score(boxes[f"Mark {number}"], mark) for number, mark in numbered}
    reasons = {mark.criterion: boxes[f"Reason {number}"] for number, mark in numbered}
    for mark, bots in zip(editable.marks, editable.bots.marks, strict=True):
        # The bot's reason is not the teacher's own, though calibration may have hidden it since the copy was made.
        if mark.criterion not in editable.margin.reasons and not differs(reasons[mark.criterion], bots.reason):
            del reasons[mark.criterion]
    comments, dropped, added = _Margin(editable, essay).read(copy.comments)
    parts = {part.label: boxes[part.label] for part in editable.parts}
    for text in (boxes[_COMMENT], *(own.message for own in added), *(new.message for new in comments.values())):
        if len(text) > LONGEST_PART:
            raise Refused(f"The comment “{excerpt(text, 40)}” is over {LONGEST_PART:,} characters.")
    return Returned(Edits(parts, reasons, comments, dropped, added), scores, boxes[_COMMENT])


def _mark_boxes(editable: Editable) -> Iterator[Box]:
    for number, mark in enumerate(editable.marks, 1):
        yield Box(f"Mark {number}", f"{mark.name}, out of {mark.max:g}", _as_typed(mark))
        about = "If you change the mark and not the AI's reason, that reason is dropped."
        yield Box(f"Reason {number}", about, editable.reasons[mark.criterion])


def _boxes_in(copy: MarkedCopy, labels: Sequence[str]) -> dict[str, str]:
    """Return what each box holds, by its label. One whose row was deleted holds nothing."""
    known, found = {*labels, _COMMENT}, dict[str, str]()
    for first, *rest in filter(any, copy.rows):
        label = " ".join(first.partition("\n")[0].split())
        if label not in known or label in found or len(rest) != 1:
            words = excerpt(" ".join([label, *rest]), 60)
            raise Refused(f"I do not know the row “{words}”. Keep the labels as they are, and type in the boxes.")
        found[label] = printable(rest[0])
    return dict.fromkeys(known, "") | found


def _score(typed: str, mark: GivenMark) -> float | None:
    """Return the mark in a box, typed as "3", "2,5" or "3 / 4"."""
    if typed == _as_typed(mark):
        return mark.score
    found = _SCORE.fullmatch(typed)
    score, top = (float((part or str(mark.max)).replace(",", ".")) for part in found.groups()) if found else (-1, 0)
    if not 0 <= score <= mark.max or top != mark.max:
        has = f"has “{excerpt(typed, 20)}”" if typed else "has no mark"
        raise Refused(f"“{mark.name}” {has}. Give it one from 0 to {mark.max:g}.")
    return score


def _as_typed(mark: GivenMark) -> str:
    return "" if mark.score is None else f"{mark.score:g}"


class _Essay:
    """The essay in a copy, matched with the stored one letter by letter, since a word processor changes spacing."""

    def __init__(self, copy: MarkedCopy, essay: Document) -> None:
        start, end = copy.body.find(ESSAY_FOLLOWS) + len(ESSAY_FOLLOWS), copy.body.rfind(ESSAY_ENDS)
        if ESSAY_FOLLOWS not in copy.body or end < start:
            raise Refused("The lines above and below the essay are gone, so I cannot tell where it is.")
        self.document, self._start, self._end = essay, start, end
        self._in_copy = _letters(copy.body, start, end)
        self._in_essay = [n for span in essay.paragraphs for n in _letters(essay.text, span.start, span.end)]
        theirs, ours = "".join(copy.body[n] for n in self._in_copy), "".join(essay.text[n] for n in self._in_essay)
        if theirs != ours:
            at = next(
                (n for n, (a, b) in enumerate(zip(theirs, ours, strict=False)) if a != b), min(len(theirs), len(ours))
            )
            sentence = essay.quote(essay.sentence_at(self._in_essay[min(at, len(ours) - 1)]))
            raise Refused(
                f"The essay's own words were changed, at “{excerpt(sentence, 60)}”. Undo that, and say it in a comment."
            )
        _, *before = copy.body[: start - len(ESSAY_FOLLOWS)].strip().split("\n")  # the title is theirs to change
        for line in (*before, *copy.body[end + len(ESSAY_ENDS) :].split("\n")):
            if (words := " ".join(line.split())) not in ("", _HOW, _LETTER, _MARKS) and not _ORIGIN.fullmatch(words):
                raise Refused(f"“{excerpt(words, 60)}” is outside the boxes, so the student would not get it.")

    def letters_under(self, comment: MarginComment) -> tuple[int, int]:
        """Return which of the essay's letters a comment is on."""
        if comment.place is None or comment.place[1] < self._start or comment.place[0] > self._end:
            words = excerpt(comment.text, 60)
            raise Refused(f"The comment “{words}” is not on the essay. Move it there, or put its words in a box.")
        return bisect_left(self._in_copy, comment.place[0]), bisect_left(self._in_copy, comment.place[1])

    def letters_in(self, span: Span) -> tuple[int, int]:
        return bisect_left(self._in_essay, span.start), bisect_left(self._in_essay, span.end)

    def comment_on(self, letters: tuple[int, int], message: str) -> OwnComment:
        """Return a teacher's comment on these letters. One that is on none goes on the sentence that it follows."""
        first, past = letters
        if first < past:
            span = Span(start=self._in_essay[first], end=self._in_essay[past - 1] + 1)
        else:
            span = self.document.sentence_at(self._in_essay[max(first - 1, 0)])
        return OwnComment(start=span.start, end=span.end, quote=self.document.quote(span), message=message)


def _letters(text: str, start: int, end: int) -> list[int]:
    """Return the places of the characters that are no kind of space."""
    return [n for n in range(start, end) if text[n].isprintable() and not text[n].isspace()]


class _Margin:
    """The notes that a copy was given, matched with the comments that it came back with."""

    def __init__(self, editable: Editable, essay: _Essay) -> None:
        self._editable, self._essay, review = editable, essay, editable.review
        self._given = [(comment, notes_on(comment, review)) for comment in review.all_comments]

    def read(self, found: Sequence[MarginComment]) -> tuple[dict[str, Comment], set[str], list[OwnComment]]:
        """Return the bot's comments that were changed, by key, the keys of all dropped, and the teacher's own."""
        left = list(found)
        kept = self._matched(left)
        changed, dropped, added = dict[str, Comment](), set(self._editable.margin.dropped), list[OwnComment]()
        for comment, (first, *repeats) in self._given:
            now = kept.get(id(first))
            message = now and (_message(now.text, first) if differs(now.text, first.text) else comment.message)
            still = [Span(start=note.span.start, end=note.span.end) for note in repeats if id(note) in kept]
            if comment not in self._editable.comments:
                own = comment.model_dump(include={"start", "end", "quote"})
                added += [OwnComment(**own, message=message)] if message else []
            elif not message:
                dropped.add(comment_key(comment))
            elif message != comment.message or still != comment.repeats:
                new = comment if message == comment.message else reworded(comment, message)
                changed[comment_key(comment)] = new.model_copy(update={"repeats": still})
        added += [self._essay.comment_on(self._essay.letters_under(new), printable(new.text)) for new in left]
        before = self._editable.margin.added
        return changed, dropped, sorted(added, key=lambda c: before.index(c) if c in before else len(before))

    def _matched(self, left: list[MarginComment]) -> Mapping[int, MarginComment]:
        """Take from `left` the comment that each note has become, and return those by their notes' `id`.

        A note is known by its words and place, or else by its words. One with new words is known by its place, with
        its title or its author.
        """
        every, firsts = [note for _, notes in self._given for note in notes], [notes[0] for _, notes in self._given]

        def same_words(note: Note, comment: MarginComment) -> bool:
            return not differs(note.text, comment.text)

        def same_place(note: Note, comment: MarginComment) -> bool:
            return self._essay.letters_in(note.span) == self._essay.letters_under(comment)

        matched: dict[int, MarginComment] = {}
        for notes, is_it in (
            (every, lambda note, comment: same_words(note, comment) and same_place(note, comment)),
            (every, same_words),
            (firsts, lambda note, comment: same_place(note, comment) and _has_its_title(comment.text, note)),
            (firsts, lambda note, comment: same_place(note, comment) and comment.author == note.author),
        ):
            for note in notes:
                if id(note) not in matched and (comment := next((c for c in left if is_it(note, c)), None)):
                    matched[id(note)] = comment
                    left.remove(comment)
        return matched


def _has_its_title(text: str, note: Note) -> bool:
    return bool(note.title) and text.startswith(f"{note.title}:")


def _message(text: str, note: Note) -> str:
    """Return a changed note's own words, without the title and the sources that were printed with them."""
    text = text.removeprefix(f"{note.title}:") if note.title else text
    own = (line for line in text.split("\n") if all(differs(line, source) for source in note.paragraphs[1:]))
    return printable("\n".join(own)).strip()
