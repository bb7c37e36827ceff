"""Claims are graded and verified a few at a time, and none suffers for another."""

import threading
from collections import Counter
from dataclasses import replace
from typing import TypedDict

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph

from bot.demo.fact_replies import each, lines, passage_grades
from graphs.gate import drive
from tests.graphs.facts.essays import FALSE, TRUE, UNKNOWN, check, verdicts
from tests.support.fact_replies import FACT_SCHEMAS
from tests.support.model_server import Failure, Raw
from tests.support.readings import shelve

BEE = "A worker honey bee lives for 6 weeks."
THREE = f"{TRUE} {FALSE} {BEE}"
EIGHT = " ".join(f"Mount Everest is {height} metres high." for height in ("8,849", *range(901, 908)))


def calls(server):
    return Counter(call.schema for call in server.calls)


@pytest.mark.parametrize(("sentences", "shown"), [(14, 12), (5, 16)])
def test_eight_claims_cost_seven_calls_and_each_has_twelve_passages_or_more_short_ones(
    research, model_server, sentences, shown
):
    shelve(
        research.library, "Peaks", "\n\n".join(f"Peak {n} is a cold and icy mountain. " * sentences for n in range(20))
    )

    assert verdicts(check(EIGHT, research)) == ["supported", *["refuted"] * 7]
    assert calls(model_server) == {"EssayClaims": 1, "ClaimGrades": 2, "ClaimVerdicts": 2, "SecondOpinions": 2}
    assert [*lines(model_server.prompts("ClaimGrades")[0], "passages")] == [*range(1, shown + 1)]


def test_no_batch_waits_for_another(research, model_server):
    """Inside a checkpointed graph, as in a review."""
    checking_again, waited = threading.Event(), []

    def grades(prompt):
        if f"<claim>\n{TRUE}" in prompt:
            waited.append(checking_again.wait(10))
        return each(lambda case: passage_grades(case, "claim"))(prompt)

    model_server.on("ClaimGrades", grades)
    model_server.fault = lambda call: checking_again.set() if call.schema == "SecondOpinions" else None
    graph = StateGraph(TypedDict("State", {"verdicts": list}))
    graph.add_node("facts", lambda state: {"verdicts": verdicts(check(EIGHT, research))})
    graph.add_edge(START, "facts")
    outcome = drive(graph.compile(InMemorySaver()), "thread", {"verdicts": []}, context=object())

    assert (outcome.state["verdicts"].count("refuted"), waited) == (7, [True])


def spoiling(server, schema, spoil, once=False):
    """Spoils the answer about the false claim."""
    [sound] = server.script[schema]

    def reply(prompt):
        answers, cases = sound(prompt)["claims"], prompt.split("<claim>")[1:]
        if FALSE not in prompt or (once and len(cases) == 1):
            return {"claims": answers}
        if isinstance(spoil, Failure | Raw):
            return spoil
        return {"claims": [b for a, c in zip(answers, cases, strict=True) for b in (spoil(a) if FALSE in c else [a])]}

    server.on(schema, reply)


SPOILS = {
    "left out": lambda answer: [],
    "malformed": lambda answer: [{"claim": answer["claim"]}, "no"],
    "misnumbered": lambda answer: [{**answer, "claim": 77}],
    "twice": lambda answer: [answer, answer],
    "filtered": Raw("", "content_filter"),
    "cut off": Raw('{"claims": [{"cl', "length"),
}


@pytest.mark.parametrize("spoil", SPOILS.values(), ids=SPOILS)
def test_a_bad_item_costs_only_its_own_claim(research, model_server, spoil):
    research.session.fresh_since = float("inf")
    for schema in FACT_SCHEMAS[1:]:
        sound = model_server.script[schema]
        spoiling(model_server, schema, spoil)
        report = check(THREE, research)
        model_server.on(schema, *sound)

        assert verdicts(report) == ["supported", "unverified", "supported"]
        assert [(bool(c.failure), c.differs) for c in report.claims] == [(False, False), (True, True), (False, False)]


def test_what_a_batch_left_out_is_asked_again_alone(research, model_server):
    spoiling(model_server, "ClaimVerdicts", SPOILS["left out"], once=True)

    assert verdicts(check(THREE, research)) == ["supported", "refuted", "supported"]
    assert [prompt.count("<claim>") for prompt in model_server.prompts("ClaimVerdicts")] == [3, 1]


def test_a_model_that_is_down_is_not_asked_again_for_each_claim(research, model_server):
    model_server.on("ClaimGrades", Failure(503))

    assert verdicts(check(THREE, research)) == ["unverified"] * 3
    assert calls(model_server)["ClaimGrades"] == 1


def test_another_claims_sentence_settles_nothing(research, model_server):
    sides = {"supporting": [1], "contradicting": [], "confirmed_by": [1], "contradicted_by": []}
    for schema in FACT_SCHEMAS[2:]:
        model_server.on(
            schema, each({"reason": "", "meaning": "", "same_subject": True, "verdict": "supported", **sides})
        )

    assert verdicts(check(THREE, research)) == ["supported", "unverified", "unverified"]


def test_each_claim_of_a_batch_takes_its_own_corrective_step(research, model_server, web, tavily):
    def grades(case):
        own = passage_grades(case, "claim")["relevant"]
        return {"relevant": [], "partly_relevant": own} if BEE in case else {"relevant": own, "partly_relevant": []}

    model_server.on("ClaimGrades", each(grades))
    for title, text in {"Hive": BEE, "Zoo": UNKNOWN, "Peak": TRUE}.items():
        tavily.publish(title, f"https://example.org/{title}", text)
    report = check(f"{TRUE} {BEE} {UNKNOWN}", replace(research, web=web))

    assert [[item.source for item in c.evidence] for c in report.claims] == [["Mountains"], ["Bees", "Hive"], ["Zoo"]]
    assert len(tavily.requests) == 2
