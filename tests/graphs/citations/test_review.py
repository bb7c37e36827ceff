import json

import pytest

from tests.graphs.citations.conftest import OAKES
from tests.graphs.essay.conftest import review_with  # noqa: F401
from tests.support.essay_replies import ESSAY, script_essay
from tests.support.readings import library  # noqa: F401
from tests.support.shared import DATA, needs_shared


def test_source_comments_reach_the_review_without_passing_the_model(review_with, model):  # noqa: F811
    script_essay(model)
    essay = f"{ESSAY}\n\nSleep matters (Oakes, {{}}).\n\nReferences\n\n{OAKES}"

    sound, faulty = (review_with(model.model(), essay.format(year)) for year in (2018, 2016))

    assert [c.topic for c in faulty.comments if c.kind == "source"] == ["Year differs"]
    assert [c for c in sound.comments if c.kind == "source"] == []
    assert faulty.marks == sound.marks and "Year differs" not in json.dumps(model.prompts("Synthesis"))


@needs_shared
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("apa-sound", []),
        ("apa-faulty", ["usually", "Ostrowe, 2013", "Zabrin", "Merridew"]),
        ("bracket-numbers-sound", []),
        ("chicago-notes-sound", []),
    ],
)
def test_the_public_cases(name, expected, review_with, library):  # noqa: F811
    library.add_file("reading.md", (DATA / "cases/apa-reading.md").read_bytes(), owner="T1")

    review = review_with(None, (DATA / f"cases/{name}.txt").read_text())

    assert all(words in c.quote and c.kind == "source" for words, c in zip(expected, review.all_comments, strict=True))
    assert review.claims == [] or name.startswith("apa")
