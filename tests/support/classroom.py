"""Setting an assignment and handing work in, as people do."""

import csv
import io

from tests.support.essay_replies import EXAMPLES, QUESTION

TITLE = "Later start"
RUBRIC = ("rubric.csv", (EXAMPLES / "rubric.csv").read_bytes())
SHOWN = "Show marks at once, as provisional"
DEFAULT = object()  # leaves a field as the form has it


def propose(workspace, wait_for="This is the rubric as I read it", channel="CCLASS", **form):
    teacher, before = workspace.teacher, len(workspace.teacher.messages())
    teacher.command("/assignment", channel=channel)
    form = {"Title": TITLE, "Question": QUESTION, "Rubric file": [RUBRIC], "Marks": SHOWN, **form}
    assert teacher.submit({label: value for label, value in form.items() if value is not DEFAULT}) == {}
    return workspace.wait_until(lambda: next((m for m in teacher.messages()[before:] if wait_for in m.text), None))


def announce(workspace, **form):
    workspace.teacher.click(propose(workspace, **form), "Confirm and announce")
    workspace.teacher.wait_for(f"{form.get('Title', TITLE)} is saved")
    return workspace.teacher.wait_for(form.get("Title", TITLE), "CCLASS")


def hand_in(student, announcement, essay):
    student.click(announcement, "Submit")
    assert student.last_private_message().buttons == ["Open my thread"]
    thread = student.wait_for("here: reply in this thread").thread
    student.reply(thread, files=[("essay.txt", essay.encode())])
    thread.wait_for("Review of draft 1")
    return thread


def grades(workspace):
    workspace.teacher.command("/grades", TITLE)
    sheet = workspace.wait_until(lambda: [f for m in workspace.teacher.messages() for f in m.files if ".csv" in f.name])
    return {row["Name"]: row for row in csv.DictReader(io.StringIO(sheet[-1].data.decode("utf-8-sig")))}
