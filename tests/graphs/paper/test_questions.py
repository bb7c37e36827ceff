import json
import random
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

import rubricate
from bot.actions.ask_paper import ask_paper
from bot.cli.commands import app
from graphs.facts import Research
from graphs.gate import Policy
from graphs.paper.paper_text import PaperText
from graphs.paper.passages import passage_spans
from graphs.paper.questions import Inquiry
from storage.documents import from_text
from tests.support.fact_replies import brief_audit, script_brief
from tests.support.model_server import Failure
from tests.support.studies import TRIAL

HOW = "How was sleep recorded?"


@pytest.fixture
def ask(session, model_server):
    script_brief(model_server)
    # With no library and no web: an answer must not need them.
    services = SimpleNamespace(policy=Policy(), research=lambda session: Research(session, None))
    return lambda question: ask_paper(services, Inquiry(from_text(TRIAL)), question, session)


@pytest.mark.parametrize(
    ("question", "words"),
    [
        (HOW, "wrist actigraph"),
        ("How many people took part?", "212"),
        ("What was the sample size?", "212"),
        ("who paid for it", "Harbour Trust"),
        ("What did they find?", "24 minutes longer"),
        ("What are the weaknesses of this study?", "cannot rule out"),
        ("Who are the authors?", "Evening Walks"),
        ("What is this paper about?", "We aimed to learn"),
    ],
)
def test_the_best_passage_answers_in_the_papers_words(question, words):
    answer = Inquiry(from_text(TRIAL)).answer(question)
    assert (answer.answered, answer.answer) == (True, None)
    assert words in answer.passages[0].sentence
    assert all(TRIAL[passage.start : passage.end] == passage.text for passage in answer.passages)


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("What was the sample size?", "Sixty-two"),
        ("what is n", "Sixty-two"),
        ("What was the attrition rate?", "withdrew"),
        ("What were the exclusion criteria?", "were excluded"),
        ("How long did the study last?", "nine months"),
    ],
)
def test_a_textbooks_term_finds_the_papers_own_words(question, words):
    paper = (
        "Bread and Shift Work\n\nMethods\n\nLund et al. (2011) recruited 900 millers for a like purpose. "
        "Sixty-two night bakers took part. Smokers were excluded. We followed them for nine months.\n\n"
        "Results\n\nFour bakers withdrew before the end. The rest slept badly in summer."
    )
    assert words in Inquiry(from_text(paper)).answer(question).passages[0].sentence
    assert not Inquiry(from_text("Salt\n\nSalt was the usual security for a loan.")).answer(question).answered


@pytest.mark.parametrize("text", [TRIAL, ""])
def test_what_the_paper_does_not_answer_is_said(text):
    answer = Inquiry(from_text(text)).answer("What dose of melatonin was given?")
    assert (answer.answered, answer.passages) == (False, [])
    assert "does not seem to answer" in answer.answer
    assert answer.left_open == "The paper never uses the word “dose” or “melatonin”."


def test_any_text_is_cut_into_passages_that_fit_and_lose_nothing():
    chance = random.Random(1)
    for _ in range(30):
        parts = ["word", "Stop.", "Stop.\n\n", "x" * 1300, "long " * 300]
        document = from_text(" ".join(chance.choices(parts, [200, 20, 4, 0.3, 0.3], k=900)))
        texts = [document.text[span.start : span.end] for span in passage_spans(PaperText(document))]
        assert max(map(len, texts)) <= 1200
        assert "".join("".join(texts).split()) == "".join(document.text.split())


def test_a_model_answers_from_the_passages_and_a_made_up_figure_is_dropped(ask, model_server):
    sentences = [{"text": text, "sources": [1]} for text in ("With a wrist actigraph.", "It was worn for 90 nights.")]
    model_server.on("BriefDraft", {"sentences": sentences})
    answer = ask(HOW)
    assert answer.answer == "With a wrist actigraph. [1]"
    assert "wrist actigraph" in answer.passages[0].text
    assert len(model_server.prompts("BriefDraft")) == 2


@pytest.mark.parametrize(
    ("schema", "reply"),
    [
        ("BriefDraft", {"sentences": []}),
        ("BriefAudit", lambda p: brief_audit(p) | {"answers_question": False, "left_open": "winter"}),
    ],
)
def test_a_model_can_find_that_the_paper_does_not_answer(ask, model_server, schema, reply):
    model_server.on(schema, reply)
    answer = ask("Was sleep recorded in winter?")
    assert (answer.answered, answer.passages) == (False, [])


def test_when_the_model_fails_the_passages_still_come(ask, model_server):
    model_server.on("BriefDraft", Failure(401))
    answer = ask(HOW)
    assert (answer.answer, "wrist actigraph" in answer.passages[0].text) == (None, True)
    assert "refused the API key" in answer.notes[0]


def test_the_command_and_the_function_agree(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RUBRICATE_DATA_DIR", str(tmp_path / "data"))
    (tmp_path / "trial.txt").write_text(TRIAL)
    questions = [HOW, "Who won the cup?"]
    lines = CliRunner().invoke(app, ["ask", "trial.txt", *questions, "--json"]).stdout.splitlines()
    answers = [answer.model_dump(mode="json") for answer in rubricate.ask("trial.txt", *questions)]
    assert list(map(json.loads, lines)) == answers
    assert [(answer["question"], answer["answered"]) for answer in answers] == [(HOW, True), (questions[1], False)]
    assert CliRunner().invoke(app, ["ask", "trial.txt", *HOW.split()]).stdout.startswith(f"{HOW}\n\n[1] page 1")
