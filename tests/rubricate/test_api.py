"""Rubricate from Python."""

import subprocess
import sys
from pathlib import Path

import pytest

import rubricate
from bot.actions.review_file import terms_from_options
from graphs.marking.stored_examples import standard_of
from storage.records.courses import Course
from tests.support.essay_replies import ESSAY, EXAMPLES
from tests.support.paper_replies import PAPER_TEXT

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_many_calls_share_one_connection(tmp_path):
    (tmp_path / "paper.txt").write_text(PAPER_TEXT)
    with rubricate.connect() as services:
        services.library.add_file("reading.md", (EXAMPLES / "reading.md").read_bytes(), owner="T")
        pasted = rubricate.review(text=ESSAY, services=services)

        assert pasted.comments == rubricate.review(EXAMPLES / "later-start.txt", services=services).comments != []
        assert rubricate.paper("paper.txt", services=services).entities
        assert "8 and 10" in rubricate.brief("How much sleep do teenagers need?", services=services).text
        with pytest.raises(rubricate.Refused, match="could not be opened"):
            rubricate.review("missing.docx", services=services)
        with pytest.raises(rubricate.Refused, match="over the limit"):
            rubricate.review(text="word " * 20_001, services=services)


def test_a_course_chooses_the_readings_and_the_marks_that_calibrate():
    with rubricate.connect() as services:
        for course_id, name in (("first", "Biology"), ("second", "History")):
            services.courses.save(Course(id=course_id, owner="", name=name), {})
        services.library.of("second").add_file("sleep.md", (EXAMPLES / "reading.md").read_bytes(), owner="T")
        reviews = [rubricate.review(text=ESSAY, course=name, services=services) for name in ("Biology", "history")]

        assert [len(review.doubts) for review in reviews] == [0, 1]
        assert terms_from_options(services, None, None, "", None, "History", print).standard == standard_of(
            None, "second"
        )
        with pytest.raises(rubricate.Refused, match="“Biology”, “History”"):
            rubricate.brief("Why sleep?", course="Art", services=services)
        with pytest.raises(rubricate.Refused, match="Name the course"):
            rubricate.review(text=ESSAY, services=services)
        with pytest.raises(rubricate.Refused, match="Name the course"):
            rubricate.brief("Why sleep?", services=services)


def test_importing_it_loads_nothing_heavy():
    code = "import sys, rubricate; print({'bot', 'graphs', 'pydantic'} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"
