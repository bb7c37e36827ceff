"""Which fault matters most: the argument's before the language's, and then the one that costs the most marks."""

from collections import Counter
from collections.abc import Sequence

from graphs.essay.topics import LESSONS
from graphs.review import Comment, Mark
from graphs.rubrics import Criterion, Rubric
from storage.text.stems import stems

_LANGUAGE = "language grammar spelling punctuation mechanics conventions vocabulary style accuracy errors"
_OTHER_SIDE = "counter counterargument counterclaim rebuttal objection opposing views perspectives"
_ORDER = "organisation organization structure coherence cohesion flow transitions"
_TASK = "task question prompt relevance focus"
_OF_A_KIND = {"language": _LANGUAGE, "source": "sources citations citing references referencing evidence research"}
# The words by which a rubric names what each fault of argument bears on.
_CUES = {
    "Thesis": "thesis position claim argument focus",
    "Unsupported claim": "evidence support examples sources development",
    "Fallacy": "reasoning logic analysis argument evidence",
    "Counter-argument": _OTHER_SIDE,
    "No counter-argument": _OTHER_SIDE,
    "Conclusion": f"conclusion {_ORDER}",
    **dict.fromkeys(("Coherence", "Flow", "Repetition"), _ORDER),
    **dict.fromkeys(("Off the question", "Paragraph off the question"), _TASK),
}


def ranked(comments: Sequence[Comment], marks: Sequence[Mark], rubric: Rubric | None) -> list[Comment]:
    """A teacher's come first. Within the argument, and the language, one of each topic comes before a second of any."""
    lost = {
        mark.name: mark.weight * (1 - mark.score / mark.max) for mark in marks if mark.score is not None and mark.max
    }
    criteria = rubric.criteria if rubric and lost else []
    costs = {c.topic: _cost(c, criteria, lost) for c in {c.topic: c for c in comments}.values()}
    places = Counter(c.topic for c in comments for _ in (c, *c.repeats))
    seen: Counter[str] = Counter()
    keys = []
    for number, comment in enumerate(comments):
        topic, language = comment.topic, comment.kind == "language"
        times = places[topic] if language else 1  # a slip costs marks each time that it is made
        own = (1 + language, seen[topic], -costs[topic] * times, -times, number)
        keys.append((0, 0, 0.0, comment.start, number) if comment.source == "teacher" else own)
        seen[topic] += 1
    return [comments[key[-1]] for key in sorted(keys)]


def about_language(text: str) -> bool:
    """Whether a piece of advice is about spelling and the like, and not about the argument."""
    words = set(stems(text))
    return bool(words & set(stems("spelling grammar punctuation proofread typos commas apostrophes"))) and not (
        words & set(stems("argument evidence thesis claim objection"))
    )


def _cost(comment: Comment, criteria: Sequence[Criterion], lost: dict[str, float]) -> float:
    """The marks lost on the criterion that is most plainly about this fault."""
    lesson = LESSONS.get(comment.topic)
    cues = set(stems(f"{comment.topic} {_OF_A_KIND.get(comment.kind) or _CUES.get(comment.topic, '')}"))

    def fit(criterion: Criterion) -> tuple[bool, int, int]:
        wording = " ".join([criterion.description, *(level.description for level in criterion.levels)])
        same_trait = lesson is not None and lesson.trait == criterion.trait
        return same_trait, len(cues.intersection(stems(criterion.name))), len(cues.intersection(stems(wording)))

    nearest = max(criteria, key=fit, default=None)
    return lost.get(nearest.name, 0) if nearest and any(fit(nearest)) else 0
