from dataclasses import replace

import pytest

from bot.demo.fact_replies import each, essay_claims
from graphs.facts import citation_faults, recheck, resolve_citation
from graphs.facts.verdicts import REASONS
from graphs.prompts import essay_material
from storage.documents import from_text
from storage.library import library as library_module
from storage.library.embeddings import NoEmbeddings
from tests.graphs.facts.essays import FALSE, TRUE, UNKNOWN, check, verdicts
from tests.support import fact_replies
from tests.support.model_server import Failure
from tests.support.readings import shelve


def reply(verdict, supporting=(), contradicting=(), reason="Because."):
    return each({"reason": reason, "supporting": [*supporting], "contradicting": [*contradicting], "verdict": verdict})


def opinion(confirmed=(), contradicted=(), same_subject=True):
    sides = {"confirmed_by": list(confirmed), "contradicted_by": list(contradicted)}
    return each({"meaning": "", "same_subject": same_subject, **sides})


def test_each_claim_gets_its_verdict_and_the_sources_own_words(research, model_server):
    essay = f"I love 旅行 😀. {TRUE} {FALSE}\n\n{UNKNOWN}"
    report = check(essay, research)
    assert verdicts(report) == ["supported", "refuted", "unverified"]
    assert [essay[claim.start : claim.end] for claim in report.claims] == [TRUE, FALSE, UNKNOWN]
    [evidence] = report.claims[1].evidence
    assert (evidence.quote, evidence.source) == ("The Eiffel Tower was completed in 1889.", "Towers")
    assert evidence.url == "https://example.org/Towers"
    assert (report.claims[2].evidence, report.notes, report.failure) == ([], [], "")
    assert essay_material(from_text(essay)) in model_server.prompts("EssayClaims")[0]
    assert not any(citation_faults(claim, research) for claim in report.claims)


def test_sources_that_disagree_are_both_quoted_unless_one_is_preferred(research):
    other = shelve(research.library, "Guide", FALSE)
    [claim] = check(FALSE, research).claims
    assert (claim.verdict, [evidence.source for evidence in claim.evidence]) == ("disputed", ["Towers", "Guide"])
    preferring = replace(research, prefer=(other.id,))
    assert verdicts(check(f"{FALSE} {TRUE}", preferring)) == ["supported", "supported"]


def test_a_claim_is_called_false_only_if_a_second_check_reads_the_same_passage_the_same_way(research, model_server):
    doubts = [{}, {"contradicted": [1], "same_subject": False}, {"confirmed": [1]}, {"contradicted": [9]}]
    research.session.fresh_since = float("inf")
    for doubt in [*doubts, {"contradicted": [1], "confirmed": [2]}]:
        model_server.on("SecondOpinions", opinion(**doubt))
        [claim] = check(FALSE, research).claims
        assert (claim.verdict, len(claim.evidence), "second check" in claim.reason) == ("unverified", 1, True)
    model_server.on("SecondOpinions", opinion(contradicted=[2]))
    assert verdicts(check(FALSE, research)) == ["refuted"]


def test_the_second_check_reads_only_the_claims_that_the_student_would_be_told_are_wrong(research, model_server):
    assert verdicts(check(f"{FALSE} {TRUE}", research)) == ["refuted", "supported"]

    [asked] = model_server.prompts("SecondOpinions")
    assert asked.count("<claim>") == 1 and FALSE in asked


@pytest.mark.parametrize("restated", ["The Eiffel Tower was finished in 1789.", "The Eiffel Tower was not finished."])
def test_a_claim_that_the_model_changed_is_dropped_and_its_sentence_is_not_checked_instead(
    research, model_server, restated
):
    model_server.on("EssayClaims", {"claims": [{"sentence": 1, "claim": restated}]})

    assert check(FALSE, research).claims == []


def test_a_denial_elsewhere_in_the_sentence_does_not_cost_a_claim(research, model_server):
    model_server.on("EssayClaims", {"claims": [{"sentence": 1, "words": FALSE[4:-1], "claim": FALSE}]})

    assert verdicts(check(f"I have never been to Paris, but the {FALSE[4:]}", research)) == ["refuted"]


