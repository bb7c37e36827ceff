from dataclasses import replace

from graphs.facts import Research
from tests.graphs.facts.essays import FALSE, TRUE, UNKNOWN, check, verdicts
from tests.support.fact_replies import script_facts
from tests.support.model_server import Failure
from tests.support.readings import shelve

PARAGRAPHS = [TRUE, FALSE, "A worker honey bee lives for 6 weeks.", "Everest is 9,000 metres high.", UNKNOWN]


def uncached(research):
    """So that any saving comes from the earlier report, and not from the model's cache."""
    return replace(research, session=replace(research.session, fresh_since=float("inf"), calls=0))


def test_only_the_changed_paragraph_is_paid_for_and_the_rest_move_with_their_sentences(research, model_server):
    first = check("\n\n".join(PARAGRAPHS), research)
    essay = "\n\n".join([UNKNOWN, FALSE.replace("1899", "1889"), *PARAGRAPHS[2:4], TRUE])
    second = check(essay, again := uncached(research), first)
    assert verdicts(second) == ["unverified", "supported", "supported", "refuted", "supported"]
    assert all(essay[claim.start : claim.end] == claim.claim for claim in second.claims)
    assert [claim.sentence for claim in second.claims] == [1, 2, 3, 4, 5]
    assert "of the essay only: 2." in model_server.prompts("EssayClaims")[1]
    assert (research.session.calls, again.session.calls) == (6, 3)
    assert model_server.prompts("ClaimVerdicts")[-1].count("<claim>") == 1


def test_an_identical_draft_costs_nothing(research):
    first = check(f"{TRUE} {FALSE}", research)
    assert check(f"{TRUE} {FALSE}", again := uncached(research), first) == first
    assert again.session.calls == 0


def test_a_changed_library_checks_kept_claims_again_without_looking_for_them_again(research, model_server):
    first = check(UNKNOWN, research)
    shelve(research.library, "Zoo", UNKNOWN)
    assert verdicts(check(UNKNOWN, uncached(research), first)) == ["supported"]
    assert len(model_server.prompts("EssayClaims")) == 1


def test_what_failed_is_tried_again(research, model_server):
    for schema in ("EssayClaims", "SecondOpinions"):
        model_server.on(schema, Failure(400))
        first = check(f"{TRUE} {FALSE}", uncached(research))
        script_facts(model_server)
        second = check(f"{TRUE} {FALSE}", uncached(research), first)
        assert first.failure
        assert (verdicts(second), second.failure) == (["supported", "refuted"], "")


def test_a_draft_that_was_checked_with_no_model_is_checked_in_full(research, no_model):
    first = check(FALSE, Research(no_model, research.library))
    assert verdicts(check(FALSE, research, first)) == ["refuted"]


def test_a_claim_past_the_cap_gets_its_turn_when_there_is_room(research):
    capped = replace(research, max_claims=1)
    first = check(f"{TRUE} {FALSE}", capped)
    assert check(f"{TRUE} {FALSE}", capped, first).left == 1
    second = check(FALSE, capped, first)
    assert (verdicts(second), second.left) == (["refuted"], 0)


def test_verdicts_survive_a_draft_on_which_the_model_was_down(research, model_server):
    first = check(FALSE, research)
    model_server.on("EssayClaims", Failure(500))
    assert verdicts(check(f"{FALSE} {TRUE}", research, first)) == ["refuted", "unverified"]
