import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from graphs.clients.model import ModelSession
from graphs.paper.recognise import looks_like_paper
from graphs.paper.result import Paper
from graphs.paper.tagger.fitted import Guess
from storage.documents import PAPER, Span, from_text, read
from storage.errors import Refused
from tests.support.paper_replies import PAPER_TEXT, THIN_TEXT
from tests.support.shared import DATA, needs_shared

HARD = {"extraction_bar": 1, "hint_below": 1, "tagger_threshold": 1}


def test_a_paper_passes_with_no_model(run, no_model):
    done = run(PAPER_TEXT, no_model)
    done.assert_grounded()
    assert (done.paper.status, done.paused, done.paper.can_retry) == ("passed", False, False)
    assert [done.paper.main(kind, 1)[0].name for kind in ("Method", "Dataset")] == ["Kestrel", "BirdQA"]
    pairs = [{source, target} for source, _, target in done.edges]
    assert pairs.count({"Kestrel", "BM25"}) == pairs.count({"Kestrel", "Dense Passage Retrieval"}) == 1
    assert {kind for _, kind, _ in done.edges} == {"named with"}
    assert done.paper.find("Kestrel")[0].description.startswith("We propose Kestrel, a neural retriever")
    assert "No language model" in done.paper.notes[0]
    assert Paper.model_validate_json(done.paper.model_dump_json()) == done.paper
    assert len(json.dumps(done.state)) < 3000


def test_an_abbreviation_is_an_alias_and_two_sizes_are_two_entities(run, no_model):
    paper = run(PAPER_TEXT, no_model).paper
    (retrieval,) = paper.find("dpr")
    assert (retrieval.name, retrieval.aliases, len(retrieval.mentions)) == ("Dense Passage Retrieval", ["DPR"], 4)
    assert [entity.name for entity in paper.find("resnet 50")] == ["ResNet-50"]
    assert {entity.name for entity in paper.find("ResNet")} == {"ResNet-50", "ResNet-101"}
    assert paper.find("Res") == paper.find("?") == []


def test_a_possessive_or_half_a_compound_is_no_entity(run, no_model, monkeypatch):
    text = "KESTREL’s encoder is a two-layer memory network. KESTREL’s errors are rare.\n\n" + PAPER_TEXT
    names = ("KESTREL’s", "KESTREL’s encoder", "layer memory network")
    guesses = [Guess(text.index(name), text.index(name) + len(name), "Method", 1) for name in names]
    monkeypatch.setattr("graphs.paper.tagger.entities.guess_names", lambda sentences: guesses)
    found = {name for entity in run(text, no_model).paper.entities for name in entity.names}
    assert found.isdisjoint(names) and "kestrel" in map(str.lower, found)


def test_references_and_thanks_are_left_out_but_an_appendix_is_not(run, no_model):
    thanks = "Acknowledgements\n\nThe Nest Box Fund (NBF) paid for SwiftNet.\n\nReferences"
    appendix = "\nAppendix A\n\nWe also propose Merlin, a neural network for speech recognition.\n"
    paper = run(PAPER_TEXT.replace("References", thanks) + appendix, no_model).paper
    assert paper.find("Merlin")
    assert paper.find("Sparrowhawk") == paper.find("SwiftNet") == paper.find("NBF") == []


def test_the_only_entity_is_found_in_the_last_sentence_of_forty_pages(run, no_model):
    page = "It was a cold day, and we went on by the side of the river. " * 20 + "\n\n"
    document = from_text(page * 40 + "We evaluate on ImageNet.")
    starts = [number * len(page) for number in range(40)]
    pages = [Span(start=a, end=b) for a, b in zip(starts, [*starts[1:], len(document.text)], strict=True)]
    paper = run(document.model_copy(update={"pages": pages}), no_model).paper
    assert [(entity.name, entity.type, entity.pages) for entity in paper.entities] == [("ImageNet", "Dataset", [40])]


def test_a_paper_with_three_types_goes_on_flagged(run, no_model):
    text = PAPER_TEXT.replace("birdsong, ", "")
    for metric in ("F1", "accuracy", "mean reciprocal rank"):
        text = text.replace(metric, "outcome")
    done = run(text, no_model)
    assert (done.paper.status, done.paused, len(done.attempts("definition"))) == ("degraded", False, 1)
    assert "few types" in done.paper.notes[-1]


def test_a_retry_loosens_the_threshold(run, no_model):
    counts = [a.entities for a in run(PAPER_TEXT, no_model, tagger_threshold=1, extraction_bar=1).attempts()]
    assert len(counts) == 3
    assert counts[0] < counts[1] <= counts[2]