@pytest.mark.parametrize(
    ("answer", "quote", "reason"),
    [
        (reply("unverified", [2], reason="It names no year."), "It is made of", "It names no year."),
        (reply("unverified", reason="It may be a replica."), "The Eiffel", "It may be a replica."),
        (reply("unverified", reason="Work ended in 1890."), "The Eiffel", "The sources that were found do not"),
    ],
    ids=["cited", "nearest", "invented reason"],
)
def test_an_unsettled_claim_has_a_passage_and_a_grounded_reason(research, model_server, answer, quote, reason):
    model_server.on("ClaimVerdicts", answer)
    [claim] = check(FALSE, research).claims
    assert claim.evidence[0].quote.startswith(quote) and claim.reason.startswith(reason)
    assert citation_faults(claim, research) == []


def test_a_passage_that_the_grader_set_aside_is_shown_only_if_it_is_really_near(research, model_server):
    model_server.on("ClaimGrades", each({"relevant": [], "partly_relevant": []}))
    report = check(f"{FALSE} The Eiffel Tower sells 40 kinds of postcard.", research)
    assert [len(claim.evidence) for claim in report.claims] == [1, 0]
    assert model_server.prompts("ClaimVerdicts") == []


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
    model_server.on("ClaimVerdicts", answer)
    [claim] = check(FALSE, research).claims
    assert (claim.verdict, claim.reason, claim.failure) == ("unverified", REASONS["unverified"], "")


@pytest.mark.parametrize(
    ("reason", "shown"),
    [
        ("The source gives 1889, not 1899.", True),
        ("The source gives 1887.", False),
        ('The source says "it never opened".', False),
    ],
)
def test_a_reason_with_an_invented_number_or_quotation_is_not_shown(research, model_server, reason, shown):
    model_server.on("ClaimVerdicts", reply("refuted", contradicting=[1], reason=reason))
    assert check(FALSE, research).claims[0].reason == (reason if shown else "The source says otherwise.")


def test_claims_that_the_student_did_not_make_are_never_checked(research, model_server):
    stated = [(9, FALSE), (1, FALSE), (1, "Mount Everest is 5,000 metres high."), (1, TRUE), (1, "")]
    stated.append((1, TRUE.replace("is", "is not")))
    model_server.on("EssayClaims", {"claims": [{"sentence": number, "claim": claim} for number, claim in stated]})
    assert [(claim.claim, claim.verdict) for claim in check(TRUE, research).claims] == [(TRUE, "supported")]


def test_past_the_cap_the_most_important_are_checked_and_the_rest_counted(research, model_server):
    model_server.on("EssayClaims", lambda prompt: {"claims": essay_claims(prompt)["claims"][::-1]})
    report = check(f"{UNKNOWN} {TRUE} {FALSE}", replace(research, max_claims=2))
    assert ([claim.claim for claim in report.claims], report.left) == ([TRUE, FALSE], 1)
    assert "1 more" in report.notes[0]


@pytest.mark.parametrize("schema", fact_replies.FACT_SCHEMAS)
def test_when_the_model_fails_the_figures_are_still_compared(research, model_server, schema):
    model_server.on(schema, Failure(429))
    report = check(FALSE, research)
    assert (verdicts(report), report.claims[0].differs) == (["unverified"], True)
    assert "rate limit" in report.failure
    assert "rate limit" in report.notes[0]


def test_a_library_that_cannot_be_searched_fails_no_review(research, monkeypatch):
    def embed(texts):
        raise NoEmbeddings("it could not be downloaded", "")

    monkeypatch.setattr(library_module, "embed", embed)
    report = check(FALSE, research)
    assert (verdicts(report), report.failure) == (["unverified"], "the library could not be searched")


def test_a_recheck_hears_the_concern_but_its_second_check_does_not(research, model_server):
    [claim] = check(FALSE, research).claims
    assert recheck(claim, "Perhaps a replica is meant.", research) == claim
    assert "replica" in model_server.prompts("ClaimVerdicts")[-1]
    assert not any("replica" in prompt for prompt in model_server.prompts("SecondOpinions"))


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
