"""The parts of a draft review, by the labels that issues name them with: "mark 2", "step 1", "claim 3"."""

import re
from collections import Counter
from collections.abc import Iterable

from graphs.essay.grounding import words_of
from graphs.essay.state import Draft
from graphs.gate import Issue
from graphs.review import excerpt
from graphs.rubrics import Rubric

WHOLE = "review"
_LABEL = re.compile(r"\b(mark|criterion|strength|step|comment|claim)s?[\W_]*(\d{1,4})\b")
_NOUNS = {"mark": "mark", "strength": "strength", "step": "next step", "comment": "comment", "claim": "fact check"}
_VERBS = {"mark": "redid", "claim": "redid", "comment": "reworded"}


def parts_of(draft: Draft) -> dict[str, object]:
    """What each part says. A withdrawn comment or claim is None: it stays, so that the others keep their numbers."""
    return {
        **{f"mark {mark.criterion}": mark for mark in draft.marks},
        **{f"strength {n}": point for n, point in enumerate(draft.strengths, 1)},
        **{f"step {n}": point for n, point in enumerate(draft.next_steps, 1)},
        **{f"comment {n}": (n, c.message) if c.message else None for n, c in enumerate(draft.comments, 1)},
        **{f"claim {n}": (n, c.verdict, c.evidence) if c.claim else None for n, c in enumerate(draft.claims, 1)},
    }


def label_in(words: str, draft: Draft, rubric: Rubric) -> str:
    """The part that a model means by, say, "Mark 1 (Argument)" or "Evidence"."""
    if found := _LABEL.search(words.casefold()):
        label = f"{found[1].replace('criterion', 'mark')} {int(found[2])}"
    else:
        name = set(words_of(words)) - {"the", "mark", "for", "criterion"}
        named = (n for n, c in enumerate(rubric.criteria, 1) if name == set(words_of(c.name)) - {"the", "for"})
        label = f"mark {next(named, 0)}"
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
    """In words that give no mark away."""
    old, new = ([(_kind(label), part) for label, part in parts_of(d).items() if part] for d in (before, after))
    gone, fresh = Counter(p[0] for p in old if p not in new), Counter(p[0] for p in new if p not in old)
    return [
        f"{verb} {number} {noun}{'s' * (number > 1)}"
        for kind, noun in _NOUNS.items()
        for verb, number in (
            (_VERBS.get(kind, "rewrote"), min(gone[kind], fresh[kind])),
            ("withdrew", gone[kind] - fresh[kind]),
            ("added", fresh[kind] - gone[kind]),
        )
        if number > 0
    ]


def subject_of(issue: Issue, draft: Draft, rubric: Rubric) -> str:
    """An issue's part as a reader would know it, who sees no labels. The words of a blocked part are not repeated."""
    if not parts_of(draft).get(issue.part):
        return ""
    kind, at = _kind(issue.part), int(issue.part.split()[1]) - 1
    if kind == "mark":
        return f"The mark for {rubric.criteria[at].name}" if 0 <= at < len(rubric.criteria) else ""
    if kind == "comment":
        return f"The comment on “{draft.comments[at].excerpt(40)}”"
    if kind == "claim":
        return f"The check of “{excerpt(draft.claims[at].claim, 40)}”"
    point = (draft.next_steps if kind == "step" else draft.strengths)[at]
    return "" if issue.blocking else f"The {_NOUNS[kind]} “{excerpt(point.text, 40)}”"


def _kind(label: str) -> str:
    return label.partition(" ")[0]