def test_a_graph_below_the_bar_waits_for_a_teacher_after_three_attempts(run, no_model):
    waiting = run(PAPER_TEXT, no_model, **HARD)
    assert (waiting.paused, waiting.paper.status, len(waiting.paper.rounds)) == (True, "escalated", 3)
    assert "below the bar" in waiting.paper.notes[0]
    assert all(attempt.hints for attempt in waiting.attempts())
    assert not run(PAPER_TEXT, no_model, **HARD).paper.seen_before


@pytest.mark.parametrize(
    ("action", "status", "word"), [("approve", "degraded", "accepted"), ("reject", "escalated", "rejected")]
)
def test_accept_and_reject_end_the_run(run, no_model, action, status, word):
    done = run(THIN_TEXT, no_model).decide(action)
    assert (done.paused, done.paper.status) == (False, status)
    assert word in done.paper.notes[0]


def test_retry_runs_again_until_the_attempts_are_used_up(run, no_model):
    waiting = run(PAPER_TEXT, no_model, max_attempts=3, **(HARD | {"extraction_attempts": 2})).decide("send_back")
    assert (waiting.paused, len(waiting.paper.rounds), waiting.paper.exhausted) == (True, 3, True)
    assert len(waiting.decide("send_back").paper.rounds) == 3
    assert "cannot be tried again" in waiting.paper.notes[-1]
    assert not waiting.decide("approve").paused


def test_retry_stops_once_nothing_can_change(run, no_model):
    waiting = run(PAPER_TEXT, no_model, **HARD)
    for _ in range(4):
        waiting.decide("send_back")
    made = len(waiting.paper.rounds)
    assert waiting.paper.exhausted and "would find nothing more" in waiting.paper.why_exhausted
    assert len(waiting.decide("send_back").paper.rounds) == made < 8
    assert len(run(THIN_TEXT, no_model).paper.rounds) == 1


def test_hints_and_refinement_can_be_turned_off(run, no_model):
    assert not any(attempt.hints for attempt in run(THIN_TEXT, no_model, hints=False).attempts())
    assert run(PAPER_TEXT, no_model, refine=False).attempts("definition") == []


def test_a_paper_seen_before_comes_back_unless_something_differs(run, no_model, db):
    first = run(PAPER_TEXT, no_model).paper
    again = run(PAPER_TEXT, ModelSession(None, db, "U2")).paper
    assert again == first.model_copy(update={"seen_before": True})
    assert not run(PAPER_TEXT, no_model, tagger_threshold=0.4).paper.seen_before
    assert not run(PAPER_TEXT, ModelSession(None, db, "U1", fresh_since=time.time())).paper.seen_before


def test_papers_read_at_once_give_the_same_graph(run, db):
    def entities(owner):
        return run(PAPER_TEXT, ModelSession(None, db, owner, fresh_since=float("inf"))).paper.entities

    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(entities, "ABCD")
    assert others == [first] * 3


def test_a_paper_with_no_text_is_refused(run, no_model):
    with pytest.raises(Refused, match="no text"):
        run(" \n", no_model)


def test_a_students_essay_is_not_taken_for_a_paper():
    body = PAPER_TEXT[PAPER_TEXT.index("Abstract") :]
    assert looks_like_paper(from_text(PAPER_TEXT))
    assert not looks_like_paper(from_text(THIN_TEXT))
    assert not looks_like_paper(from_text(f"Birds\n\nExample University\n\n{body}Finch, A. doi:10.1234/birds"))
    assert not looks_like_paper(from_text(f"Course: Biology\n\n{PAPER_TEXT}"))


@needs_shared
@pytest.mark.parametrize(
    ("name", "method", "unwanted"),
    [
        ("specter_acl2020.pdf", "SPECTER", "Association for Computational Linguistics"),
        ("bmc_fes_2016.pdf", "Functional Electrical Stimulation", "Eberhard Karls University"),
    ],
)
def test_published_papers(run, no_model, name, method, unwanted):
    document = read(name, (DATA / "papers" / name).read_bytes(), PAPER)
    done = run(document, no_model)
    done.assert_grounded()
    assert looks_like_paper(document)
    assert done.paper.main("Method", 1)[0].name == method
    assert done.paper.find(unwanted) == []


def test_another_fields_names_are_not_called_methods_or_datasets(run, no_model):
    text = (
        "We gave magnetic resonance imaging (MRI) to 40 patients. The anterior cruciate ligament (ACL) was torn in 12. "
        "Levels of TNF were high in the ACL, and TNF fell with rest. We compared TNF by a paired t-test."
    )
    paper = run(text, no_model).paper
    assert {entity.name: entity.type for entity in paper.entities} == {
        "magnetic resonance imaging": "Method",
        "paired t-test": "Method",
        "anterior cruciate ligament": "Concept",
        "TNF": "Concept",
    }
    assert "machine-learning papers" in paper.notes[-1]
