from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphs.rubrics import Criterion, Level, Rubric, Trait, as_text, read_rubrics
from graphs.rubrics.editable import from_editable
from storage.documents import one_line
from storage.errors import Refused

words = st.text(st.sampled_from(list('ab4 #()-–:|\\*"<%,é🙂')), max_size=14).map(one_line)
points = st.integers(1, 999).map(lambda n: n / 10)
levels = st.builds(Level, points=points, min_points=st.sampled_from([None, 0]), name=words, description=words)
criteria = st.builds(
    Criterion,
    name=words.filter(bool) | st.just("Lateness"),
    description=words,
    weight=points,
    levels=st.lists(levels, min_size=1, max_size=4),
    trait=st.sampled_from([None, *get_args(Trait)]),
    teacher_only=st.booleans(),
)
rubrics = st.builds(
    Rubric, title=words, criteria=st.lists(criteria, min_size=1, max_size=4, unique_by=lambda c: c.name)
)

TEXT = "# Essay\n\n## Thesis\nWeight: 30\nAbout: What it claims\n- 8-10 (Strong): Clear\n- 0: None\n"


@given(rubrics)
def test_any_rubric_reads_back_the_same(rubric):
    assert from_editable(as_text(rubric)) == [rubric]


def test_a_teachers_corrections_are_read_with_no_model(no_model):
    edited = (
        TEXT.replace("30", "2,5").replace("Clear", "Clear\nand bold") + "##Style\n* 4 pts - Apt\nMarked by: Teacher"
    )
    (rubric,) = read_rubrics("rubric.txt", edited.replace("\n", "\r\n").encode(), no_model)
    thesis, style = rubric.criteria
    assert (thesis.weight, thesis.levels[0].description) == (2.5, "Clear and bold")
    assert (style.weight, style.levels, style.teacher_only) == (4, [Level(points=4, description="Apt")], True)


@pytest.mark.parametrize(
    ("slip", "cause"),
    [("- four: Good", "“- four: Good” is not a level"), ("Trait: charm", "not a trait"), ("## Style", "no points")],
)
def test_a_slip_is_named(slip, cause, no_model):
    with pytest.raises(Refused, match=cause):
        read_rubrics("rubric.txt", (TEXT + slip).encode(), no_model)
