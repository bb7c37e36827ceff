"""Model-labelled criteria, and the trait that each should be tied to."""

import pytest

from graphs.marking.outlook import outlook, tie_of, unmarked_warning
from graphs.rubrics import Criterion, Level, as_text, read_rubrics
from graphs.rubrics.ties import _trait_for
from tests.support.shared import DATA, needs_shared

TABLE = b"Criterion,Good (4),Poor (1)\nThesis,Arguable,Absent\nSPaG,Clean,Messy\nOn time,Yes,No\n"


@pytest.mark.parametrize(
    ("name", "description", "trait"),
    [
        ("GRAMMAR", "", "grammar"),
        ("Mechanics", "", "conventions"),
        ("Spelling, punctuation & grammar", "", "conventions"),
        ("Sentence Fluency", "", "syntax"),
        ("Lexical resource", "", "vocabulary"),
        ("2. Coherence and cohesion", "Ideas follow one another and support the thesis.", "cohesion"),
        ("Organisation", "The argument builds from claim to claim.", "cohesion"),
        ("Use of English", "", "overall"),
        ("Vocabulary and sentence variety", "", "overall"),
        ("Nuts and bolts", "No typos, and every comma is in its place.", "conventions"),
        ("Craft", "Varied sentences, exact diction and smooth transitions.", "overall"),
        ("Style", "Vivid, exact word choice.", "vocabulary"),
        ("Thesis", "One clear sentence, in correct grammar and spelling.", None),
        ("Content and organization", "", None),
        ("Topic sentences", "", None),
        ("Citation style", "Correct punctuation in each entry.", None),
        ("Fluid mechanics", "Applies Bernoulli's equation.", None),
        ("Language", "Analyses the poet's imagery, with quotations.", None),
        ("Introduction", "The first sentence hooks the reader.", None),
        ("Capitalism", "Explains the transition from feudal order.", None),
        ("Overall", "Insightful position, strong evidence and reasoning, in varied sentences with good grammar.", None),
    ],
)
def test_language_is_tied_and_ideas_are_not(name, description, trait):
    assert _trait_for(Criterion(name=name, weight=4, levels=[Level(points=4, description=description)])) == trait


def traits(text, session):
    return [criterion.trait for criterion in read_rubrics("r.txt", text.encode(), session)[0].criteria]


def test_a_teacher_can_change_or_remove_a_tie(no_model):
    text = as_text(read_rubrics("r.csv", TABLE, no_model)[0])
    assert traits(text, no_model) == [None, "conventions", None]
    assert traits(text.replace("conventions", "Grammar"), no_model) == [None, "grammar", None]
    assert traits(text.replace("Trait: conventions\n", ""), no_model) == [None] * 3
    assert traits("## Grammar\nWeight: 5", no_model) == ["grammar"]


def test_the_outlook_gives_each_tie_and_what_will_get_no_mark(no_model):
    (rubric,) = read_rubrics("r.csv", TABLE, no_model)
    found = outlook(rubric, has_model=False)
    assert [(o.by, tie_of(o.criterion)) for o in found] == [
        ("nobody", ""),
        ("measures", "measured as spelling and punctuation"),
        ("teacher", ""),
    ]
    assert "so “Thesis” will get no mark" in unmarked_warning(found)
    assert unmarked_warning(outlook(rubric, has_model=True)) == ""


@needs_shared
def test_each_criterion_of_a_published_language_rubric_gets_its_own_trait(no_model):
    (rubric,) = read_rubrics("r.docx", (DATA / "rubrics" / "ellipse.docx").read_bytes(), no_model)
    assert [c.trait for c in rubric.criteria] == [c.name.lower() for c in rubric.criteria]
