"""Move a class to PostgreSQL in the middle of its work, killing the first transfer: `python -m benchmarks.transfer`."""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks.burst import MB, essays, size_of
from bot.sandbox import Sandbox
from tests.support.classroom import TITLE, announce
from tests.support.essay_replies import ESSAY, EXAMPLES, GOOD_ESSAY, script_escalation, script_essay
from tests.support.model_server import ModelServer
from tests.support.people import Person, Thread, Workspace
from tests.support.postgres import postgres_server
from tests.support.processes import Serve

COMMENT = "Marked before the move."


def kill_a_transfer(serve: Serve, url: str) -> None:
    """Once the records and the jobs have been sent."""
    command = [sys.executable, "-m", "bot", "transfer", url]
    with subprocess.Popen(command, env=serve.env, cwd=serve.folder, stderr=subprocess.PIPE, text=True) as process:
        assert any("Copying checkpoints" in line for line in process.stderr)
        process.kill()


def hand_in_and_mark(people: Workspace, student: Person) -> Thread:
    teacher, thread = people.teacher, student.dm(files=[("essay.txt", GOOD_ESSAY.encode())])
    thread.wait_for_file(".docx", timeout=300)
    teacher.click(teacher.open_home(), "Open a student's work")
    teacher.submit({"Student": student.id})
    teacher.click(teacher.form, "Edit")
    teacher.submit({"Thesis": "1", "Comment": COMMENT})
    student.wait_for("has marked this review", timeout=300)
    return thread


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--essays", type=int, default=100)
    uploads = essays(parser.parse_args().essays)
    with ExitStack() as stack:
        folder, url = Path(stack.enter_context(tempfile.TemporaryDirectory())), stack.enter_context(postgres_server())()
        sandbox, model = stack.enter_context(Sandbox(retry_delays=[2] * 100)), stack.enter_context(ModelServer())
        before = stack.enter_context(Serve(sandbox, folder / "before", model))
        after = stack.enter_context(Serve(sandbox, folder / "after", model, RUBRICATE_DATABASE_URL=url))
        people = Workspace(sandbox)
        students = [people.add_student(f"Student {number}") for number in range(len(uploads))]
        before.run("library", "add", str(EXAMPLES / "reading.md")).check_returncode()
        before.start()
        announce(people)
        script_essay(model)
        script_escalation(model)
        paused = people.student.dm(files=[("essay.txt", ESSAY.encode())])
        card = people.teacher.wait_for("The quality loop ran out", "CTEACHERS", timeout=300)
        script_essay(model)
        marked = hand_in_and_mark(people, people.classmate)
        threads = [student.dm(files=[upload]) for student, upload in zip(students, uploads, strict=True)]
        sandbox.wait_until(
            lambda: time.sleep(0.2) or sum("Review of" in t.text for t in threads) > len(threads) / 3, 900
        )
        before.stop()
        queued, begun, size = len(before.jobs("ENQUEUED")), len(before.jobs("PENDING")), size_of(before.data_dir)
        sheet = before.run("grades", TITLE).stdout

        kill_a_transfer(before, url)
        left = len(after.query("records", "SELECT id FROM runs"))
        started = time.time()
        transfer = before.run("transfer", url)
        seconds = time.time() - started
        print(transfer.stdout or transfer.stderr)
        same = after.run("grades", TITLE).stdout == sheet == before.run("grades", TITLE).stdout

        after.start()
        people.teacher.click(card, "Approve")
        after.settle(timeout=1800)
    reviewed = sum(thread.text.count("Review of draft 1") == 1 for thread in (paused, marked, *threads))
    print(f"{size / MB:.0f} MB with {queued} jobs queued and {begun} begun, in {seconds:.0f} s")
    print(f"runs that the killed transfer left: {left}")
    print(f"the export, of {len(sheet.splitlines())} lines, is {'the same' if same else 'different'}")
    print(f"students with exactly one review: {reviewed} of {len(threads) + 2}")
    sys.exit(bool(left) or not (same and COMMENT in sheet and queued) or reviewed != len(threads) + 2)


if __name__ == "__main__":
    main()
