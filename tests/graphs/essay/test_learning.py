"""From the teacher's stored marks to a review's."""

import pytest

from graphs.essay.marks import marks_of
from graphs.essay.state import Draft, EssayContext, Submission
from graphs.facts import Research
from graphs.gate import PROFILES
from graphs.marking.examples import add_scores, anchors, calibration_for, learn, marker_of, unscored
from graphs.marking.stored_reviews import recalibrated, spanning
from graphs.review import Mark, Review
from graphs.rubrics import Criterion, Level, Rubric
from graphs.rubrics.builtin import DEFAULT
from storage.documents import from_text
from storage.records.classwork import Assignment, MarkedEssay
from storage.records.files import save_document
from storage.records.messages import Person
from storage.records.runs import Run, RunKind
from tests.support.essay_replies import ESSAY, synthesis


def one(name="Ideas", top=10, title="", **more):
    return Rubric(title=title, criteria=[Criterion(name=name, weight=top, levels=[Level(points=top)], **more)])


IDEAS = one()


def assign(db, name="A1", rubric=IDEAS, owner="T1", **more):
    db.add(Assignment(id=name, owner=owner, name=name, settings={}, rubric=rubric.model_dump(), **more))


def teach(db, count=5, assignment="A1", scored=True, start=0, **more):
    """The teacher gives three points less than the model."""
    for n in range(start, start + count):
        text = f"Pupil {n} says that the river is cleaner than it was, and that the town should be proud of it."
        learn(
            db,
            example_id=f"{assignment}-{n}",
            owner=f"S{n}",
            teacher="TA",
            assignment_id=assignment,
            rubric=IDEAS,
            document_id=save_document(db, f"S{n}", from_text(text)),
            marks={"Ideas": 3 + n % 5},
            model_marks={"Ideas": 6 + n % 5} if scored else {},
            **more,
        )


def mark(db, rubric=IDEAS, assignment="A1", score=8, marker=""):
    return calibration_for(db, rubric, assignment, marker).mark(rubric.criteria[0], None, score)


def reviewed(score, **more):
    marks = [Mark(name="Ideas", score=score, model_score=score, max=10, weight=10, source="model")]
    return Review(status="passed", marks=marks, max=10, rubric=IDEAS, **more)


def test_marks_follow_a_criterion_that_is_renamed_and_rescaled(db):
    assign(db)
    teach(db)
    assert mark(db, one("Thinking", 100, id="Ideas"), score=80).score == pytest.approx(50, abs=1)
    assert mark(db, one("Ideas", id="Ideas\n2")).source == "model"


def test_a_teachers_other_assignment_on_the_same_rubric_is_calibrated_and_a_colleagues_is_not(db):
    retitled = one(title="Spring", trait="overall")
    assign(db)
    assign(db, "A2", retitled)
    assign(db, "B1", owner="T2")
    teach(db)
    teach(db, 10, "A2", origin="approved")
    assert calibration_for(db, retitled, "A2").calibrated and mark(db, retitled, "A2").score == 5
    assert calibration_for(db, IDEAS, "B1").wanted == 5


def test_no_marks_or_anchors_cross_from_one_course_to_another(db, session):
    practice = Submission(document_id="", course_id="history").standard
    assign(db)
    assign(db, "H1", course_id="history", owner="TA")
    assign(db, "G1", course_id="geography", owner="TA")
    teach(db, 2, "A1")
    teach(db, 1, practice)
    wanted = {name: calibration_for(db, IDEAS, name).wanted for name in ("", "A1", "H1", "G1", practice)}
    assert wanted == {"": 5, "A1": 3, "H1": 4, "G1": 5, practice: 4}
    assert anchors(session, IDEAS, "G1") == anchors(session, IDEAS, "") == []


def test_examples_stored_without_an_origin_count_only_if_imported(db):
    assign(db)
    teach(db)
    for n in range(5):
        row = db.get(MarkedEssay, f"A1-{n}")
        old = {key: row.example[key] for key in ("measures", "marks", "total", "model_marks")}
        db.change(row, example=old, owner="assignment:A1" if n < 2 else row.owner)
    assert (calibration_for(db, IDEAS, "A1", "new").wanted, mark(db, marker="new").score) == (3, 5)


def test_a_new_model_is_flagged_until_it_has_scored_the_examples(db):
    assign(db)
    teach(db, marker="old")
    assert (mark(db, marker="new").score, calibration_for(db, IDEAS, "A1", "new").calibrated) == (5, False)
    assert "changed" in mark(db, marker="new").flag
    for row in unscored(db, IDEAS, "A1", "new"):
        assert add_scores(db, row.id, "A1", reviewed(row.example["marks"]["Ideas"] + 1, marker="new"))
    assert [(mark(db, marker=m).score, mark(db, marker=m).flag) for m in ("old", "new")] == [(5, ""), (7, "")]
    assert unscored(db, IDEAS, "A1", "new") == []


