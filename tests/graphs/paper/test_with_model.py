import os
import threading
from typing import Annotated

import pytest
from pydantic import Field

from graphs.clients.model import Model, ModelSession
from graphs.clients.model_config import ModelConfig
from graphs.paper.canonical import canonical
from graphs.paper.digest import DigestChoice
from graphs.paper.ground import ground
from graphs.paper.paper_text import PaperText
from graphs.paper.proposal import Extraction, ProposedEntity, ProposedLink
from storage.documents import from_text
from tests.support.model_server import Failure, Raw
from tests.support.paper_replies import PAPER_TEXT, THIN_TEXT, definitions, extraction, script_paper

REAL_MODEL = os.environ.get("RUBRICATE_TEST_MODEL_URL")
BARE = PAPER_TEXT.replace("BirdQA is a benchmark", "BirdQA serves")  # a main entity that nothing describes
TEXT = (
    "We test Dense Passage Retrieval (DPR) on BirdQA. The BirdQA dataset holds 4,000 questions about birds. "
    "BM25 is outperformed by DPR. Our method is fast."
)


def reply(names, links=()):
    entities = [dict(zip(("name", "type", "description"), name, strict=False)) for name in names]
    relationships = [dict(zip(("sentence", "source", "type", "target"), link, strict=True)) for link in links]
    return {"entities": entities, "relationships": relationships}


def checked(names, links=()):
    reading = PaperText(from_text(TEXT))
    found = ground(Extraction.model_validate(reply(names, links)), reading)
    return found, canonical(found.graph, reading)


def test_what_is_not_in_the_paper_is_dropped_and_counted():
    found, graph = checked(
        [("DPR", "Method")] * 10 + [("BirdQA", "Dataset"), ("GPT-4", "Method"), ("", "Task")],
        [
            (1, "DPR", "evaluated on", "BirdQA"),
            (1, "DPR", "uses", "GPT-4"),
            (1, "DPR", "uses", "DPR"),
            (4, "DPR", "trained on", "BirdQA"),
            (-1, "BirdQA", "uses", "DPR"),
            (99, "DPR", "part of", "BirdQA"),
        ],
    )
    assert {entity.name for entity in graph.entities} == {"Dense Passage Retrieval", "BirdQA"}
    assert [edge.evidence for edge in graph.relationships] == ["We test Dense Passage Retrieval (DPR) on BirdQA."]
    assert (found.dropped, found.share) == (7, 0.3)


def test_one_name_with_two_types_is_one_entity_and_no_edge_is_lost():
    _, graph = checked(
        [
            ("Dense Passage Retrieval (DPR)", "model"),
            ("BirdQA", "Dataset"),
            ("birdqa", "Task"),
            ("the BirdQA dataset", "Dataset"),
            ("questions", "something else"),
            ("BM25", "Method"),
        ],
        [
            (1, "DPR", "TESTED_ON", "BirdQA"),
            (2, "BirdQA dataset", "holds", "questions"),
            (3, "BM25", "is outperformed by", "Dense Passage Retrieval"),
        ],
    )
    by_id = {entity.id: (entity.name, entity.type) for entity in graph.entities}
    assert len(by_id) == 4
    assert [(by_id[edge.source], edge.type, by_id[edge.target]) for edge in graph.relationships] == [
        (("Dense Passage Retrieval", "Method"), "evaluated on", ("BirdQA", "Dataset")),
        (("BirdQA", "Dataset"), "related to", ("questions", "Concept")),
        (("Dense Passage Retrieval", "Method"), "improves on", ("BM25", "Method")),
    ]


@pytest.mark.parametrize(
    ("description", "kept"),
    [
        ("A dataset of 4,000 questions about birds.", True),
        ("A dataset of 9,000 questions about birds.", False),
        ("A dataset of questions about birds from Google.", False),
        ("Famous pictures collected by volunteers.", False),
    ],
)
def test_a_description_is_kept_only_if_the_paper_bears_it_out(description, kept):
    _, graph = checked([("BirdQA", "Dataset", description)])
    assert (graph.entities[0].description == description) is kept


def test_a_model_adds_to_the_graph_and_is_not_asked_twice(run, session, model_server):
    script_paper(model_server)
    done = run(PAPER_TEXT, session)
    done.assert_grounded()
    assert (done.paper.status, done.paper.can_retry) == ("passed", False)
    assert done.attempts()[0].strategy == "detailed"
    assert done.paper.find("photographs")[0].type == "Concept"
    assert [call.schema for call in model_server.calls] == ["DigestChoice", "Extraction", "EffectChecks"]
    assert "Sparrowhawk" not in model_server.calls[0].prompt
    assert [bool(closed.tokens) for closed in done.paper.rounds] == [True, False]
    assert run(PAPER_TEXT, session).paper.seen_before


def test_every_chunk_and_both_prompts_are_asked_side_by_side(run, session, model_server):
    together = threading.Barrier(6, timeout=20)
    script_paper(model_server)
    model_server.on("Extraction", lambda prompt: together.wait() * 0 or extraction(prompt))
    (attempt,) = run(PAPER_TEXT, session, chunk_characters=520, concise_prompt=True).attempts()
    assert attempt.errors == []
    assert {"detailed", "concise", "tagger"} <= {trial.strategy for trial in (attempt, *attempt.rivals)}
    assert sum("BM25 obtains an F1 of 61.0" in prompt for prompt in model_server.prompts("Extraction")) == 2


