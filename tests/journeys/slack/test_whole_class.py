"""A class hands in three real drafts each, and the teacher takes the grades away."""

import json

from tests.support.classroom import announce, grades, hand_in
from tests.support.essay_replies import PROGRESS, synthesis
from tests.support.shared import DATA, needs_shared

CARS = "Should self-driving cars be allowed on public roads?"
STUDENTS = 4


def three_drafts_each():
    writers = {}
    with (DATA / "argrewrite.jsonl").open() as rows:
        for row in sorted(map(json.loads, rows), key=lambda row: (row["writer"], row["draft"])):
            writers.setdefault(row["writer"], []).append(row["text"])
    return [drafts for drafts in writers.values() if len(set(drafts)) == 3][:STUDENTS]


@needs_shared
def test_a_class_submits_revises_asks_escalates_and_is_exported(workspace, model, app):
    teacher, students = workspace.teacher, [workspace.add_student(f"Writer {n}") for n in range(STUDENTS)]
    announcement, essays = announce(workspace, Question=CARS), three_drafts_each()
    model.on("Synthesis", synthesis(share=0))
    threads = [hand_in(student, announcement, drafts[0]) for student, drafts in zip(students, essays, strict=True)]
    for number, share in ((2, 0.25), (3, 0.25)):
        model.on("Synthesis", synthesis(share))
        for student, thread, drafts in zip(students, threads, essays, strict=True):
            student.reply(thread, files=[(f"draft {number}.txt", drafts[number - 1].encode())])
        for thread in threads:
            assert PROGRESS in thread.wait_for(f"Review of draft {number}").text

    students[0].reply(threads[0], "why 1.75 for evidence?")
    threads[0].wait_for("Your main claims have support")
    students[0].click(threads[0].wait_for("Review of draft 3"), "Ask a teacher")
    students[0].submit({"Your question": "I added a source. Does it count?"})
    card = teacher.wait_for("Does it count?", "CTEACHERS")
    app.settle()
    assert "Draft 1: 4 / 16" in card.text
    assert f"Waiting for you: {STUDENTS + 1}" in teacher.open_home().text  # each last draft, and the question
    teacher.click(card, "Edit")
    teacher.submit({"Evidence": "4", "Comment": "It does."})
    assert "This meets the pass mark" in threads[0].wait_for("It does.").text
    rows = grades(workspace)

    assert [(rows[s.name]["Total"], rows[s.name]["Drafts"], rows[s.name]["Status"]) for s in students] == [
        ("9.25", "3", "Approved by Teacher One"),
        *[("7", "3", "Provisional: waiting for a teacher")] * (STUDENTS - 1),
    ]
