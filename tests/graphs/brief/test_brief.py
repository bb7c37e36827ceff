from functools import partial

import pytest
from langgraph.checkpoint.memory import InMemorySaver

from graphs.brief.graph import build
from graphs.brief.result import brief_of
from graphs.brief.state import BriefContext
from graphs.facts import Research
from graphs.gate import PROFILES, Decision, Policy, drive
from storage.errors import Refused
from tests.support.fact_replies import brief_audit, script_brief
from tests.support.model_server import Failure
from tests.support.readings import BEES, TOWER

QUESTION = "When was the Eiffel Tower completed?"
DATE, IRON = "The Eiffel Tower was completed in 1889.", "It is made of wrought iron."


def draft(*sentences):
    return {"sentences": [{"text": text, "sources": sources} for text, sources in sentences]}


@pytest.fixture
def ask(session, stocked, model_server):
    script_brief(model_server)
    graph = build(InMemorySaver())

    def ask(question=QUESTION, *, session=session, web=None, policy=PROFILES["default"], decision=None, **inputs):
        context = BriefContext(Research(session, stocked, web), policy)
        outcome = drive(graph, "thread", {"question": question, **inputs}, context, decision)
        ask.paused = outcome.paused
        return brief_of(outcome.state)

    return ask


@pytest.fixture
def stubborn(ask, model_server):
    model_server.on("BriefDraft", draft((DATE, [1]), ("It is painted green.", [1])))
    model_server.on("BriefAudit", partial(brief_audit, unsupported=[2]))


def test_a_brief_cites_what_was_retrieved(ask, model_server):
    brief = ask(guidance="Keep it simple.")
    assert (brief.text, brief.status, len(brief.rounds), brief.notes) == (f"{DATE} [1]", "passed", 1, [])
    assert [(source.source, source.quote) for source in brief.sources] == [("Towers", TOWER)]
    assert "Keep it simple." in model_server.prompts("BriefDraft")[0]


def test_the_web_fills_in_and_only_cited_sources_are_listed(ask, web, tavily, model_server):
    tavily.publish("Zoo", "https://example.org/zoo", "Giraffes sleep standing.")
    tavily.publish("Study", "https://example.org/study", "Giraffes sleep 2 hours a night.")
    model_server.on("BriefDraft", draft(("Giraffes sleep 2 hours [2].", [])))
    brief = ask("How long do giraffes sleep?", web=web)
    assert brief.text == "Giraffes sleep 2 hours. [1]"
    assert [source.url for source in brief.sources] == ["https://example.org/study"]


@pytest.mark.parametrize(
    ("sentence", "fault"),
    [
        ((IRON, [7]), "passage 7, which does not exist"),
        ((IRON, []), "cites no passage"),
        (("It weighs 7,300 tonnes.", [1]), "7,300"),
        (("It was called “a useless monster”.", [1]), "a useless monster"),
    ],
)
def test_code_blocks_a_faulty_citation_and_the_writer_is_told(ask, model_server, sentence, fault):
    model_server.on("BriefDraft", draft((DATE, [1]), sentence), draft((DATE, [1]), (IRON, [1])))
    brief = ask()
    assert [r.blocked for r in brief.rounds] == [True, False]
    assert fault in model_server.prompts("BriefDraft")[1]
    assert (brief.status, brief.text) == ("passed", f"{DATE} [1] {IRON} [1]")


def test_at_the_cap_a_teacher_sees_the_sound_part_and_can_send_it_back(ask, stubborn, model_server):
    brief = ask()
    assert (ask.paused, brief.status, len(brief.rounds), brief.text) == (True, "escalated", 4, f"{DATE} [1]")
    assert [issue.kind for issue in brief.open_issues] == ["unsupported"]
    model_server.on("BriefDraft", draft((DATE, [1])))
    brief = ask(decision=Decision(action="send_back", by="T1", note="Drop the colour."))
    assert (ask.paused, brief.status, len(brief.rounds)) == (False, "passed", 5)
    assert "Drop the colour." in model_server.prompts("BriefDraft")[-1]


def test_sending_back_cannot_pass_the_guard(ask, stubborn, model_server):
    policy = Policy(max_attempts=5)
    brief = ask(policy=policy)
    for _ in range(3):
        brief = ask(policy=policy, decision=Decision(action="send_back", by="T1", loop=brief.loop))
    assert (ask.paused, len(brief.rounds), len(model_server.prompts("BriefDraft"))) == (True, 5, 5)
    assert "reached its limit" in brief.notes[-1]
    assert ask(policy=policy, decision=Decision(action="approve", by="T1", loop=brief.loop)).text == f"{DATE} [1]"
    assert not ask.paused


