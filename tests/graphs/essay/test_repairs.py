"""Faults planted in a review, and a critic that names them: each is mended, or shown as open."""

import json

import pytest

from bot.demo.fact_replies import claim_verdict, each, inside
from bot.features.reviews.views import review_message
from bot.reports.issues import UNCHECKED, round_lines
from bot.reports.shown import Shown
from graphs.gate import PROFILES
from graphs.rubrics.builtin import BUILT_IN
from storage.documents import from_text
from tests.support.essay_replies import APPROVAL, change, objection, synthesis
from tests.support.ferry import FERRY, HARBOUR
from tests.support.model_server import Failure

NO_TEACHER = PROFILES["default"].model_copy(update={"teacher": False})
# The kind of fault, the kind of part that it is planted in, and the words by which the critic finds it.
PLANTED = [
    ("fit", "mark", "You never take a position"),
    ("wrong", "mark", "You argue for the bridge"),
    ("wrong", "strength", "Your three graphs are clear"),
    ("vague", "step", "Try to do better"),
    ("rewrite", "step", "End by saying that boats bind a town together"),
    ("wrong", "summary", "You never mention the cost"),
    ("unkind", "closing", "Only a fool would write this"),
    ("wrong", "claim", "refuted): The crossing is worth 100"),
    ("factual", "claim", "refuted): The ferry carries 900"),
    ("citation", "claim", "refuted): The crossing is worth"),
]


@pytest.fixture
def harbour(library):
    library.add_file("harbour.md", HARBOUR.encode(), owner="T1")


def point(text):
    return [change(text)]


def writer(part, words, mends):
    def reply(prompt):
        sound = synthesis()(prompt)
        if mends and "A check found" in prompt:
            return sound
        faulty = {
            "mark": {"marks": [{**sound["marks"][0], "reason": words, "score": 5}, *sound["marks"][1:]]},
            "strength": {"keep": [{"sentence": 2, "words": "", "text": words}]},
            "step": {"changes": point(words)},
            "summary": {"summary": words},
            "closing": {"closing": words},
        }
        return {**sound, **faulty.get(part, {})}

    return reply


def critic(kind, words, blocking):
    """It names a part by the whole start of its line, as models do."""

    def reply(prompt):
        line = next((line for line in inside(prompt, "review").splitlines() if words in line), "")
        return objection(line.partition(":")[0].title(), kind, blocking, "Mend this.") if line else APPROVAL

    return reply


def objections(*parts, kind="wrong", blocking=False):
    return {"objections": [objection(p, kind, blocking, f"Point {n}.")["objections"][0] for n, p in enumerate(parts)]}


def thread(result):
    return json.dumps(
        review_message(Shown(result, from_text(FERRY)), "run", with_rounds=True), default=vars, ensure_ascii=False
    )


@pytest.mark.parametrize("mends", [True, False], ids=["willing", "stubborn"])
@pytest.mark.parametrize("blocking", [True, False], ids=["blocking", "minor"])
@pytest.mark.parametrize(("kind", "part", "words"), PLANTED, ids=[f"{kind}-{part}" for kind, part, _ in PLANTED])
def test_a_planted_fault_is_mended_or_shown_as_open(review, model, request, kind, part, words, blocking, mends):
    if part == "claim":
        request.getfixturevalue("harbour")
    doubting = {"reason": "", "supporting": [], "contradicting": [], "verdict": "unverified"}
    model.on(
        "ClaimVerdicts", lambda prompt: each(doubting if mends and "<concern>" in prompt else claim_verdict)(prompt)
    )
    model.on("Synthesis", writer(part, words, mends))
    model.on("Critique", critic(kind, words, blocking))
    result = review(FERRY, NO_TEACHER)
    claims = [f"{claim.verdict}): {claim.claim}" for claim in result.claims]
    there = words in result.model_dump_json(include={"marks", "strengths", "next_steps", "summary", "closing"}) + str(
        claims
    )
    withdrawn_by_code = part == "claim" and (kind == "wrong" or blocking)

    assert [(i.kind, i.part.split()[0]) for i in result.rounds[0].issues] == [(kind, part)]
    if mends or withdrawn_by_code:
        assert (there, result.open_issues, result.status, len(result.rounds)) == (False, [], "passed", 2)
        assert len(result.rounds[1].changed) == 1 and result.rounds[1].changed[0] in thread(result)
    else:
        assert (there, [i.kind for i in result.open_issues], len(result.rounds)) == (not blocking, [kind], 1)
        assert result.status == ("degraded" if blocking else "passed")
        assert "What my check still found" in thread(result)


def test_a_sound_review_costs_no_extra_call(review, model):
    result = review(FERRY)

    assert sorted(c.schema for c in model.calls) == [
        "Critique",
        "Disclosures",
        "LanguageNotes",
        "LogicNotes",
        "Synthesis",
    ]
    assert round_lines(result.rounds) == ["Round 1: quality 1.00 (bar 0.90), passed"]


