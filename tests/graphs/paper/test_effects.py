"""What a graph says that a study found: whose result it is, whether its sentence says so, and under which name."""

import re

import pytest

from bot.features.papers.views import paper_message
from bot.reports.graph_files import relationships_csv
from bot.reports.graph_picture import figure_of, has_picture
from graphs.paper.vocabulary import EFFECTS
from tests.support.model_server import Failure
from tests.support.paper_replies import PAPER_TEXT, script_paper

STUDY = """\
Mulch and Young Pear Trees

Introduction

Frost lowers fruit weight in most orchards (Aldous, 2011). Growers call this the “cold snap” penalty.

Results

We found that straw mulch raised fruit weight in the pear trees. Straw mulch lowered weed cover. \
Pruning left weed cover as it was. Pruning raised trunk girth.

Discussion

Mulching raised soil moisture, and so did 5 cm of bark and 10 cm of bark. Fruit weight rose with straw mulch, \
and weed cover fell with straw mulch. Trunk girth was the same whatever the weed cover and fruit weight.
"""
NAMES = {
    "pear trees": "Population",
    **dict.fromkeys(["frost", "straw mulch", "mulching", "pruning", "5 cm of bark", "10 cm of bark"], "Intervention"),
    **dict.fromkeys(["fruit weight", "weed cover", "trunk girth", "soil moisture", "cold snap penalty"], "Outcome"),
}
VERBS = {"lowers": "decreases", "lowered": "decreases", "raised": "increases", "left": "no effect on"}
OPPOSITE = {"increases": "decreases", "decreases": "increases"}


def reader(turn=None):
    def read(prompt):
        entities, links = [], []
        for number, text in re.findall(r"^\[(\d+)\] (.*)", prompt.lower(), re.MULTILINE):
            named = sorted((name for name in NAMES if name.split(" p")[0] in text), key=text.find)
            entities += [{"name": name, "type": NAMES[name]} for name in named]
            for kind in (VERBS[word] for word in text.split() if word in VERBS):
                link = {"source": named[0], "type": (turn or {}).get(kind, kind), "target": named[1]}
                links.append({**link, "sentence": int(number), "origin": "cited" if "[ref]" in text else "own"})
        return {"entities": entities, "relationships": links}

    return read


def checker(prompt):
    entries = re.findall(r"^\[(\d+)\] .* → (.*) → .*\n(.*)", prompt, re.MULTILINE)
    return {"checks": [{"number": int(n), "stated": kind in map(VERBS.get, text.split())} for n, kind, text in entries]}


@pytest.fixture
def model(model_server):
    script_paper(model_server)
    model_server.on("Extraction", reader())
    model_server.on("EffectChecks", checker)
    return model_server


def drawn(paper):
    return {" ".join(text.get_text().lower().split()) for text in figure_of(paper).axes[0].texts}


def test_cited_work_is_told_from_the_papers_own_and_is_not_drawn(run, session, model):
    paper = run(STUDY, session).paper
    assert [edge.origin for edge in paper.relationships] == ["cited", *["own"] * 5]
    assert relationships_csv(paper).decode().splitlines()[1].endswith(",cited")
    assert {"straw mulch", "fruit weight", "no effect on"} <= drawn(paper)
    assert drawn(paper).isdisjoint({"frost", "pear trees"})


def test_reversed_effects_are_dropped_and_the_score_falls(run, session, model):
    right = run(STUDY, session).paper
    model.on("Extraction", reader(OPPOSITE))
    wrong = run(STUDY.replace("Young", "Old"), session)
    assert (right.status, right.quality.support) == ("passed", 1)
    assert wrong.edges == {("Pruning", "no effect on", "weed cover")}
    assert wrong.paper.quality.support == pytest.approx(1 / 6)
    assert wrong.paper.status == "escalated" and wrong.paper.rounds[0].score < right.rounds[0].score / 5
    assert "not what their sentences say: 5" in " ".join(wrong.paper.notes)
    assert "straw mulch → decreases → fruit weight" in model.prompts("Extraction")[-1]


@pytest.mark.parametrize("reply", [Failure(400), {"checks": [{"number": 40, "stated": True}]}])
def test_an_effect_that_went_unchecked_is_left_out_and_counted(run, session, model, reply):
    model.on("EffectChecks", reply)
    paper = run(STUDY, session).paper
    assert (paper.relationships, paper.can_retry) == ([], True)
    assert "left out unchecked (6)" in " ".join(paper.notes)


def test_one_thing_in_two_chunks_is_one_node_but_two_doses_or_a_cause_and_its_effect_are_not(run, session, model):
    def same(prompt):
        number = {name.lower(): int(n) for n, name in re.findall(r"^\[(\d+)\] (.*) \(", prompt, re.MULTILINE)}
        groups = [("straw mulch", "mulching"), ("5 cm of bark", "10 cm of bark"), ("pruning", "trunk girth")]
        return {"groups": [[*(number[name] for name in group), 99] for group in groups]}

    model.on("SameThings", same)
    done = run(STUDY, session, chunk_characters=500)
    done.assert_grounded()
    assert len(done.paper.entities) == len(NAMES) - 1
    assert done.paper.find("mulching")[0].names == ["straw mulch", "Mulching"]
    assert ("straw mulch", "increases", "soil moisture") in done.edges


def test_a_retry_that_gains_nothing_ends_the_loop_and_the_tagger_stays_out_of_another_field(run, session, model):
    done = run(STUDY, session, extraction_bar=1, extraction_attempts=5)
    assert [(attempt.strategy, attempt.rivals) for attempt in done.attempts()] == [("detailed", [])] * 2
    assert len(model.prompts("Extraction")) == 2


def test_a_name_keeps_both_its_quotation_marks(run, session, model):
    assert run(STUDY, session).paper.find("cold snap penalty")[0].name == "“cold snap” penalty"


def test_rules_draw_no_effects_in_any_field(run, no_model):
    doubts = (
        "We expected that BERT increases accuracy, but it did not. Our data refute the idea that ResNet-50 outperforms "
        "ResNet-101. Contrary to our hypothesis that BM25 reduces accuracy, it stayed the same.\n\n3 Results"
    )
    paper = run(PAPER_TEXT.replace("3 Results", doubts), no_model).paper
    assert paper.relationships and not [edge for edge in paper.relationships if edge.type in EFFECTS]


def test_with_no_model_a_sections_place_and_wording_tell_cited_work(run, no_model):
    related = "Related Work\n\nThe LSTM model is evaluated on the MNIST dataset by Owl et al. (2017).\n\n2 Methods"
    paper = run(PAPER_TEXT.replace("2 Methods", related), no_model).paper
    origins = {edge.evidence[:22]: edge.origin for edge in paper.relationships}
    assert (origins["The LSTM model is eval"], origins["Kestrel is evaluated o"]) == ("cited", "own")


def test_key_terms_come_with_their_scores_and_no_empty_picture(run, no_model):
    paper = run(STUDY, no_model).paper
    assert paper.key_terms and not paper.relationships and not has_picture(paper)
    posted = str(paper_message(paper, "run", below_bar=False).blocks)
    assert "Attempt 1, extraction: 0." in posted and "no bar" in posted and "coverage" in posted
