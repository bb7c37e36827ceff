"""What the model is shown: all that a teacher would have in front of them, and the parts of a review."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from graphs.claims import Claim
from graphs.essay.state import EssayContext, EssayState, Guidance, Submission, submission_of
from graphs.facts.research import Research, in_turn, retrieve
from graphs.prompts import essay_material, prompt, tagged
from graphs.review import Comment, Letter, Point, excerpt
from graphs.revisions.changes import Earlier, changed_sentences
from graphs.rubrics import Criterion, Rubric
from storage.documents import Document
from storage.library import Passage

NONE = "(none)"
MOST_PASSAGES = 6
_MOST_SEARCHES = 8
_RELATED = 0.3  # the least cosine between a passage and the question or a paragraph
_LONGEST_QUOTE = 80


def class_briefing(state: EssayState, context: EssayContext, *instructions: str) -> str:
    """Return what a step's prompt has for every essay of a class: the assignment, the guidance and its instructions."""
    submission = submission_of(state)
    parts = [describe_assignment(submission, context.rubric(state)), describe_guidance(submission.guidance)]
    return "\n\n".join(filter(None, [*parts, *instructions]))


def essay_briefing(state: EssayState, context: EssayContext, *, with_readings: bool = True) -> str:
    """Return the essay, with what a teacher would know about it."""
    essay, submission = context.essay(state), submission_of(state)
    parts = [
        _describe_send_back(state.get("guidance", "")),
        essay_material(essay),
        _describe_length(essay),
        describe_which_draft(submission),
        describe_revision(context.earlier, essay) if context.earlier else "",
        _describe_last_faults(submission.last_faults),
        _describe_disclosures(state.get("disclosures", [])),
        describe_language(submission.feedback_language),
        describe_readings(readings_of(state)) if with_readings else "",
    ]
    return "\n\n".join(filter(None, parts))


def relevant_readings(queries: Sequence[str], research: Research) -> list[Passage]:
    """The library's nearest passages. Each query gets its best before any gets a second."""
    if not queries or not research.library.version():
        return []
    found = [retrieve(query, research, 3, _RELATED).passages for query in queries[:_MOST_SEARCHES] if query.strip()]
    distinct = {passage.text: passage for passage in in_turn(found)}
    return list(distinct.values())[:MOST_PASSAGES]


def longest_paragraphs(essay: Document) -> list[str]:
    return sorted(map(essay.quote, essay.paragraphs), key=len, reverse=True)


def readings_of(state: EssayState) -> list[Passage]:
    return [Passage.model_validate(passage) for passage in state.get("readings", [])]


def numbered_criteria(rubric: Rubric) -> dict[int, Criterion]:
    """The criteria that an essay can show, by the number that the model knows them by."""
    return {number: criterion for number, criterion in enumerate(rubric.criteria, 1) if not criterion.teacher_only}


def criterion_name(rubric: Rubric, number: int) -> str:
    return criterion.name if (criterion := numbered_criteria(rubric).get(number)) else ""


def describe_assignment(submission: Submission, rubric: Rubric | None) -> str:
    unset = "No question was set, so judge the essay by what it sets out to do."
    parts = [
        tagged("question", submission.question) if submission.question else unset,
        submission.min_words and f"It should have at least {submission.min_words:,} words.",
        submission.max_words and f"It should have at most {submission.max_words:,} words.",
        rubric and _describe_rubric(rubric),
        submission.feedback_only and "It is for feedback only. No marks are given, and the rubric says what to aim at.",
    ]
    return "\n".join(part for part in parts if part)


def describe_guidance(guidance: Guidance) -> str:
    """Return the teacher's standing guidance, with how far it goes, or nothing if they have given none."""
    parts = [
        guidance.course and tagged("course_guidance", guidance.course),
        guidance.assignment and tagged("assignment_guidance", guidance.assignment),
        guidance.course and guidance.assignment and "Where the two differ, follow the assignment's.",
    ]
    said = "\n".join(filter(None, parts))
    return said and prompt("graphs.essay", "guidance", guidance=said)


def describe_which_draft(submission: Submission) -> str:
    """Return which draft this is, if there is guidance, which may treat a first draft differently."""
    return f"This is the student's draft {submission.draft_number}." if submission.guidance.has_orders else ""


def describe_voice(voice: Sequence[str]) -> str:
    """Return the teacher's own comments for the writer to sound like, or nothing if they have accepted none."""
    comments = "\n".join(f"- {' '.join(comment.split())}" for comment in voice)
    return comments and prompt("graphs.essay", "voice", comments=tagged("teachers_comments", comments))


