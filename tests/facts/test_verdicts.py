import threading
from dataclasses import replace
from typing import TypedDict

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph

from graphs.facts import citation_faults, recheck, resolve_citation
from graphs.gate import drive
from graphs.prompts import essay_material
from storage.documents import from_text
from storage.library import library as library_module
from tests.facts.essays import FALSE, TRUE, UNKNOWN, check, verdicts
from tests.support import fact_replies
from tests.support.model_server import Failure
from tests.support.readings import shelve


def reply(verdict, supporting=(), contradicting=(), reason="Because."):
    return {"reason": reason, "supporting": list(supporting), "contradicting": list(contradicting), "verdict": verdict}


def test_each_claim_gets_its_verdict_and_the_sources_own_words(research, model_server):
    essay = f"I love 旅行 😀. {TRUE} {FALSE}\n\n{UNKNOWN}"
    report = check(essay, research)
    assert verdicts(report) == ["supported", "refuted", "unverified"]
    assert [essay[claim.start : claim.end] for claim in report.claims] == [TRUE, FALSE, UNKNOWN]
    [evidence] = report.claims[1].evidence
    assert (evidence.quote, evidence.source) == ("The Eiffel Tower was completed in 1889.", "Towers")
    assert evidence.url == "https://example.org/Towers"
    assert (report.claims[2].evidence, report.notes, report.failure) == ([], [], "")
    assert model_server.prompts("EssayClaims")[0].startswith(essay_material(from_text(essay)))
    assert not any(citation_faults(claim, research) for claim in report.claims)


def test_sources_that_disagree_are_both_quoted_unless_one_is_preferred(research):
    other = shelve(research.library, "Guide", FALSE)
    [claim] = check(FALSE, research).claims
    assert (claim.verdict, [evidence.source for evidence in claim.evidence]) == ("disputed", ["Towers", "Guide"])
    preferring = replace(research, prefer=(other.id,))
    assert verdicts(check(f"{FALSE} {TRUE}", preferring)) == ["supported", "supported"]


@pytest.mark.parametrize(
    "second",
    [
        {"reason": "", "same_subject": True, "claim_can_be_true": True},
        {"reason": "", "same_subject": False, "claim_can_be_true": False},
        Failure(500),
    ],
)
def test_refuted_needs_a_second_check_that_agrees(research, model_server, second):
    model_server.on("SecondOpinion", second)
    assert verdicts(check(FALSE, research)) == ["unverified"]
    assert "another figure" not in model_server.prompts("SecondOpinion")[0]


@pytest.mark.parametrize(
    "answer",
    [
        reply("refuted", contradicting=[7, -1, 0]),
        reply("refuted", supporting=[1]),
        reply("refuted", supporting=[1], contradicting=[1]),
        reply("Supported"),
        reply("disputed", contradicting=[1]),
    ],
)
def test_a_verdict_without_its_sentences_is_not_given(research, model_server, answer):
    model_server.on("ClaimVerdict", answer)
    [claim] = check(FALSE, research).claims
    assert (claim.verdict, claim.evidence, claim.failure) == ("unverified", [], "")


@pytest.mark.parametrize(
    ("reason", "shown"),
    [
        ("The source gives 1889, not 1899.", True),
        ("The source gives 1887.", False),
        ('The source says "it never opened".', False),
    ],
)
def test_a_reason_with_an_invented_number_or_quotation_is_not_shown(research, model_server, reason, shown):
    model_server.on("ClaimVerdict", reply("refuted", contradicting=[1], reason=reason))
    assert check(FALSE, research).claims[0].reason == (reason if shown else "The source says otherwise.")


def test_claims_that_the_student_did_not_make_are_never_checked(research, model_server):
    stated = [(9, FALSE), (1, FALSE), (1, "Mount Everest is 5,000 metres high."), (1, TRUE), (1, "")]
    stated.append((1, TRUE.replace("is", "is not")))
    model_server.on("EssayClaims", {"claims": [{"sentence": number, "claim": claim} for number, claim in stated]})
    assert [(claim.claim, claim.verdict) for claim in check(TRUE, research).claims] == [(TRUE, "supported")]


