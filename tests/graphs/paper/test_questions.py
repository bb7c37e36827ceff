import json
import random
import re
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

import rubricate
from bot.actions.ask_paper import ask_paper
from bot.cli.commands import app
from bot.reports.digests import NEAREST
from graphs.facts import Research
from graphs.gate import Policy
from graphs.paper.answers import nearest_passages
from graphs.paper.follow_ups import leans_on_earlier
from graphs.paper.paper_text import PaperText
from graphs.paper.passages import passage_spans
from graphs.paper.questions import Inquiry
from storage.documents import PAPER, from_text, read
from tests.support import files
from tests.support.fact_replies import brief_audit, script_brief
from tests.support.model_server import Failure
from tests.support.studies import TRIAL

HOW = "How was sleep recorded?"


@pytest.fixture
def ask(session, model_server):
    script_brief(model_server)
    # With no library and no web: an answer must not need them.
    services = SimpleNamespace(policy=Policy(), research=lambda session: Research(session, None))
    model_server.on("AnsweringPassages", {"passages": []})
    return lambda question, text=TRIAL: ask_paper(services, Inquiry(from_text(text)), question, session)[0]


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
    passages = Inquiry(from_text(TRIAL)).search(question)
    assert words in passages[0].sentence
    assert all(TRIAL[passage.start : passage.end] == passage.text for passage in passages)


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("What was the sample size?", "Sixty-two"),
        ("what is n", "Sixty-two"),
        ("What was the attrition rate?", "withdrew"),
        ("What were the exclusion criteria?", "were excluded"),
        ("How long did the study last?", "nine months"),
        ("Where was the study carried out?", "in Dundee"),
    ],
)
def test_a_textbooks_term_finds_the_papers_own_words(question, words):
    paper = (
        "Bread and Shift Work\n\nMethods\n\nLund et al. (2011) recruited 900 millers for a like purpose. "
        "Sixty-two night bakers took part. Smokers were excluded. We followed them for nine months.\n\n"
        "The work took place in Dundee.\n\n"
        "Results\n\nFour bakers withdrew before the end. The rest slept badly in summer."
    )
    assert words in Inquiry(from_text(paper)).search(question)[0].sentence


@pytest.mark.parametrize(("text", "shown"), [(TRIAL, 3), ("", 0)])
def test_with_no_model_nothing_is_claimed_and_the_title_is_no_passage(text, shown):
    answer = nearest_passages(Inquiry(from_text(text)), "Were the older adults paid for their evening walks?")
    assert (answer.answered, answer.answer, answer.left_open, len(answer.passages)) == (None, None, "", shown)
    assert all(passage.start > 0 for passage in answer.passages)


def with_table(rows, caption="Table 2\n\nOutcomes at one year", below=False):
    table = "\n".join(["Outcome | Walkers | Controls", *rows])
    table = f"{table}\n\n{caption}" if below else f"{caption}\n\n{table}"
    results = f"Results\n\nHarms were rare, and are set out in Table 2.\n\n{table}\n\nNo one died.\n\nDiscussion"
    return TRIAL.replace("Discussion", results)


ROWS = ["Sprained ankle, n (%) | 7 (6.6) | 2 (1.9)", "Blisters | 12 (11.3) | 1 (0.9)"]


@pytest.mark.parametrize("layout", [{}, {"caption": "Table 2: Outcomes at one year.", "below": True}])
def test_a_table_is_one_passage_with_its_caption(layout):
    best = Inquiry(from_text(with_table(ROWS, **layout))).search("How many walkers sprained an ankle?")[0]
    assert best.sentence == ROWS[0]
    assert all(part in best.text for part in ("Outcomes at one year", "Walkers | Controls", *ROWS))
    assert (best.whole, "No one died" in best.text) == (best.text, False)