def describe_language(language: str) -> str:
    said = f"All that is said to the student is in {language}. Quotations and corrections keep the essay's language."
    return said if language else ""


def describe_readings(passages: Sequence[Passage]) -> str:
    lines = "\n".join(f"From “{passage.source}”: {' '.join(passage.text.split())}" for passage in passages)
    return f"These passages of the course's readings may bear on it:\n{tagged('readings', lines)}" if passages else ""


def describe_revision(earlier: Earlier, essay: Document) -> str:
    """The last letter, and what has changed in the essay since."""
    changed = _as_ranges(changed_sentences(earlier.document, essay)) or "none"
    return (
        f"This is a revision of a draft of {earlier.document.words:,} words. New or changed sentences: {changed}. "
        f"The student was sent this letter on that draft:\n{tagged('last_letter', describe_letter(earlier.review))}"
    )


def describe_letter(letter: Letter) -> str:
    """The letter in the order in which the student reads it, with the label of each part."""
    lines = [
        letter.progress and f"progress: {letter.progress}",
        letter.summary and f"summary: {letter.summary}",
        *_points("strength", letter.strengths),
        *_points("step", letter.next_steps),
        *_points("pattern", letter.proofreading),
        letter.closing and f"closing: {letter.closing}",
    ]
    return "\n".join(filter(None, lines)) or NONE


def describe_comments(essay: Document, comments: Sequence[Comment]) -> str:
    lines = []
    for number, comment in enumerate(comments, 1):
        times = f", {len(comment.repeats) + 1} times" if comment.repeats else ""
        words = f" “{excerpt(comment.quote, _LONGEST_QUOTE)}”" if comment.kind in ("language", "source") else ""
        about = f"{comment.kind}, sentence {essay.sentence_at(comment.start).number}, {comment.topic}{times}"
        lines.append(f"note {number} ({about}){words}: {comment.message}")
    return "\n".join(lines) or NONE


def describe_doubts(claims: Sequence[Claim]) -> str:
    """The claims that a source goes against, by their numbers among all the claims. A student is told of no other."""
    lines = []
    for number, claim in enumerate(claims, 1):
        if claim.in_doubt:
            lines.append(f"claim {number} (sentence {claim.sentence}, {claim.verdict}): {claim.claim}")
            lines += [f"  evidence from {item.source}: “{item.quote}”" for item in claim.evidence]
    return "\n".join(lines)


def _describe_length(essay: Document) -> str:
    """Return the essay's length and its paragraphs', which do not show when each sentence has its own line."""
    lengths = sorted((len(text.split()) for text in longest_paragraphs(essay)), reverse=True)
    return f"The essay has {essay.words:,} words. Its longest paragraphs have {', '.join(map(str, lengths[:3]))}."


def _describe_send_back(note: str) -> str:
    return f"The teacher sent an earlier review back with this guidance. Follow it:\n{note}" if note else ""


def _describe_last_faults(faults: Sequence[str]) -> str:
    listed = "\n".join(f"- {' '.join(fault.split())}" for fault in faults)
    return listed and prompt("graphs.essay", "last_faults", faults=tagged("earlier_assignment", listed))


def _describe_disclosures(sentences: Sequence[int]) -> str:
    said = "A person at the school is following up what these sentences say, so neither quote nor mention them: {}."
    return said.format(_as_ranges(sentences)) if sentences else ""


def _describe_rubric(rubric: Rubric) -> str:
    lines = []
    for number, criterion in numbered_criteria(rubric).items():
        scale = f"{criterion.min:g} to {criterion.max:g}"
        lines.append(f"Criterion {number}: {criterion.name} (score {scale}). {criterion.description}".strip())
        for level in criterion.levels:
            points = f"{level.points:g}" if level.min_points is None else f"{level.min_points:g}-{level.points:g}"
            lines.append(f"  {points}: {' - '.join(filter(None, (level.name, level.description)))}")
    return tagged("rubric", "\n".join(lines))


def _points(label: str, points: Sequence[Point]) -> Iterator[str]:
    for number, point in enumerate(points, 1):
        times = f"({point.count} times)" if point.count > 1 else ""
        said = (point.title, point.criterion and f"({point.criterion})", times, point.quote and f"“{point.quote}”")
        yield " ".join(filter(None, (f"{label} {number}:", *said, *point.text.splitlines())))


def _as_ranges(numbers: Sequence[int]) -> str:
    runs = ([n for _, n in run] for _, run in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
