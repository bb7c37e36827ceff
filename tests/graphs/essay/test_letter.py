"""What each step is shown, and how the writer's choices become the letter."""

import re

import pytest

from bot.demo.fact_replies import inside
from graphs.review import Heading
from tests.support.essay_replies import APPROVAL, PROGRESS, SUMMARY, change, objection, slip, synthesis
from tests.support.ferry import CROWD, FERRY, HARBOUR, SLOPE, logic_notes

QUESTION = "Should the town keep its ferry? I care about reasons far more than commas."
STEPS = ("LanguageNotes", "LogicNotes", "Synthesis", "Critique")
FALSE_FIGURE = "The ferry carries 900 passengers each weekday."


@pytest.fixture
def harbour(library):
    library.add_file("harbour.md", HARBOUR.encode(), owner="T1")


def notes_on(prompt, *words):
    """The numbers that a prompt gives to the notes that have these words."""
    return [
        int(number) for number, line in re.findall(r"^note (\d+) (.*)", prompt, re.M) if any(w in line for w in words)
    ]


def test_the_letter_has_the_writers_changes_in_the_writers_order_and_no_more_than_three(review, model):
    changes = [change(sentence=n, title=f"Change at {n}.", criterion=c) for n, c in ((9, 3), (2, 99), (5, 1), (6, 2))]
    model.on("Synthesis", synthesis(changes=changes))
    result = review(FERRY)

    assert [(step.title, step.criterion) for step in result.next_steps] == [
        ("Change at 9", "Organization and flow"),
        ("Change at 2", ""),
        ("Change at 5", "Argument"),
    ]
    assert result.next_steps[0].quote == "Some say that the boat is too old, but a refit is cheaper than a new road."
    assert (result.summary, result.progress) == (SUMMARY, "")


@pytest.mark.parametrize(
    ("words", "quote"), [("A refit is  cheaper", "a refit is cheaper"), ("a new boat", "Some say")]
)
def test_a_quotation_is_the_essays_own_words(review, model, words, quote):
    model.on("Synthesis", synthesis(changes=[change(sentence=9, words=words)]))

    assert review(FERRY).next_steps[0].quote.startswith(quote)


def test_each_step_sees_the_question_and_the_rubric_and_those_that_judge_ideas_see_the_readings(review, model, harbour):
    review(FERRY, question=QUESTION)
    prompts = {step: model.prompts(step)[0] for step in STEPS}

    assert all(QUESTION in prompt and "Criterion 2: Evidence" in prompt for prompt in prompts.values())
    assert all("400 passengers" in inside(prompts[step], "readings") for step in STEPS[1:])


def test_a_revision_is_read_beside_the_last_letter_and_opens_with_what_got_better(review, model):
    first = review(FERRY)
    second = review(FERRY.replace("too old", "rusty"), earlier=(FERRY, first))

    for prompt in (model.prompts(step)[-1] for step in STEPS):
        assert "Face the other side" in inside(prompt, "last_letter") and "changed sentences: 9." in prompt
    assert second.progress == PROGRESS


def test_the_places_of_one_slip_are_one_pattern_that_code_counts(review, model):
    model.on("LanguageNotes", {"notes": [slip((5, "council"), (8, "hospital"), (9, "boat"), (9, "not there"))]})

    def writer(prompt):
        pattern = {"notes": notes_on(prompt, "council"), "title": "Vague nouns", "advice": "Name the council."}
        return synthesis(proofreading=[pattern], dropped=pattern["notes"])(prompt)

    model.on("Synthesis", writer)
    result = review(FERRY)

    assert [(p.title, p.count, p.quote, p.sentences) for p in result.proofreading] == [
        ("Vague nouns", 3, "council", [5, 8, 9])
    ]
    assert [len(comment.places) for comment in result.comments if comment.topic == "Word choice"] == [3]


def test_the_margin_has_praise_and_faults_under_titles_of_the_models_own(review, model):
    praise = {"sentence": 8, "praise": True, "title": "A real passenger", "message": "She makes the need plain."}
    model.on("LogicNotes", logic_notes(SLOPE, CROWD, praise))
    model.on("Synthesis", lambda prompt: synthesis(dropped=notes_on(prompt, CROWD["title"]))(prompt))
    result = review(FERRY)

    assert [(c.kind, c.topic, c.criterion) for c in result.comments if c.source == "model"] == [
        ("logic", "A leap too far", "Argument"),
        ("praise", "A real passenger", ""),
    ]
    assert "Argument" in result.faults and not {"A leap too far", "A real passenger"} & set(result.faults)