def test_a_model_that_invents_loses_to_the_tagger(run, session, model_server):
    script_paper(model_server)
    model_server.on("Extraction", reply([("Kestrel", "Task"), *((f"Ghost{n}", "Method") for n in range(50))]))
    done = run(PAPER_TEXT, session)
    done.assert_grounded()
    assert (done.attempts()[0].strategy, done.paper.find("Kestrel")[0].type) == ("tagger", "Method")
    assert "not in the paper: 50" in done.paper.notes[-1]


def test_a_retry_is_told_what_was_vague_or_invented(run, session, model_server):
    model_server.on("Extraction", reply([("it", "Method"), ("river", "Concept"), ("Ghost", "Method")]))
    run(THIN_TEXT, session).decide("send_back", "Look at the mill.")
    first, second, third = model_server.prompts("Extraction")
    assert "Too vague" not in first
    assert "Too vague: “It”" in second
    assert "Not in the paper: “Ghost”" in second
    assert "Look at the mill." in third


@pytest.mark.parametrize("later", [reply([]), Failure(500), Raw("Sorry, I cannot.")])
def test_the_first_attempt_is_kept_when_later_ones_are_worse(run, session, model_server, later):
    model_server.on("Extraction", reply([("river", "Concept"), ("old mill", "Concept")]), later)
    waiting = run(THIN_TEXT, session).decide("send_back")
    assert {entity.name for entity in waiting.paper.entities} == {"river", "old mill"}


@pytest.mark.parametrize(
    ("failure", "cause"),
    [(Failure(401), "API key"), (Failure(429), "rate limit"), (Failure(400, "context size"), "context is too small")],
)
def test_a_failing_model_is_named_and_its_result_is_not_used_again(run, session, model_server, failure, cause):
    model_server.on("Extraction", failure)
    paper = run(PAPER_TEXT, session).paper
    assert (paper.status, paper.can_retry, paper.main("Method", 1)[0].name) == ("degraded", True, "Kestrel")
    assert cause in paper.notes[0]
    script_paper(model_server)
    assert run(PAPER_TEXT, session).paper.status == "passed"


def test_the_tagger_covers_a_chunk_that_failed(run, session, model_server):
    script_paper(model_server)
    model_server.on("Extraction", lambda prompt: Failure(400) if "ImageNet" in prompt else extraction(prompt))
    done = run(PAPER_TEXT, session, chunk_characters=520)
    assert (done.attempts()[0].strategy, done.paper.status) == ("detailed + tagger", "degraded")
    assert done.paper.find("ImageNet")


def test_a_definition_retry_starts_again_from_the_extraction(run, session, model_server):
    def all_tasks(prompt):
        return {"definitions": [{**entry, "type": "Task"} for entry in definitions(prompt)["definitions"]]}

    script_paper(model_server)
    model_server.on("Definitions", all_tasks)
    done = run(BARE.replace("photograph", "picture"), session, definition_bar=0.9, hint_below=0.9)
    first, second = model_server.prompts("Definitions")
    assert first.split("</entities>")[0] == second.split("</entities>")[0]
    assert "No Concept was found" in second
    assert (done.paper.status, done.paper.find("BirdQA")[0].type) == ("degraded", "Task")


def test_an_invented_definition_changes_nothing(run, session, model_server):
    script_paper(model_server)
    invented = [{"number": number, "type": "Task", "description": "Won 12 prizes."} for number in (1, 0, 500)]
    model_server.on("Definitions", {"definitions": invented})
    done = run(BARE, session)
    assert done.attempts("definition")[0].dropped == 3
    assert "prizes" not in done.paper.model_dump_json()


# The smallest models repeat themselves until they are cut off. The server ends a reply at these bounds, so every reply
# is whole, whatever the model samples and however slow the machine is.
Phrase = Annotated[str, Field(min_length=1, max_length=30)]
Number = Annotated[int, Field(ge=0, le=99)]
Numbers = Annotated[list[Number], Field(max_length=2)]


class BriefDigest(DigestChoice):
    question: Numbers
    method: Numbers
    finding: Numbers
    limitation: Numbers


class BriefEntity(ProposedEntity):
    name: Phrase
    sentence: Number


class BriefLink(ProposedLink):
    sentence: Number
    source: Phrase
    type: Phrase
    target: Phrase


class BriefExtraction(Extraction):
    entities: list[BriefEntity] = Field(min_length=1, max_length=4)
    relationships: list[BriefLink] = Field(max_length=2)


@pytest.mark.real_model
@pytest.mark.skipif(not REAL_MODEL, reason="set RUBRICATE_TEST_MODEL_URL to a server of the model smollm2")
def test_nothing_ungrounded_gets_through_from_a_real_model(run, db, monkeypatch):
    monkeypatch.setattr("graphs.paper.digest.DigestChoice", BriefDigest)
    monkeypatch.setattr("graphs.paper.asking.Extraction", BriefExtraction)
    model = Model(ModelConfig(name="smollm2", base_url=REAL_MODEL, timeout=300, retries=0))
    # With no bar on grounding the model's graph goes on, however much of it was invented.
    done = run(TEXT, ModelSession(model, db, "U1"), grounding_bar=0, extraction_attempts=1, refine=False)
    assert done.state["digest_failure"] == ""
    assert all(TEXT[point.start : point.end] == point.text for point in done.paper.digest)
    done.assert_grounded()
    (attempt,) = done.attempts()
    (proposed,) = [trial for trial in (attempt, *attempt.rivals) if trial.strategy == "detailed"]
    assert proposed.errors == []
    assert proposed.entities + proposed.dropped > 0
