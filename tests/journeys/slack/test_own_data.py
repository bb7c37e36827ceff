"""One student's words: what the model is told, what their export holds, and what is left after a restore."""

import io
import shutil
import time
import zipfile

from tests.journeys.faults.test_catching_up import caught_up
from tests.journeys.setup.test_backup import backup
from tests.journeys.slack.test_privacy import forget, on_disk
from tests.support.classroom import TITLE, announce, hand_in
from tests.support.essay_replies import ESSAY, GOOD_ESSAY
from tests.support.people import Person

WHO = ("Quillon", "Vandersnoot", "73915528", "qv731@example.edu")
WORDS = ("axolotl", "narwhal", "pangolin")
HEADING = "Quillon Vandersnoot\nMs Hale\nStudent ID 73915528\nqv731@example.edu"


def test_marker_words_reach_the_export_and_neither_the_model_nor_a_restored_disk(
    workspace, model, app, tmp_path_factory
):
    model.on("ReviewAnswer", {"answer": "It needs a source.", "sentences": []})
    student = Person(workspace, workspace.sandbox.add_user("Quillon Vandersnoot"))
    workspace.sandbox.channels["CCLASS"].members.add(student.id)
    thread = hand_in(student, announce(workspace), f"{HEADING}\n\n{ESSAY} Even my axolotl knows that Quillon is tired.")
    thread.wait_for_file(".docx")
    student.reply(thread, "It is Quillon here. Does my narwhal need a source?")
    thread.wait_for("It needs a source.")
    app.settle()
    backup(str(copy := tmp_path_factory.mktemp("backups") / "friday"), RUBRICATE_DATA_DIR=str(app.data_dir))
    student.dm(f"{GOOD_ESSAY}\n\nA pangolin would agree. Signed, Vandersnoot.").wait_for_file(".docx")
    workspace.classmate.dm(GOOD_ESSAY.replace("bookkeeping", "beekeeping")).wait_for_file(".docx")

    student.command("/essay", "export")
    exported = zipfile.ZipFile(io.BytesIO(student.wait_for("This is what you have sent me").files[0].data))
    sent = " ".join(call.prompt for call in model.calls)

    assert all(word in sent for word in WORDS) and [word for word in WHO if word in sent] == []
    assert [word for word in (*WHO, *WORDS) if word not in exported.read("data.json").decode()] == []
    assert HEADING.encode() in exported.read(exported.namelist()[1])

    forget(student)
    workspace.teacher.click(workspace.teacher.wait_for(f"with their marks on {TITLE}", "CTEACHERS"), "Delete it")
    student.wait_for("I have deleted all of your work")
    app.settle()
    assert [word for word in (*WHO, *WORDS) if on_disk(app, word.encode())] == []

    app.stop()
    shutil.rmtree(app.data_dir)
    shutil.copytree(copy, app.data_dir)
    assert on_disk(app, b"axolotl")
    restarted = time.time()
    app.start(model)
    workspace.sandbox.wait_until(lambda: caught_up(app.db, restarted), 60)
    app.settle()

    assert on_disk(app, b"beekeeping")  # a classmate's, which catching up has fetched again
    assert [word for word in (*WHO, *WORDS) if on_disk(app, word.encode())] == []
    assert student.id not in app.settings.deletions.file.read_text()
