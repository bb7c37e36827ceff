import uuid

import pytest

from graphs.clients.model import ModelSession
from graphs.essay.graph import build
from graphs.essay.result import review_of
from graphs.essay.state import EssayContext, Submission
from graphs.facts import Research
from graphs.gate import PROFILES, drive
from graphs.revisions.changes import Earlier
from graphs.rubrics import read_rubrics
from storage.checkpoints import sqlite_saver
from storage.documents import from_text
from storage.records.files import save_document
from tests.support.essay_replies import ESSAY, EXAMPLES


@pytest.fixture
def rubric(no_model):
    return read_rubrics("rubric.csv", (EXAMPLES / "rubric.csv").read_bytes(), no_model)[0]


@pytest.fixture
def reading(library):
    library.add_file("reading.md", (EXAMPLES / "reading.md").read_bytes(), owner="T1")


@pytest.fixture
def review_with(db, library, tmp_path):
    """Runs the review graph with a model or None. `review_with.nodes` are those that ran."""

    def run(model, essay=ESSAY, policy=PROFILES["default"], earlier=None, **terms):
        document = from_text(essay) if isinstance(essay, str) else essay
        submission = Submission(document_id=save_document(db, "U1", document), **terms)
        before = earlier and Earlier(from_text(earlier[0]), earlier[1])
        session = ModelSession(model, db, "U1", max_seconds=policy.max_seconds)
        context, run.nodes = EssayContext(Research(session, library, None), policy, before), []
        inputs = {"submission": submission.model_dump()}
        end = drive(graph, uuid.uuid4().hex, inputs, context, on_node=lambda name, _: run.nodes.append(name))
        return review_of(end.state, context, end.paused)

    with sqlite_saver(tmp_path / "checkpoints.sqlite") as saver:
        graph = build(saver)
        yield run


@pytest.fixture
def review(review_with, model):
    return lambda *essay, **terms: review_with(model.model(), *essay, **terms)


@pytest.fixture
def measured(review_with):
    return lambda *essay, **terms: review_with(None, *essay, **terms)
