"""What a review shows to whom: the same in the thread, the terminal and the Word file."""

import io
import json
from dataclasses import replace

import docx
import pytest

from bot.features.reviews.views import review_message
from bot.reports.shown import HELD, Shown
from bot.reports.terminal import review_lines
from bot.reports.word import word_file
from graphs.citations.comments import Topic
from graphs.claims import Claim, Evidence, FactReport
from graphs.gate import Issue, Round
from graphs.marking.levels import level_name, next_level
from graphs.review import UNJUDGED, Comment, Mark, Point, Review
from graphs.revisions.changes import Changes, Movement
from graphs.rubrics import Criterion, Level, Rubric
from storage.documents import Span, from_text

ESSAY = from_text(
    "Our town should keep its ferry. The ferry caries 900 people a day across the estuary to work. "
    "Everybody hates the bridge. Tickets is cheap. So it must stay."
)
NAMES = {1: "Emerging", 2: "Secure", 3: "Masterly"}


def criterion(name):
    levels = [Level(points=n, name=word, description=f"{name} of grade {'ABC'[-n]}") for n, word in NAMES.items()]
    return Criterion(name=name, weight=3, levels=levels)


def mark(name, score, **more):
    return Mark(**{"name": name, "score": score, "max": 3, "weight": 3, "source": "model", **more})


def place(words):
    return {"start": (start := ESSAY.text.index(words)), "end": start + len(words)}


def comment(words, topic, kind="logic", **more):
    return Comment(**place(words), kind=kind, topic=topic, quote=words, message=f"Mend {topic.lower()}.", **more)


def point(words, text, **more):
    return Point(text=text, quote=words, place=Span(**place(words)), **more)


SENTENCE = "The ferry caries 900 people a day across the estuary to work."
CLAIM = Claim(**place(SENTENCE), claim=SENTENCE, sentence=2, verdict="unverified", reason="There are no readings.")
REVIEW = Review(
    status="passed",
    max=9,
    rubric=Rubric(criteria=[criterion("Support"), criterion("Rebuttal"), criterion("Mechanics")]),
    marks=[mark("Support", 2, flag="FLAGGED", sentences=[2]), mark("Rebuttal", 1.5), mark("Mechanics", 1)],
    summary="You want the ferry kept, and never say what it costs.",
    strengths=[point("keep its ferry", "A reader knows your side at once.")],
    next_steps=[point("So it must stay.", "Price the refit.", title="Count the cost", criterion="Support")],
    proofreading=[point("caries", "It has two r's.", title="Double letters", count=3)],
    closing="Start with the price.",
    comments=[
        comment("caries", "Spelling", "language"),
        comment("Everybody hates", "Unsupported claim"),
        comment("So it must stay", "Counter-argument"),
    ],
    open_issues=[Issue(kind="vague", part="step 1", message="OBJECTED")],
    suspicion="SUSPECTED",
)
SHOWN = Shown(REVIEW, ESSAY)


def thread(shown):
    return json.dumps(review_message(shown, "run", with_rounds=True).blocks, ensure_ascii=False)


def terminal(shown):
    return "\n".join(review_lines(shown))


def opened(shown):
    return docx.Document(io.BytesIO(word_file(shown)))


def word(shown):
    return "\n".join(part.text for part in (*opened(shown).paragraphs, *opened(shown).comments))


def changed(**parts):
    return replace(SHOWN, review=REVIEW.model_copy(update=parts))


everywhere = pytest.mark.parametrize("output", [thread, terminal, word])


@everywhere
def test_the_letter_comes_first_and_whole_and_the_loop_last(output):
    text = output(changed(rounds=[Round(number=1, score=1, bar=0.9)]))
    letter = (REVIEW.summary, "Keep", "knows your side", "1. Count the cost", "(Support)", "So it must stay.")
    rest = ("Price the refit.", "Double letters", "3×", "caries", REVIEW.closing, "Written by AI", "Total: 4.5 / 9")
    at = 0
    for part in (*letter, *rest, "still found" if output is not terminal else "quality 1.00"):
        at = text.index(part, at)


def test_the_thread_has_no_scores_that_its_receipt_holds_and_no_comment_from_the_margin():
    text = json.dumps(review_message(changed(rounds=[Round(number=1, score=1, bar=0.9)]), "run").blocks)

    assert "quality" not in text and "Mend" not in text and "Every comment is in the Word file" in text


