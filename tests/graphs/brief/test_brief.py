import re
from functools import partial

import pytest
from langgraph.checkpoint.memory import InMemorySaver

from graphs.brief.graph import build
from graphs.brief.result import brief_of
from graphs.brief.state import BriefContext
from graphs.facts import Research
from graphs.gate import PROFILES, Decision, Policy, drive
from storage.errors import Refused
from tests.support.fact_replies import brief_audit, lines, script_brief
from tests.support.model_server import Failure
from tests.support.readings import BEES, TOWER, shelve

QUESTION = "When was the Eiffel Tower completed?"
DATE, IRON = "The Eiffel Tower was completed in 1889.", "It is made of wrought iron."
TRAPS = "We set forty baited traps along the bank."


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


def test_with_no_model_other_words_find_the_passage_and_nothing_is_claimed(ask, no_model, stocked):
    lock = "The lock was rebuilt in stone after the flood. Each sluice takes 25 minutes to lower."
    shelve(stocked, "Canals", lock)
    brief = ask("How long does it take to drop a paddle?", session=no_model)
    assert (brief.text, brief.answered, brief.left_open) == (f"“{lock}” [1]", None, "")


def test_no_rule_speaks_over_a_red_team_that_finds_an_answer(ask, model_server):
    model_server.on("PassageGrades", {"relevant": [], "partly_relevant": [1]})
    brief = ask("How long does a worker honey bee live, according to Frisch?")
    assert (brief.status, brief.answered, brief.text) == ("passed", True, f"{BEES.split('. ')[0]}. [1]")


@pytest.fixture
def studies(stocked):
    """One reading that crowds the search, and one that puts its method in other words."""
    crowding = (f"The methods of the otter study were revised in season {n}. " * 4 for n in range(1, 12))
    shelve(stocked, "Otters", "\n\n".join(crowding))
    shelve(stocked, "Voles", f"{'Water voles are in decline. ' * 7}\n\n{TRAPS}")


def test_each_reading_is_searched_for_a_comparison(ask, studies, model_server):
    def searches(prompt):
        return {"searches": [{"words": "We set traps.", "reading": int(re.search(r"(\d+)\. “Voles", prompt)[1])}]}

    model_server.on("FurtherSearches", searches)
    model_server.on("PassageGrades", lambda p: {"relevant": list(lines(p, "passages")), "partly_relevant": []})
    ask("Compare the methods of the two studies.")
    assert TRAPS not in model_server.prompts("FurtherSearches")[0].partition("</passages>")[0]
    assert TRAPS in model_server.prompts("BriefDraft")[0]


def test_with_no_model_a_comparison_quotes_each_reading(ask, studies, no_model):
    brief = ask("Compare the methods of the otter and vole studies.", session=no_model)
    assert {source.source for source in brief.sources[:2]} == {"Otters", "Voles"}


def test_the_writer_reads_on_from_a_good_passage(ask, stocked, model_server):
    first, then = (
        "The harbour silted up for two reasons, and a new breakwater was the first. " * 3,
        "Ploughing did the rest.",
    )
    shelve(stocked, "Harbours", f"{first}\n\n{then}")
    model_server.on("PassageGrades", {"relevant": [1], "partly_relevant": []})
    model_server.on("BriefDraft", draft((then, [2])))
    assert [source.quote for source in ask("Why did the harbour silt up?").sources] == [then]


@pytest.mark.parametrize(
    ("audit", "outcome"),
    [
        ({}, ("escalated", True, None)),
        ({"missing": "The year."}, ("escalated", True, None)),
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
    assert brief.text == f"This is a part answer. It leaves open: “building it cost”.\n\n{DATE} [1]"


def test_a_part_answer_is_called_one_even_if_the_red_team_uses_other_words(ask, model_server):
    model_server.on("BriefAudit", lambda p: brief_audit(p) | {"left_open": "the price"})
    assert ask("When was the Eiffel Tower completed, and at what cost?").left_open == "This is a part answer."
