"""The parts of a draft review, by the labels that issues name them with: "mark 2", "step 1", "summary"."""

import re
from collections import Counter
from collections.abc import Iterable

from graphs.essay.briefing import criterion_name, describe_doubts, describe_letter
from graphs.essay.state import Draft
from graphs.gate import Issue
from graphs.prompts import tagged
from graphs.review import Point, excerpt
from graphs.rubrics import Rubric
from storage.text.words import folded_words

WHOLE = "review"
CHOICE = "letter"  # which changes the letter has, and in what order
PASSAGES = ("progress", "summary", "closing")
_NUMBERED = re.compile(r"\b(mark|criterion|strength|step|change|pattern|claim)s?[\W_]*(\d{1,4})\b")
_ALSO_CALLED = {"criterion": "mark", "change": "step"}
_NOUNS = {
    "progress": "opening",
    "summary": "summary",
    "strength": "strength",
    "step": "change",
    "pattern": "pattern",
    "closing": "closing",
    "mark": "mark",
    "claim": "fact check",
}


def points_of(draft: Draft) -> dict[str, Point]:
    lists = {"strength": draft.strengths, "step": draft.next_steps, "pattern": draft.proofreading}
    return {f"{kind} {n}": point for kind, points in lists.items() for n, point in enumerate(points, 1)}


def parts_of(draft: Draft) -> dict[str, object]:
    """What each part says. A withdrawn claim is None: it stays, so that the others keep their numbers."""
    return {
        CHOICE: (CHOICE, draft.next_steps),
        **{name: getattr(draft, name) or None for name in PASSAGES},
        **points_of(draft),
        **{f"mark {mark.criterion}": mark for mark in draft.marks},
        **{f"claim {n}": (n, c.verdict, c.evidence) if c.claim else None for n, c in enumerate(draft.claims, 1)},
    }


def describe_draft(draft: Draft, rubric: Rubric) -> str:
    """The letter, the claims that the student is told of, and the marks, each behind its label."""
    marks = "\n".join(
        f"mark {m.criterion} ({criterion_name(rubric, m.criterion) or 'no such criterion'}, "
        f"{'no score' if m.score is None else f'score {m.score:g}'}): {m.reason}"
        for m in draft.marks
    )
    return tagged("review", "\n\n".join(filter(None, (describe_letter(draft), describe_doubts(draft.claims), marks))))


def label_in(words: str, draft: Draft, rubric: Rubric) -> str:
    """The part that a model means by, say, "Mark 1 (Argument)" or "Evidence"."""
    name = set(folded_words(words)) - {"the", "mark", "for", "criterion"}
    if found := _NUMBERED.search(words.casefold()):
        label = f"{_ALSO_CALLED.get(found[1], found[1])} {int(found[2])}"
    else:
        named = (n for n, c in enumerate(rubric.criteria, 1) if name == set(folded_words(c.name)) - {"the", "for"})
        label = next((part for part in (CHOICE, *PASSAGES) if name == {part}), f"mark {next(named, 0)}")
    return label if label in parts_of(draft) else WHOLE


def unanswered(issues: Iterable[Issue], faulted: Draft, draft: Draft) -> list[Issue]:
    """The issues of `faulted` whose parts `draft` has too, word for word, under the labels that they have there."""
    if draft == faulted:
        return list(issues)
    said, parts = parts_of(faulted), parts_of(draft)
    return [
        issue.model_copy(update={"part": label})
        for issue in issues
        for label, part in parts.items()
        if part and part == said.get(issue.part) and _kind(label) == _kind(issue.part)
    ]


def what_changed(before: Draft, after: Draft) -> list[str]:
    """Says what a revision did, in words that give no mark away."""
    old, new = ([(_kind(label), part) for label, part in parts_of(d).items() if part] for d in (before, after))
    gone, fresh = Counter(p[0] for p in old if p not in new), Counter(p[0] for p in new if p not in old)
    done = [
        f"{verb} the {noun}" if kind in PASSAGES else f"{verb} {number} {noun}{'s' * (number > 1)}"
        for kind, noun in _NOUNS.items()
        for verb, number in (
            ("redid" if kind in ("mark", "claim") else "rewrote", min(gone[kind], fresh[kind])),
            ("withdrew", gone[kind] - fresh[kind]),
            ("added", fresh[kind] - gone[kind]),
        )
        if number > 0
    ]
    only_reordered = gone[CHOICE] and not (gone["step"] or fresh["step"])
    return [*done, "put the changes in another order"] if only_reordered else done


def subject_of(issue: Issue, draft: Draft, rubric: Rubric) -> str:
    """An issue's part as a reader would know it, who sees no labels. The words of a blocked part are not repeated."""
    if not parts_of(draft).get(issue.part):
        return ""
    kind, _, number = issue.part.partition(" ")
    if not number:
        return f"The {_NOUNS.get(kind, kind)}"
    if kind == "mark":
        return (name := criterion_name(rubric, int(number))) and f"The mark for {name}"
    if kind == "claim":
        return f"The check of “{excerpt(draft.claims[int(number) - 1].claim, 40)}”"
    point = points_of(draft)[issue.part]
    return f"A {_NOUNS[kind]}" if issue.blocking else f"The {_NOUNS[kind]} “{excerpt(point.title or point.text, 40)}”"


def _kind(label: str) -> str:
    return label.partition(" ")[0]
