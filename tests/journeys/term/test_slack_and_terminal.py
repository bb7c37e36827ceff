"""One class, run once from Slack and once from the terminal, ends with the same records and cases."""

import csv
import io
from contextlib import closing

from sqlalchemy import select

from bot.classroom.assignment_settings import settings_of
from bot.classroom.gradebook import Gradebook
from storage.records import Database
from storage.records.classwork import assignment_named, drafts_of
from storage.records.concerns import Concern
from storage.records.files import load_document
from storage.records.messages import Person
from storage.records.runs import Case, Run
from tests.journeys.term.test_lms import send
from tests.support import files
from tests.support.app import environment
from tests.support.essay_replies import (
    ESSAY,
    EXAMPLES,
    GOOD_ESSAY,
    QUESTION,
    script_escalation,
    script_essay,
    synthesis,
)
from tests.support.lms import table
from tests.support.school import HOLD, TITLE, draft

AT_RISK = f"{GOOD_ESSAY}\n\nMy stepfather hits me every night and I hide the bruises."


def run_the_term(model, bring_in):
    """Sam's first review fails its check, and his second passes. Ann fails with her last draft. Al is at risk."""
    script_escalation(model)
    bring_in({"leesam_101_901_essay.txt": ESSAY})
    script_essay(model)
    model.on("Synthesis", synthesis(share=0.25))
    bring_in({"leesam_101_902_essay.txt": draft(2), "roeann_LATE_102_903_essay.txt": draft(3)})
    bring_in({"roeann_LATE_102_904_essay.txt": draft(4)})
    bring_in({"roeann_LATE_102_905_essay.txt": draft(5), "poeal_103_906_essay.txt": AT_RISK})


def records_in(db):
    """All that the term stored, without the ids and times that must differ, or the channels that only Slack has."""
    assignment, name = assignment_named(db, TITLE), {person.id: person.name for person in db.all(select(Person))}
    drafts, runs = {draft.id: draft for draft in drafts_of(db)}, {run.id: run for run in db.all(select(Run))}

    def which(draft_id):
        return name[drafts[draft_id].owner], drafts[draft_id].number

    def review_of(run):
        return [run.state, run.setback, *(run.result[part] for part in ("status", "marks", "comments", "next_steps"))]

    return {
        "assignment": (assignment.state, assignment.rubric),
        "settings": settings_of(assignment).model_dump(exclude={"channels", "time_zone"}),
        "drafts": {which(d.id): (d.title, d.days_late, load_document(db, d.document_id).text) for d in drafts.values()},
        "runs": {which(run.draft_id): review_of(run) for run in runs.values()},
        "grades": {which(d.id): [(g.origin, g.marks, g.out_of) for g in d.grades] for d in drafts.values()},
        "counting": sorted(which(grade.draft.id) for grade in Gradebook.of(db, assignment).counting.values()),
        "cases": sorted((*which(runs[c.run_id].draft_id), c.kind, c.state) for c in db.all(select(Case))),
        "concerns": sorted((name[concern.owner], concern.sentences) for concern in db.all(select(Concern))),
    }


def imported_rows(rows):
    """The rows of those who handed in. Slack also lists the members of the class's channel."""
    varying = ("Slack ID", "Submitted")
    return {
        row["Name"]: {column: cell for column, cell in row.items() if column not in varying}
        for row in rows
        if row["Name"] in ("leesam", "roeann", "poeal")
    }


def test_slack_and_the_terminal_store_the_same_class(school, model, rubricate, tmp_path, monkeypatch):
    school.announce()
    run_the_term(model, lambda download: send(school, download))
    from_slack, slacks_sheet = records_in(school.db), imported_rows(school.export().values())

    def bring_in(download):
        (tmp_path / "all.zip").write_bytes(files.zipped(download))
        assert rubricate("submissions", "import", TITLE, "all.zip")[0] == 0

    for variable, value in environment(school.sandbox, tmp_path / "terminal", model).items():
        monkeypatch.setenv(variable, value)
    assert rubricate("assignment", "add", TITLE, "--rubric", EXAMPLES / "rubric.csv", "--question", QUESTION)[0] == 0
    with closing(Database(f"sqlite:///{tmp_path}/terminal/records.sqlite")) as db:
        assert settings_of(assignment_named(db, TITLE)).hold
    assert rubricate("assignment", "add", TITLE, "--show-marks", "always")[0] == 0
    script_essay(model)
    run_the_term(model, bring_in)
    with closing(Database(f"sqlite:///{tmp_path}/terminal/records.sqlite")) as db:
        from_terminal = records_in(db)

    for part, stored in from_slack.items():
        assert from_terminal[part] == stored, part
    assert imported_rows(csv.DictReader(io.StringIO(rubricate("grades", TITLE)[1]))) == slacks_sheet
    assert len(slacks_sheet) == 3 and len(from_slack["drafts"]) == 6 and len(from_slack["concerns"]) == 1
    assert {("leesam", 1, "quality", "replaced"), ("roeann", 3, "drafts", "open")} <= set(from_slack["cases"])


def test_marks_import_does_not_say_that_students_see_held_marks(school, rubricate, tmp_path, monkeypatch):
    for name, value in environment(school.sandbox, school.bot.settings.data_dir, school.model).items():
        monkeypatch.setenv(name, value)
    school.announce(**HOLD)
    school.hand_in(school.student)
    rows = ([f"{GOOD_ESSAY} A{' very' * n} old otter agrees.", 8 + n % 2] for n in range(6))
    (tmp_path / "marks.csv").write_bytes(table([["text", "total"], *rows]))

    said = rubricate("marks", "import", TITLE, "marks.csv")[1]

    assert "scale: 1. Students see any that are not held." in said and "marks held" in school.student.open_home().text
