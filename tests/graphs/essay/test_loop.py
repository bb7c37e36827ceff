"""The red team, the revisions, and what is left when the loop ends."""

import json
import logging

import pytest

from graphs.gate import PROFILES
from tests.support.essay_replies import (
    ACTION,
    APPROVAL,
    ESSAY,
    change,
    ever_changing,
    objection,
    script_escalation,
    synthesis,
)
from tests.support.model_server import Failure


def with_first_mark(**changes):
    def reply(prompt):
        whole = synthesis()(prompt)
        return {**whole, "marks": [{**whole["marks"][0], **changes}, *whole["marks"][1:]]}

    return reply


def with_step(text):
    return synthesis(changes=[change(text)])


def test_the_branches_start_together_and_join_once(review, review_with):
    result = review()

    assert review_with.nodes[0] == "screen"
    assert set(review_with.nodes[1:7]) == {"language", "logic", "rubric", "facts", "sources", "concern"}
    assert review_with.nodes[7:] == ["synthesize", "red_team"]
    assert (result.status, result.total, result.max) == ("passed", 32, 40)


def test_each_step_opens_with_what_the_class_shares_so_that_a_server_can_cache_it(review, model, reading):
    review(question="Later?")
    steps = [call for call in model.calls if call.schema in ("LanguageNotes", "LogicNotes", "Synthesis", "Critique")]
    openings = [call.prompt.split("\n<essay>\n")[0] for call in steps]

    assert len(steps) == 4
    assert all("Later?" in each and "<rubric>" in each and "fits this schema" in each for each in openings)
    assert not any("</findings>" in each or "</review>" in each or "</candidates>" in each for each in openings)


@pytest.mark.parametrize(
    ("faulty", "kind", "part"),
    [
        (with_first_mark(score=9), "range", "mark 1"),
        (with_first_mark(score=-1), "range", "mark 1"),
        (with_first_mark(sentences=[99]), "sentence", "mark 1"),
        (with_first_mark(sentences=[-1]), "sentence", "mark 1"),
        (with_first_mark(criterion=2), "coverage", "mark 1"),
        (with_first_mark(reason="You say “sleep is a human right”."), "quotation", "mark 1"),
        (with_first_mark(reason="See https://example.org/sleep."), "quotation", "mark 1"),
        (with_first_mark(reason='{"score": 3}'), "empty", "mark 1"),
        (
            with_step("Open with “Teenagers everywhere are paying for early bells with their health”."),
            "rewrite",
            "step 1",
        ),
        (
            with_step("Try: Tired students get ill more often, and they are more likely to be anxious."),
            "rewrite",
            "step 1",
        ),
        (with_step("This is only 2/5 so far."), "marks", "step 1"),
        (with_step("To reach Competent, name a cost."), "marks", "step 1"),
        (synthesis(changes=[change(sentence=99)]), "sentence", "step 1"),
        (synthesis(summary="You say that “sleep is a human right”."), "quotation", "summary"),
    ],
)
def test_code_blocks_a_faulty_part_and_the_next_round_mends_it(review, model, faulty, kind, part):
    model.on("Synthesis", faulty, synthesis())
    first, second = (result := review()).rounds

    assert [(issue.kind, issue.part, issue.blocking) for issue in first.issues] == [(kind, part, True)]
    assert (second.issues, second.fixed) == ([], first.issues)
    assert first.issues[0].message in model.prompts("Synthesis")[1]
    assert (result.status, result.total) == ("passed", 32)


def test_mending_the_letter_moves_no_mark(review, model):
    model.on("Synthesis", synthesis(), synthesis(share=0, changes=[change("Name the cost.")]))
    model.on("Critique", objection(), APPROVAL)
    result = review()

    assert result.total == 32 and result.next_steps[0].text.endswith("Name the cost.")


