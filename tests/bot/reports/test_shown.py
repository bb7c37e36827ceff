"""What a review shows to whom: the same in the thread, the terminal and the Word file."""

import io
import json
from dataclasses import replace

import docx
import pytest

from bot.features.reviews.views import body
from bot.reports.shown import HELD, Shown
from bot.reports.terminal import review_lines
from bot.reports.word import word_file
from graphs.claims import Claim, Evidence, FactReport
from graphs.essay.changes import Changes, Movement
from graphs.gate import Issue
from graphs.marking.levels import level_name, next_level
from graphs.review import STRONGEST, Comment, Mark, Point, Review
from graphs.rubrics import Criterion, Level, Rubric
from storage.documents import from_text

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


SENTENCE = "The ferry caries 900 people a day across the estuary to work."
CLAIM = Claim(**place(SENTENCE), claim=SENTENCE, sentence=2, verdict="unverified", reason="There are no readings.")
REVIEW = Review(
    status="passed",
    max=9,
    rubric=Rubric(criteria=[criterion("Support"), criterion("Rebuttal"), criterion("Mechanics")]),
    marks=[mark("Support", 2, flag="FLAGGED", sentences=[2]), mark("Rebuttal", 1.5), mark("Mechanics", 1)],
    strengths=[Point(text=f"{STRONGEST}: Support.")],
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
    return json.dumps(list(body(shown, flags=True)), ensure_ascii=False)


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
def test_each_mark_names_its_level_and_what_the_next_asks_for(output):
    text = output(SHOWN)

    assert all(p in text for p in (", Secure", "between Emerging and Secure", "For Masterly:", "Support of grade A"))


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
    moved = Changes(movement=[Movement(name="Support", before=1, after=2)], resolved=[], still_open=[], new=[])
    held = replace(SHOWN, marks=False, standing="PASSES", teacher_comment="WELL DONE", changes=moved)
    text = output(held)

    assert HELD in text and "Mend spelling." in text
    assert not [p for p in (*NAMES.values(), "of grade", "4.5", "→", "PASSES", "WELL DONE", STRONGEST) if p in text]
    assert "Marks come on Friday." in output(replace(held, held="Marks come on Friday."))


@everywhere
@pytest.mark.parametrize(
    ("step", "tells"),
    [
        ("To lift Support from 1 to 2, name the timetable.", True),
        ("Your support is Emerging, so name the timetable.", True),
        ("Level 3 needs a source: name the timetable.", True),
        ("The mark is 2 for now. Name the timetable.", True),
        ("Secure your case: name the timetable.", False),
        ("Add 2 sources from 1990 to 2000, such as the timetable.", False),
        ("Cut your examples from 3 to 2, and name the timetable.", False),
        ("Support: move the timetable to paragraph 2.", False),
    ],
)
def test_advice_that_names_a_level_is_held_with_the_marks(output, step, tells):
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


def test_the_costliest_fault_of_argument_comes_first_unless_that_would_tell_of_held_marks():
    assert [c.topic for c in SHOWN.comments] == ["Counter-argument", "Unsupported claim", "Spelling"]
    assert replace(SHOWN, marks=False).comments[0].topic == "Unsupported claim"
    assert thread(SHOWN).index("Mend counter") < thread(SHOWN).index("Mend spelling")


def test_a_teachers_comments_come_first_and_are_theirs_in_word():
    own = comment("Tickets is", "Verb", "language", source="teacher")
    shown = replace(changed(comments=[*REVIEW.comments * 3, own]), teacher="Ms Okafor")

    assert thread(shown).index("*From your teacher*: Mend verb.") < thread(shown).index("Mend counter")
    assert [note.text for note in opened(shown).comments if note.author == "Ms Okafor"] == ["Mend verb."]


@everywhere
def test_a_grade_on_other_criteria_is_shown_without_levels(output):
    text = output(changed(marks=[mark("Voice", 2, source="teacher"), mark("Support", 3, max=10, source="teacher")]))

    assert "Voice" in text and not [name for name in NAMES.values() if name in text]


@everywhere
def test_with_nothing_to_check_against_there_is_one_note_and_no_claim(output):
    text = output(changed(claims=[CLAIM], notes=["Facts were not checked."]))

    assert "Facts were not checked." in text
    assert not [part for part in ("nverified", "Could not verify", "no readings") if part in text]


def test_the_word_file_does_not_repeat_a_sentence():
    source = Evidence(id="1", quote="It carries 400.", source="Ferry log")
    refuted = CLAIM.model_copy(update={"verdict": "refuted", "evidence": [source]})
    part = refuted.model_copy(update={"claim": "The ferry carries 900 people."})
    text = word(changed(claims=[refuted, part], fact_search=FactReport(basis="v1")))

    assert (text.count(SENTENCE), text.count(part.claim), text.count("Ferry log")) == (1, 1, 2)


def checked(verdict, *quotes, **more):
    evidence = [Evidence(id=quote, quote=quote, source="Ferry log") for quote in quotes]
    return CLAIM.model_copy(update={"verdict": verdict, "evidence": evidence, "reason": "A REASON", **more})


def with_claims(*claims):
    return changed(claims=list(claims), comments=[], fact_search=FactReport(basis="v1"))


@everywhere
def test_a_disputed_claim_has_a_quotation_from_each_side(output):
    text = output(with_claims(checked("disputed", "It takes 400.", "It takes 450.", "It takes 900.")))

    assert "It takes 400." in text and "It takes 900." in text


@pytest.mark.parametrize("before", [0, 4, 9])
def test_a_long_quotation_is_cut_around_the_words_that_decide_the_claim(before):
    padding = ["as the harbour master wrote in 1998,"] * 9
    quote = " ".join([*padding[:before], "the ferry carries only 400 people across the estuary", *padding[before:]])
    text = thread(with_claims(checked("refuted", quote, claim=f"{'As is well known, ' * 9}{SENTENCE}")))

    assert "ferry carries only 400 people across the estuary" in text and "900 people" in text and quote not in text


@everywhere
def test_an_unsettled_claim_shows_its_passage_and_the_reason(output):
    text = output(with_claims(checked("supported", "It is so.", reason=""), checked("unverified", "It sails daily.")))

    assert "It sails daily." in text and "A REASON" in text


def test_the_thread_says_where_the_other_claims_in_doubt_are():
    shown = with_claims(*(checked("refuted", f"It takes {n}.") for n in range(5)))

    assert "5 refuted" in thread(shown) and "2 more in doubt: see the Word file" in thread(shown)
    assert (thread(shown).count("It takes"), word(shown).count("It takes")) == (3, 5)


@everywhere
def test_a_sentence_that_matches_a_reading_is_not_called_unverified_or_quoted_again(output):
    text = output(with_claims(checked("unverified", SENTENCE, matches=True)))

    assert "atches a reading" in text and "Ferry log" in text and text.count(SENTENCE) == 1
    assert "nverified" not in text and "Could not verify" not in text


@everywhere
def test_a_step_that_repeats_a_comment_is_left_out_and_no_advice_is_one_line(output):
    assert output(changed(next_steps=[Point(text="Spelling: Mend spelling.")])).count("Mend spelling.") == 1
    assert output(changed(comments=[])).count("nothing to advise") == 1


def test_a_long_review_is_cut_to_one_screen_and_the_word_file_has_the_rest():
    points = [Point(text=f"Point {n}. {'Say more about the tides. ' * 7}", sentences=[1]) for n in range(6)]
    notes = [
        comment("Everybody", f"Topic {n}").model_copy(update={"message": f"Note {n}. {'Name a source. ' * 12}"})
        for n in range(20)
    ]
    shown = changed(
        strengths=points[:3], next_steps=points[3:], comments=notes, claims=[checked("supported", "It is so.")]
    )
    said = "".join(
        part["text"] for block in filter(None, body(shown)) for part in block.get("elements") or [block["text"]]
    )

    assert len(said) <= 2600 and "Point 3." in said and "Note 0." in said
    assert f"In the Word file: {20 - said.count('Note ')} more comments, 2 more strengths." in said
    assert "1 supported" in said and "It is so." not in said
    assert all(part in word(shown) for part in ("It is so.", "Point 2.", "Point 5.", "Note 19."))
