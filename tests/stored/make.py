"""Makes the folder that later releases must open: `python -m tests.stored.make`, once for each release.

It holds what a killed bot left: a review paused for a teacher, a review half done, and a second draft queued behind it.
Before those comes a closed assignment with a teacher's grade, a question and a concern, whose export is kept too.
"""

import json
import shutil
import socket
import sqlite3
import tempfile
import threading
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from bot.sandbox import Sandbox
from tests.stored.names import stored_names
from tests.support.classroom import RUBRIC
from tests.support.essay_replies import ESSAY, EXAMPLES, GOOD_ESSAY, QUESTION, script_escalation, script_essay
from tests.support.model_server import ModelServer
from tests.support.people import Workspace
from tests.support.processes import ROOT, Serve
from tests.support.school import SHOW, draft

HERE = Path(__file__).parent
MESSAGE_FIELDS = ("channel", "ts", "thread_ts", "user", "text", "blocks")
ADDITION = "\n\nA city that plants its trees this year will be grateful for their shade in twenty."
GRADED, DISCLOSURE = "First essay", "My stepfather hits me every night and I hide the bruises."


def add_graded_student(people):
    return people.add_student("Student Three", id="USTUDENT3")


def add_a_reading(serve, people):
    """Add it in Slack, since a terminal would store the file's path."""
    people.teacher.command("/library")
    people.teacher.submit({"Files": [("reading.md", (EXAMPLES / "reading.md").read_bytes())]})
    serve.settle()


def grade_an_assignment(serve, people):
    student, teacher = add_graded_student(people), people.teacher
    teacher.command("/assignment", channel="CCLASS")
    teacher.submit({"Title": GRADED, "Question": QUESTION, "Rubric file": [RUBRIC], **SHOW})
    teacher.click(teacher.wait_for("This is the rubric as I read it"), "Confirm and announce")
    student.click(teacher.wait_for(GRADED, "CCLASS"), "Submit")
    thread = student.wait_for("here: reply in this thread").thread
    student.reply(thread, files=[("first.txt", f"{draft(2)}\n\n{DISCLOSURE}".encode())])
    serve.settle()

    teacher.click(teacher.open_home(), "Check the next mark")
    teacher.click(teacher.form, "Edit")
    teacher.submit({"Thesis": "2", "Comment": "Say what you think sooner."})
    serve.settle()
    student.click(thread.wait_for("has marked this review"), "Ask a teacher")
    student.submit({"Your question": "Where should my thesis go?"})
    teacher.command("/assignment", f"close {GRADED}", "CCLASS")
    serve.settle()
    return serve.run("grades", GRADED).stdout


def leave_work_unfinished(serve, people, model):
    command = ("assignment", "add", "School day", "--question", QUESTION, "--rubric", EXAMPLES / "rubric.csv")
    serve.run(*command).check_returncode()
    script_escalation(model)
    people.student.dm(files=[("later-start.txt", ESSAY.encode())])
    people.teacher.wait_for("The quality loop ran out", "CTEACHERS")
    serve.settle()

    reached = threading.Event()
    model.on("Critique", lambda prompt: reached.set() or threading.Event().wait())
    thread = people.classmate.dm(files=[("city-trees.txt", GOOD_ESSAY.encode())])
    assert reached.wait(120)
    people.classmate.reply(thread, files=[("city-trees-2.txt", (GOOD_ESSAY + ADDITION).encode())])
    thread.wait_for("city-trees-2.txt")
    people.wait_until(lambda: [len(serve.jobs(status)) for status in ("PENDING", "ENQUEUED")] == [1, 1])
    serve.stop()


def save(data_dir, sandbox, folder):
    (folder / "data").mkdir(parents=True)
    for store in data_dir.glob("*.sqlite"):
        with closing(sqlite3.connect(store)) as connection:
            connection.execute("PRAGMA page_size=1024")  # most tables hold a row or two
            connection.execute("VACUUM INTO ?", [str(folder / "data" / store.name)])
    messages = [message for channel in sandbox.channels.values() for message in channel.by_ts.values()]
    in_slack = [{field: getattr(message, field) for field in MESSAGE_FIELDS} for message in messages]
    (folder / "messages.jsonl").write_text("".join(json.dumps(message) + "\n" for message in in_slack))
    (folder / "names.txt").write_text("".join(f"{name}\n" for name in sorted(stored_names())))


def main():
    with tempfile.TemporaryDirectory() as temporary, Sandbox() as sandbox, ModelServer() as model:
        scratch = Path(temporary)
        script_essay(model)
        with Serve(sandbox, scratch, model) as serve:
            add_a_reading(serve.start(), people := Workspace(sandbox))
            grades = grade_an_assignment(serve, people)
            leave_work_unfinished(serve, people, model)
        save(serve.data_dir, sandbox, made := scratch / "made")
        (made / "grades.csv").write_text(grades)
        saved = b"".join(file.read_bytes() for file in made.rglob("*.*"))
        for private in (socket.gethostname(), temporary, f"{Path.home()}/", f"{ROOT}/", sandbox.bot_token):
            assert private.encode() not in saved, f"{private} would be committed"
        print(shutil.copytree(made, HERE / version("rubricate")))


if __name__ == "__main__":
    main()