def test_a_later_part_of_a_long_table_has_its_caption_and_header():
    filler = [f"Score on item {n} | {n}.5 (2.0) | {n}.1 (2.2)" for n in range(150)]
    best = Inquiry(from_text(with_table(filler + ROWS))).search("How common were blisters?")[0]
    assert (best.sentence, len(best.text) < 3100) == (ROWS[1], True)
    assert best.whole.startswith("Table 2 Outcomes at one year\nOutcome | Walkers | Controls\nScore on item")


def test_prose_that_names_a_table_brings_it_along():
    prose, table = Inquiry(from_text(with_table(ROWS))).search("Were there any harms?", 2)
    assert ("Harms were rare" in prose.text, ROWS[1] in table.text) == (True, True)


def test_a_model_sees_a_tables_rows_and_its_answer_points_at_one(ask, model_server):
    model_server.on("BriefDraft", {"sentences": [{"text": "Blisters: 12 against 1.", "sources": [1]}]})
    answer = ask("What was the commonest outcome at one year?", with_table(ROWS))
    assert f"\n  {ROWS[0]}\n  {ROWS[1]}" in model_server.prompts("BriefDraft")[0]
    assert (answer.answered, answer.passages[0].sentence) == (True, ROWS[1])


def test_the_page_is_that_of_the_sentence():
    road = "The road was long and the day was wet. "
    text = "A line.\n" * 19 + road * 14 + "The ferry cost nine pence."
    document = read("a.pdf", files.pdf(text), PAPER)
    best = Inquiry(document).search("What did the ferry cost?")[0]
    assert (document.page_at(best.start), best.page) == (1, 2)


@pytest.mark.parametrize("question", ["And why?", "Why?", "What about falls?", "Was that significant?"])
def test_a_follow_up_leans_on_the_question_before(question):
    assert leans_on_earlier(question)
    assert not any(map(leans_on_earlier, [HOW, "What is it about?", "What did they find?"]))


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


BURIED = "Everyone was handed a voucher at the end."
LONG = TRIAL.replace(
    "Discussion",
    "".join(f"{f'The route of walk {n} had rewarding views. ' * 12}\n\n" for n in range(30))
    + f"Afterwards\n\n{BURIED}\n\nDiscussion",
)
REWARD = "Was there a reward for the walk?"


@pytest.mark.parametrize("context", [1_000_000, 6000])
def test_the_whole_paper_is_read_in_parts_that_fit_before_it_is_given_up(ask, model_server, context):
    def holding(prompt):
        return [int(n) for n in re.findall(rf"^\[(\d+)\] .*{BURIED}", prompt, re.MULTILINE)]

    def reading(prompt):
        return Failure(400, "context size") if len(prompt) > context else {"passages": [999, *holding(prompt)]}

    model_server.on("AnsweringPassages", reading)
    model_server.on("BriefDraft", lambda p: {"sentences": [{"text": BURIED, "sources": [n]} for n in holding(p)]})
    answer = ask(REWARD, LONG)
    assert BURIED not in model_server.prompts("BriefDraft")[0]
    assert (answer.answered, answer.answer, answer.passages[0].sentence) == (True, f"{BURIED} [1]", BURIED)
    taken = "".join(prompt for prompt in model_server.prompts("AnsweringPassages") if len(prompt) <= context)
    assert all(passage.text in taken for passage in Inquiry(from_text(LONG)).passages())


def test_a_paper_that_could_not_be_read_whole_is_not_said_to_lack_the_answer(ask, model_server):
    model_server.on("BriefDraft", {"sentences": []})
    model_server.on("AnsweringPassages", Failure(400, "context size"))
    answer = ask(REWARD, LONG)
    assert (answer.answered, answer.answer, len(answer.passages)) == (None, None, 3)
    assert "could not be read" in answer.notes[0]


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
    assert [(answer["question"], answer["answered"]) for answer in answers] == [(q, None) for q in questions]
    assert (
        CliRunner()
        .invoke(app, ["ask", "trial.txt", *HOW.split()])
        .stdout.startswith(f"{HOW}\n\n{NEAREST}\n\n[1] page 1")
    )
