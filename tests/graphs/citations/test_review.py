import pytest

from tests.graphs.citations.conftest import OAKES
from tests.support.essay_replies import ESSAY, script_essay, synthesis
from tests.support.readings import library  # noqa: F401
from tests.support.shared import DATA, needs_shared


def test_a_comment_on_a_citation_is_a_candidate_that_the_writer_keeps_or_drops(review_with, model):
    script_essay(model)
    essay = f"{ESSAY}\n\nSleep matters (Oakes, {{}}).\n\nReferences\n\n{OAKES}"

    sound, faulty = (review_with(model.model(), essay.format(year)) for year in (2018, 2016))

    assert [c.topic for c in faulty.comments if c.kind == "source"] == ["Year differs"]
    assert [c for c in sound.comments if c.kind == "source"] == []
    model.on("Synthesis", synthesis(dropped=list(range(40))))
    assert review_with(model.model(), essay.format(2015)).comments == []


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