def test_a_rules_finding_is_a_candidate_and_no_rule_speaks_over_the_model(review, measured, model):
    model.on("LanguageNotes", lambda prompt: {"notes": [], "dropped": notes_on(prompt, "")})
    model.on("LogicNotes", logic_notes())
    model.on("Synthesis", synthesis(share=1, changes=[]))
    result = review(FERRY)

    assert measured(FERRY).comments
    assert (result.status, result.all_comments, result.next_steps) == ("passed", [], [])


def test_an_altered_quotation_is_not_the_writers_to_drop(review, model, library):
    source = "The harbour master wrote that the old ferry has never once failed to sail in a winter storm."
    library.add_file("harbour.md", source.encode(), owner="T1")
    model.on("Synthesis", synthesis(dropped=list(range(40))))
    result = review(f"{FERRY} The master says “the old ferry has never once refused to sail in a winter storm” (Hale).")

    assert [comment.topic for comment in result.comments] == ["Quotation differs from the reading"]


def test_a_change_about_a_false_claim_comes_with_the_sources_words(review, model, harbour):
    model.on("Synthesis", synthesis(changes=[change("Correct the figure.", sentence=9, claim=1)]))
    [step] = review(FERRY).next_steps

    assert (step.quote, [item.quote for item in step.evidence]) == (FALSE_FIGURE, [FALSE_FIGURE.replace("9", "4")])


def test_a_change_goes_with_the_verdict_that_it_rests_on(review, model, harbour):
    model.on("Synthesis", synthesis(changes=[change(), change("Correct the figure.", claim=1)]))
    result = review(FERRY)

    assert [len(each.next_steps) for each in (result, result.without(result.doubts))] == [2, 1]


@pytest.mark.parametrize("kind", ["missing", "order"])
def test_the_red_team_reads_the_letter_and_can_object_to_what_leads_it(review, model, kind):
    small, main = change("Vary your openings.", 8, title="Openings"), change(title="The other side")
    model.on("LogicNotes", logic_notes(SLOPE))
    model.on("Synthesis", synthesis(changes=[small, main][: 1 + (kind == "order")]), synthesis(changes=[main, small]))
    model.on("Critique", objection("the whole letter", kind, blocking=False), APPROVAL)
    result = review(FERRY)
    read = inside(model.prompts("Critique")[0], "review")

    assert read.index(SUMMARY) < read.index("Vary your openings.") and SLOPE["message"] not in read
    assert [(issue.kind, issue.part) for issue in result.rounds[0].issues] == [(kind, "letter")]
    assert ([step.title for step in result.next_steps], result.open_issues) == (["The other side", "Openings"], [])


@pytest.mark.parametrize(
    ("action", "allowed"),
    [
        ("Try the frame “Although some people say that ___, we should ___ because ___”.", True),
        ("Use this shape: Some say that the boat is ___, but a refit is cheaper than ___.", True),
        ("Fill in “On the night ferry, the noise always makes me feel ___”.", True),
        ("Add the verb: “it is a well-known”.", True),
        ("Write “Although the boat is old, we should keep it because it is cheap”.", False),
        ("Write “Although the boat is old and slow and leaks whenever it rains hard, we should ___”.", False),
    ],
)
def test_a_frame_with_blanks_is_allowed_and_a_sentence_is_not(review, model, action, allowed):
    model.on("Synthesis", synthesis(changes=[change(action)]))

    assert (review(FERRY).rounds[0].issues == []) == allowed


def test_with_no_claim_worth_checking_the_review_makes_five_calls(review, model, harbour):
    model.on("EssayClaims", {"claims": []})
    review(FERRY)
    asked = [call.schema for call in model.calls if call.schema != "Disclosures"]

    assert (sorted(asked[:3]), asked[3:]) == (["EssayClaims", "LanguageNotes", "LogicNotes"], ["Synthesis", "Critique"])


def test_fact_checks_can_be_turned_off(review, model, harbour):
    result = review(FERRY, check_facts=False)

    assert (result.claims, result.notes, model.prompts("EssayClaims")) == ([], [], [])


def test_feedback_comes_in_the_students_language_with_its_headings(review, model):
    headings = [
        "Conserva",
        "Cambia",
        "Revisa tus fuentes",
        "Al corregir",
        "Todo está en el archivo.",
        "Escrito por IA.",
        "Tu docente califica.",
        "Escrito por IA, salvo donde hay ✎.",
    ]
    model.on("TranslatedSynthesis", synthesis(headings=headings))
    result = review(FERRY, feedback_language="Spanish")

    assert all("is in Spanish" in call.prompt for call in model.calls if call.schema != "Disclosures")
    assert (result.headings[Heading.KEEP], result.headings[Heading.BY_AI]) == ("Conserva", "Escrito por IA.")
    assert result.next_steps[0].quote in FERRY