def test_no_more_than_thirty_examples_are_sent_to_be_scored(db):
    assign(db)
    teach(db, 34, scored=False, origin="imported")
    assert len({row.id for row in unscored(db, IDEAS, "A1", "new")}) == 30


def test_unseen_marks_leave_the_models_prompt_as_it_was(db, session):
    assign(db)
    teach(db, 1, origin="seen", marker=marker_of(session.model))
    before = anchors(session, IDEAS, "A1")
    teach(db, start=1, marker=marker_of(session.model))
    assert len(before) == 1 and anchors(session, IDEAS, "A1") == before


def test_a_stored_review_moves_to_where_a_new_one_would_be_with_no_model_call(db, review, model):
    assign(db)
    model.on("Synthesis", synthesis(0.8))
    first = Review.model_validate_json(review(rubric=IDEAS, assignment_id="A1").model_dump_json())
    teach(db, marker=first.marker)
    asked = len(model.prompts("Synthesis"))
    moved = recalibrated(db, first, "no longer stored", "A1")

    assert len(model.prompts("Synthesis")) == asked
    assert (first.marks[0].source, moved.marks[0].source) == ("model", "calibrated") and moved.total < first.total
    assert moved.marks == review(rubric=IDEAS, assignment_id="A1").marks
    assert recalibrated(db, moved, "", "A1") == moved
    theirs = [mark.model_copy(update={"score": 9, "source": "teacher"}) for mark in first.marks]
    assert recalibrated(db, first.model_copy(update={"marks": theirs}), "", "A1").total == 9


def test_measures_of_an_earlier_version_are_taken_again(db, measured):
    fresh = measured()
    old = {**fresh.measures, "version": 0, "traits": {}}
    document_id = save_document(db, "U1", from_text(ESSAY))
    assert recalibrated(db, fresh.model_copy(update={"measures": old}), document_id, None) == fresh


def test_a_run_that_paused_before_the_measures_changed_keeps_its_marks(db, measured, no_model, library):
    fresh, essay = measured(), from_text(ESSAY)
    state = {
        "submission": {"document_id": save_document(db, "U1", essay)},
        "rubric": DEFAULT.model_dump(),
        "measures": {**fresh.measures, "version": 0, "traits": {}},
    }
    context = EssayContext(Research(no_model, library, None), PROFILES["default"])
    assert [m.score for m in marks_of(state, context, Draft(), (), essay, [])] == [m.score for m in fresh.marks]


@pytest.mark.parametrize(("size", "expected"), [(20, [2, 6, 10, 14, 18]), (3, [0, 1, 2]), (0, [])])
def test_the_essays_to_mark_span_the_class_in_no_telling_order(size, expected):
    reviews = {n: reviewed(n / 2) for n in sorted(range(size), key=lambda n: n * 7 % 20)}
    chosen = spanning({**reviews, **({"odd": reviewed(5, suspicion="Odd")} if size > 5 else {})}, 5)
    assert chosen == [n for n in reviews if n in expected]


def test_an_anchor_has_no_name_and_is_never_an_essay_that_raised_a_concern(db, session, model_server):
    assign(db)
    db.add(Person(id="S0", owner="S0", name="Oskar Brandt", email=""))
    db.add(Run(id="R1", owner="S1", kind=RunKind.ESSAY, draft_id="A1-1", result={"concern": [{"quote": "…"}]}))
    essays = (
        "Student ID 20481177\n\nThe river is clean, or my name is not Oskar.",
        "The heron has come back to the weir.",  # its review raised one
        "The otter knows why I keep away from the house.",  # it came in a sheet, and the model finds one
    )
    model_server.on("Disclosures", lambda prompt: {"sentences": [1] * ("otter" in prompt), "may_be_fiction": False})
    for n, text in enumerate(essays):
        about = {"teacher": "T1", "assignment_id": "A1", "rubric": IDEAS, "marks": {"Ideas": 5 - n}}
        learn(db, example_id=f"A1-{n}", owner=f"S{n}", document_id=save_document(db, f"S{n}", from_text(text)), **about)

    assert anchors(session, IDEAS, "A1") == [
        "Student ID [number]\n\nThe river is clean, or my name is not [name].\nThe teacher's marks: Ideas: 5"
    ]