def test_with_no_teacher_the_sound_part_goes_out_marked_as_such(ask, stubborn):
    brief = ask(policy=PROFILES["quick"])
    assert (ask.paused, brief.status, brief.text) == (False, "degraded", f"{DATE} [1]")
    assert "left out" in brief.notes[0]


@pytest.mark.parametrize("later", [Failure(500), draft(), draft(("Nonsense.", [9]))])
def test_a_revision_that_fails_or_is_worse_loses_nothing(ask, model_server, later):
    model_server.on("BriefDraft", draft((DATE, [1]), (IRON, [7])), later)
    assert ask().text == f"{DATE} [1]"


def test_a_sentence_that_the_red_team_skips_is_not_shown(ask, model_server):
    model_server.on("BriefAudit", {"checks": [], "answers_question": True, "missing": ""})
    brief = ask()
    assert (brief.status, brief.quoted, brief.text) == ("escalated", True, f"“{TOWER}” [1]")


@pytest.mark.parametrize("schema", ["PassageGrades", "BriefDraft", "BriefAudit"])
def test_when_the_model_fails_the_passages_are_quoted(ask, model_server, schema):
    model_server.on(schema, Failure(401))
    brief = ask()
    assert (brief.status, brief.text, brief.can_retry) == ("degraded", f"“{TOWER}” [1]", True)
    assert "refused the API key" in brief.notes[0]


def test_with_no_model_the_passages_are_quoted(ask, no_model):
    brief = ask(session=no_model)
    assert (brief.status, brief.text, brief.can_retry) == ("degraded", f"“{TOWER}” [1]", False)


@pytest.mark.parametrize("who", ["session", "no_model"])
def test_with_no_evidence_there_is_no_brief(ask, web, model_server, request, who):
    brief = ask("Who won the chess championship?", session=request.getfixturevalue(who), web=web)
    assert (brief.status, brief.sources, brief.can_retry) == ("no_evidence", [], False)
    assert brief.text.startswith("Could not verify")
    assert model_server.prompts("BriefDraft") == []


def test_a_writer_that_finds_no_answer_writes_no_brief(ask, model_server):
    model_server.on("BriefDraft", draft())
    assert ask().status == "no_evidence"


def test_a_failed_search_is_named(ask, web, tavily):
    tavily.fault = lambda request: Failure(429)
    brief = ask("Who won the chess championship?", web=web)
    assert (brief.status, brief.can_retry) == ("no_evidence", True)
    assert "rate limit" in brief.notes[0]


@pytest.mark.parametrize(("question", "cause"), [(" ", "needs a question"), ("Why? " * 300, "longer than 1,000")])
def test_an_empty_or_endless_question_is_refused(ask, question, cause):
    with pytest.raises(Refused, match=cause):
        ask(question)


@pytest.mark.parametrize("question", ["What about Nepal?", "What happens in summer?"])
def test_with_no_model_a_passage_with_the_key_words_is_quoted_however_far_in_meaning(ask, no_model, question):
    assert question.split()[-1][:-1] in ask(question, session=no_model).sources[0].quote


def test_with_no_model_the_words_that_no_passage_has_are_named(ask, no_model):
    brief = ask("How long does a worker honey bee live in Peru?", session=no_model)
    assert brief.text == f"The passages found never mention “Peru”.\n\n“{BEES}” [1]"


def test_a_brief_about_something_else_says_so_even_if_the_red_team_misses_it(ask, model_server):
    model_server.on("PassageGrades", {"relevant": [], "partly_relevant": [1]})
    brief = ask("How long does a worker honey bee live in Peru?")
    assert (ask.paused, brief.status, brief.answered, len(brief.rounds)) == (False, "degraded", False, 1)
    assert brief.text.startswith("The sources do not answer this question. The passages found never mention “Peru”.")


@pytest.mark.parametrize(
    ("audit", "outcome"),
    [
        ({}, ("escalated", True, True)),
        ({"missing": "The year."}, ("escalated", True, True)),
        ({"left_open": "completed"}, ("degraded", False, False)),
    ],
)
def test_a_brief_with_none_of_the_answer_never_passes(ask, model_server, audit, outcome):
    model_server.on("BriefDraft", draft((IRON, [1])))
    model_server.on("BriefAudit", lambda p: brief_audit(p) | {"answers_question": False} | audit)
    brief = ask()
    assert not any(closed.passed for closed in brief.rounds)
    assert (brief.status, brief.quoted, brief.answered) == outcome


def test_the_part_that_is_left_open_is_named_in_the_questions_own_words(ask, model_server):
    model_server.on("BriefAudit", lambda p: brief_audit(p) | {"left_open": "its building costs (about 8 million)"})
    brief = ask("When was the Eiffel Tower completed, and what did building it cost?")
    assert brief.status == "passed"
    assert brief.text == f"The sources leave this part open: “building it cost”.\n\n{DATE} [1]"