@everywhere
def test_each_mark_names_its_level(output):
    assert all(part in output(SHOWN) for part in ("2 / 3, Secure", "1.5 / 3, between Emerging and Secure"))


def test_ranges_and_sources_are_for_teachers_and_next_levels_are_in_the_word_file():
    shown = changed(marks=[mark("Support", 2, low=1, high=3)])

    assert "likely 1–3" in thread(replace(shown, for_teacher=True)) and "model's mark" not in thread(shown)
    assert "likely" not in thread(shown) + word(shown) and "For Masterly: Support of grade A" in word(shown)


@pytest.mark.parametrize("output", [terminal, word])
@pytest.mark.parametrize(("score", "explained"), [(2.4, True), (1.7, False)])
def test_a_mark_that_was_moved_to_another_level_shows_no_reason_or_next_level(output, score, explained):
    text = output(changed(marks=[mark("Rebuttal", score, model_score=2, source="calibrated", reason="You answer it.")]))

    assert ("You answer it." in text, "of grade" in text) == (explained, explained)


@everywhere
def test_with_no_model_it_says_so_first_until_a_teacher_has_marked_it(output):
    first = "This is proofreading and source checks only."
    bare = {"summary": None, "strengths": [], "next_steps": [], "proofreading": [], "comments": [], "closing": ""}
    shown = changed(**bare, notes=["Facts were not checked.", f"{first} {UNJUDGED}"])
    marked = replace(shown, review=shown.review.model_copy(update={"marks": [mark("Support", 1, source="teacher")]}))
    text = output(shown)

    assert text.index(f"{first} {UNJUDGED}") < text.index("found nothing to correct") < text.index("Facts were not")
    assert first in output(marked) and UNJUDGED not in output(marked)


def test_only_a_teacher_is_told_that_an_essay_may_be_off_the_question():
    shown = changed(off_question=True)

    assert "other than the question" in thread(replace(shown, for_teacher=True))
    assert "other than the question" not in thread(shown) + word(replace(shown, for_teacher=True))


@pytest.mark.parametrize(
    ("score", "name", "above"),
    [
        (0, "below Fair", "Fair"),
        (3, "Fair", "Good"),
        (5, "Fair", "Good"),
        (7.5, "between Good and Best", "Best"),
        (9, "Best", None),
    ],
)
def test_levels_that_are_ranges(score, name, above):
    bands = [("Best", 8, 10), ("Good", 5, 7), ("Fair", 1, 5)]
    levels = [Level(name=n, min_points=low, points=top, description=n) for n, low, top in bands]
    rubric, given = Rubric(criteria=[Criterion(name="A", weight=10, levels=levels)]), mark("A", score, max=10)

    assert (level_name(given, rubric), getattr(next_level(given, rubric), "name", None)) == (name, above)


@everywhere
def test_held_marks_show_no_number_level_standing_or_movement(output):
    moved = Changes(movement=[Movement(name="Support", before=1, after=2)], resolved=[], still_open=[])
    held = replace(SHOWN, marks=False, standing="PASSES", teacher_comment="WELL DONE", changes=moved)
    text = output(held)

    assert HELD in text and "Price the refit." in text
    assert not [p for p in (*NAMES.values(), "of grade", "4.5", "(was", "PASSES", "WELL DONE") if p in text]
    assert "Marks come on Friday." in output(replace(held, held="Marks come on Friday."))


@everywhere
@pytest.mark.parametrize(
    ("step", "tells"),
    [
        ("Your support is Emerging, so name the timetable.", True),
        ("By the measures, you are strongest in: Support.", True),
        ("Secure your case: name the timetable.", False),
        ("Add 2 sources from 1990 to 2000, such as the timetable.", False),
    ],
)
def test_an_earlier_releases_advice_that_names_a_level_is_held_with_the_marks(output, step, tells):
    shown = replace(SHOWN, review=SHOWN.review.model_copy(update={"next_steps": [Point(text=step)]}))

    assert step in output(shown)
    assert (step in output(replace(shown, marks=False))) != tells


@everywhere
def test_the_standing_and_the_teachers_comment_are_said_once(output):
    text = output(replace(SHOWN, standing="PASSES", teacher_comment="WELL DONE"))

    assert (text.count("PASSES"), text.count("WELL DONE")) == (1, 1)