def test_the_best_round_is_kept_not_the_last(review, model):
    minor = {"objections": [objection(f"mark {n}", blocking=False)["objections"][0] for n in range(1, 9)]}
    model.on("Synthesis", synthesis(), with_first_mark(score=99))
    model.on("Critique", minor)
    result = review(policy=PROFILES["quick"])

    assert [r.blocked for r in result.rounds] == [False, True]
    assert (result.status, result.total, len(result.open_issues)) == ("degraded", 32, 8)


@pytest.mark.parametrize(
    ("profile", "bars", "status"),
    [
        ("quick", [0.6, 0.5], "degraded"),
        ("standard", [0.7, 0.6, 0.5], "degraded"),
        ("critical", [0.8, 0.7, 0.6, 0.5], "degraded"),
        ("default", [0.9, 0.8, 0.7, 0.6], "escalated"),
    ],
)
def test_each_profile_has_its_bars_and_its_ending(review, model, profile, bars, status):
    script_escalation(model)
    result = review(policy=PROFILES[profile])

    assert ([r.bar for r in result.rounds], result.status) == (bars, status)
    assert [issue.part for issue in result.open_issues] == ["step 1"]
    assert any("objection before you conclude" in step.text for step in result.next_steps) == (status == "escalated")


def test_a_blocked_mark_is_left_out_and_never_stored_as_zero(review, model):
    model.on("Synthesis", with_first_mark(score=99))
    result = review(policy=PROFILES["quick"])

    assert (result.marks[0].score, result.total, result.subtotal_max) == (None, None, 35)


def test_a_draft_that_has_not_changed_is_no_round_but_is_paid_for(review, model):
    model.on("Critique", objection())
    result = review()

    assert (len(result.rounds), result.status, len(model.prompts("Synthesis"))) == (1, "escalated", 2)
    assert result.rounds[0].calls == len(model.calls)


def test_the_guard_on_tokens_ends_the_loop(review, model):
    script_escalation(model)

    assert len(review(policy=PROFILES["default"].model_copy(update={"max_tokens": 100})).rounds) == 1


def test_a_failed_revision_keeps_the_first_draft_and_offers_a_retry(review, model):
    model.on("Synthesis", synthesis(), Failure(500))
    model.on("Critique", objection())
    result = review()

    assert (result.status, result.total, result.can_retry) == ("degraded", 32, True)
    assert not [step for step in result.next_steps if ACTION in step.text]


def test_a_criterion_that_nothing_can_judge_degrades_the_review_but_not_the_round(review, model):
    model.on("Synthesis", with_first_mark(score=None, reason="The text cannot show this."))
    result = review()

    assert (result.status, [r.passed for r in result.rounds]) == ("degraded", [True])
    assert (result.total, result.subtotal, result.subtotal_max) == (None, 28, 35)


@pytest.mark.parametrize(
    ("kinds", "route"),
    [
        (["citation"], ["resolve_citations"]),
        (["factual"], ["recheck_facts"]),
        (["factual", "citation"], ["resolve_citations", "recheck_facts"]),
    ],
)
def test_an_issue_about_a_claim_goes_to_its_own_repair(review, review_with, model, reading, kinds, route):
    raised = [objection(f"claim {n}", kind)["objections"][0] for n, kind in enumerate(kinds, 1)]
    model.on("Critique", {"objections": raised}, APPROVAL)
    review()

    assert review_with.nodes[9 : 11 + len(route)] == [*route, "revise", "red_team"]


def test_each_decision_is_one_log_line_with_no_essay_text(review, model, caplog):
    model.on("Synthesis", ever_changing())
    model.on("Critique", objection(message="“Every morning I watch” is praised too much."), APPROVAL)
    with caplog.at_level(logging.INFO, "rubricate"):
        review()
    lines = [json.loads(record.message) for record in caplog.records if record.name == "rubricate.gate"]

    assert [(line["round"], line["score"], line["next"]) for line in lines] == [(1, 0.75, "revise"), (2, 1, "finish")]
    assert lines[0]["issues"] == [{"kind": "vague", "blocking": True}]
    assert all(line["thread"] and line["tokens"] and line["seconds"] for line in lines)
    assert "Every morning" in ESSAY and "Every morning" not in caplog.text