def test_past_the_cap_the_most_important_are_checked_and_the_rest_counted(research, model_server):
    model_server.on("EssayClaims", lambda prompt: {"claims": fact_replies.essay_claims(prompt)["claims"][::-1]})
    report = check(f"{UNKNOWN} {TRUE} {FALSE}", replace(research, max_claims=2))
    assert ([claim.claim for claim in report.claims], report.left) == ([TRUE, FALSE], 1)
    assert "1 more" in report.notes[0]


def test_a_slow_claim_does_not_hold_up_another_inside_a_checkpointed_graph(research, model_server):
    second_check_reached, waited = threading.Event(), []

    def grade(prompt):
        if TRUE in fact_replies.inside(prompt, "query"):
            waited.append(second_check_reached.wait(10))
        return fact_replies.passage_grades(prompt)

    model_server.on("PassageGrades", grade)
    model_server.fault = lambda call: second_check_reached.set() if call.schema == "SecondOpinion" else None
    graph = StateGraph(TypedDict("State", {"verdicts": list}))
    graph.add_node("facts", lambda state: {"verdicts": verdicts(check(f"{TRUE} {FALSE}", research))})
    graph.add_edge(START, "facts")
    outcome = drive(graph.compile(InMemorySaver()), "thread", {"verdicts": []}, context=object())
    assert (outcome.state["verdicts"], waited) == (["supported", "refuted"], [True])


def test_claims_can_be_checked_one_after_another(research, model_server):
    check(f"{FALSE} {TRUE}", replace(research, parallel=1))
    schemas = [call.schema for call in model_server.calls]
    assert schemas == [*fact_replies.FACT_SCHEMAS, "PassageGrades", "ClaimVerdict"]


@pytest.mark.parametrize("schema", fact_replies.FACT_SCHEMAS)
def test_when_the_model_fails_the_figures_are_still_compared(research, model_server, schema):
    model_server.on(schema, Failure(429))
    report = check(FALSE, research)
    assert (verdicts(report), report.claims[0].differs) == (["unverified"], True)
    assert "rate limit" in report.failure
    assert "rate limit" in report.notes[0]


def test_a_library_that_cannot_be_searched_fails_no_review(research, monkeypatch):
    monkeypatch.setattr(library_module, "embed", lambda texts: open("/no/such/model"))  # noqa: PTH123, SIM115
    report = check(FALSE, research)
    assert (verdicts(report), report.failure) == (["unverified"], "the library could not be searched")


def test_a_recheck_hears_the_concern_but_its_second_check_does_not(research, model_server):
    [claim] = check(FALSE, research).claims
    assert recheck(claim, "Perhaps a replica is meant.", research) == claim
    assert "replica" in model_server.prompts("ClaimVerdict")[-1]
    assert not any("replica" in prompt for prompt in model_server.prompts("SecondOpinion"))


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"quote": "It was finished in 1887."}, "is not in that source"),
        ({"id": "nowhere:1"}, "not among the sources"),
        ({"page": 12}, "wrong title, page or link"),
        (None, "without a quotation"),
    ],
)
def test_a_faulty_citation_is_found_and_grounded_again(research, change, fault):
    [claim] = check(FALSE, research).claims
    broken = claim.model_copy(update={"evidence": [claim.evidence[0].model_copy(update=change)] if change else []})
    [found] = citation_faults(broken, research)
    assert fault in found
    assert resolve_citation(broken, found, research) == claim


def test_a_verdict_whose_source_is_gone_is_withdrawn(research):
    [claim] = check(FALSE, research).claims
    research.library.remove(research.library.sources()[0].id)
    resolved = resolve_citation(claim, citation_faults(claim, research)[0], research)
    assert (resolved.verdict, resolved.evidence, citation_faults(resolved, research)) == ("unverified", [], [])