@everywhere
@pytest.mark.parametrize("reader", [{}, {"for_teacher": True, "public": True}])
def test_a_student_or_a_channel_sees_marks_and_only_the_kind_of_an_issue(output, reader):
    text = output(replace(SHOWN, **reader))

    assert "4.5" in text and "too vague" in text
    assert not [part for part in ("FLAGGED", "OBJECTED", "SUSPECTED") if part in text]


def test_a_teacher_alone_sees_flags_and_issues_but_not_in_the_file_that_gets_passed_on():
    private = replace(SHOWN, for_teacher=True)

    assert all(part in output(private) for part in ("FLAGGED", "OBJECTED") for output in (thread, terminal))
    assert not [part for part in ("FLAGGED", "OBJECTED", "SUSPECTED") if part in word(private)]


def test_a_teachers_comments_are_in_the_thread_and_are_theirs_in_word():
    shown = changed(comments=[*REVIEW.comments, comment("Tickets is", "Verb", "language", source="teacher")])

    assert thread(shown).index("Your teacher's comments") < thread(shown).index("Mend verb.")
    assert [note.text for note in opened(shown).comments if note.author == "Your teacher"] == ["Mend verb."]


@everywhere
def test_a_grade_on_other_criteria_is_shown_without_levels(output):
    text = output(changed(marks=[mark("Voice", 2, source="teacher"), mark("Support", 3, max=10, source="teacher")]))

    assert "Voice" in text and not [name for name in NAMES.values() if name in text]


@everywhere
def test_with_nothing_to_check_against_there_is_one_note_and_no_claim(output):
    text = output(changed(claims=[CLAIM], notes=["Facts were not checked."]))

    assert "Facts were not checked." in text
    assert not [part for part in ("nverified", "Could not verify", "no readings") if part in text]


def checked(verdict, *quotes, **more):
    evidence = [Evidence(id=quote, quote=quote, source="Ferry log") for quote in quotes]
    return CLAIM.model_copy(update={"verdict": verdict, "evidence": evidence, "reason": "A REASON", **more})


def with_claims(*claims):
    doubts = [comment(SENTENCE, "A source says otherwise", "fact") for claim in claims if claim.in_doubt]
    return changed(claims=list(claims), doubts=doubts, fact_search=FactReport(basis="v1"))


@everywhere
def test_a_disputed_claim_that_the_letter_passes_over_is_shown_with_a_quotation_from_each_side(output):
    text = output(with_claims(checked("disputed", "It takes 400.", "It takes 450.", "It takes 900.")))

    assert "Check your sources" in text and "It takes 400." in text and "It takes 900." in text


def test_a_false_claim_that_a_change_is_about_is_shown_once():
    shown = with_claims(claim := checked("refuted", "It takes 400."))
    step = point(SENTENCE, "Correct it.", title="Check a figure", evidence=claim.evidence)
    text = thread(replace(shown, review=shown.review.model_copy(update={"next_steps": [step]})))

    assert text.count("It takes 400.") == 1 and "Check your sources" not in text


@everywhere
def test_an_altered_quotation_is_always_shown(output):
    assert "Check your sources" in output(changed(comments=[comment("Everybody hates", Topic.ALTERED, "source")]))


@pytest.mark.parametrize("before", [0, 4, 9])
def test_a_long_quotation_is_cut_around_the_words_that_decide_the_claim(before):
    padding = ["as the harbour master wrote in 1998,"] * 9
    quote = " ".join([*padding[:before], "the ferry carries only 400 people across the estuary", *padding[before:]])
    text = thread(with_claims(checked("refuted", quote)))

    assert "ferry carries only 400 people across the estuary" in text and "900 people" in text and quote not in text


def test_claims_that_no_source_goes_against_are_for_teachers_alone():
    shown = with_claims(checked("supported", "It is so."), checked("unverified", "It sails daily."))
    teachers = replace(shown, for_teacher=True)

    assert "supported: 1, could not verify: 1" in thread(teachers) and "It sails daily." in terminal(teachers)
    assert not [
        part for part in ("erify", "supported: ", "Supported", "A REASON") if part in thread(shown) + word(teachers)
    ]