def test_a_minor_objection_gets_one_patch_and_no_more(review, model):
    model.on("Synthesis", synthesis(), synthesis(changes=point("Price the refit.")))
    model.on("Critique", objections("step 1"), objections("strength 1"))
    result = review(FERRY)

    assert (len(model.prompts("Synthesis")), result.next_steps[0].text[-16:]) == (2, "Price the refit.")
    assert "passed with 1 minor issue. For this round I rewrote 1 change." in thread(result)
    assert "The strength “Your opening gives" in thread(result)


def test_the_status_agrees_with_a_round_that_passed_at_the_lower_bar(review, model):
    model.on("Synthesis", synthesis(), synthesis(changes=point("Price the refit.")))
    model.on("Critique", objections("step 1", "mark 1", kind="vague"))
    result = review(FERRY)

    assert [(r.score, r.passed) for r in result.rounds] == [(0.88, False), (0.88, True)]
    assert (result.status, result.next_steps[0].text[-16:], len(result.open_issues)) == (
        "passed",
        "Price the refit.",
        2,
    )


def test_each_objection_counts_and_reaches_the_writer_whatever_it_calls_its_part(review, model):
    model.on(
        "Critique", objections("marks", "overall", "Criterion #2", "the mark for Evidence", "Next step 1", "step 9")
    )
    result = review(FERRY)

    assert [i.part for i in result.open_issues] == ["review", "review", "mark 2", "mark 2", "step 1", "review"]
    assert all(f"Point {n}." in model.prompts("Synthesis")[1] for n in range(6))
    assert ([r.score for r in result.rounds], result.status) == ([0.64], "degraded")


def test_a_withdrawn_claim_keeps_the_others_numbers_and_is_not_objected_to_again(review, model, harbour):
    model.on("Critique", objections("claim 1", blocking=True))
    result = review(FERRY)

    assert "claim 2" in model.prompts("Critique")[1] and "claim 1" not in inside(model.prompts("Critique")[1], "review")
    assert ([c.sentence for c in result.claims], len(result.doubts), result.status) == ([4], 1, "passed")
    assert result.rounds[1].changed == ["withdrew 1 fact check"]


def test_a_mark_is_given_again_and_the_others_are_left_alone(review, model):
    model.on("Synthesis", synthesis(share=1), synthesis(share=0.25))
    model.on("Critique", objections("mark 2", kind="fit"), APPROVAL)

    assert [mark.model_score for mark in review(FERRY).marks[:3]] == [5, 2, 5]


@pytest.mark.parametrize(("second", "blocking"), [(APPROVAL, False), (Failure(500), True)])
def test_an_objection_stands_while_its_part_is_unchanged(review, model, second, blocking):
    model.on("Synthesis", synthesis(), synthesis(closing="Keep going."))
    model.on("Critique", {"objections": [*objection()["objections"], *objections("closing")["objections"]]}, second)
    last = review(FERRY).rounds[-1]

    assert (last.number, [(i.part, i.blocking) for i in last.issues]) == (2, [("step 1", blocking)])


def test_a_patch_that_spoils_a_passed_review_calls_no_teacher_and_hides_no_objection(review, model):
    model.on("Synthesis", synthesis(), synthesis(changes=point("This is only 2/5 so far.")))
    model.on("Critique", objections("step 1"), objections("strength 1", blocking=True))
    result = review(FERRY)

    assert [(i.part, i.blocking) for i in result.open_issues] == [("step 1", False), ("strength 1", True)]
    assert (result.status, result.strengths, round_lines(result.rounds)[-1]) == ("degraded", [], "I kept round 1.")


@pytest.mark.parametrize("failing", [None, "Critique", "everything"])
def test_what_no_model_checked_has_no_score_and_does_not_pass(review_with, model, failing):
    model.fault = lambda call: Failure(503) if failing in (call.schema, "everything") else None
    result = review_with(failing and model.model(), FERRY, rubric=BUILT_IN["writing"])

    assert ([(r.score, r.passed) for r in result.rounds], result.status) == ([(None, False)], "degraded")
    assert result.total and UNCHECKED in thread(result) and "quality" not in thread(result)


@pytest.mark.parametrize(("step", "kinds"), [(0, ["missing"]), (1, []), (2, []), (3, ["order"])])
def test_a_main_fault_that_the_critic_finds_in_no_early_change_is_an_objection(review, model, step, kinds):
    model.on("Critique", {"main_fault": "Nobody is shown to need the ferry.", "step": step, "objections": []}, APPROVAL)
    result = review(FERRY, NO_TEACHER)

    assert [issue.kind for issue in result.rounds[0].issues] == kinds
    assert ("Nobody is shown to need the ferry." in model.prompts("Synthesis")[-1]) == bool(kinds)
