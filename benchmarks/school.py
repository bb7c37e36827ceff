"""A whole school, on the real `rubricate serve` with no model.

python -m benchmarks.school courses    2 courses and 20: a student every 2 s, under Slack's rate limits
python -m benchmarks.school restart    100 hand-ins among 3,000 students, with no restart and after one of a minute
python -m benchmarks.school year       10,800 drafts and 108,000, in courses of the same size
"""

import argparse
import sqlite3
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

from benchmarks.burst import texts
from bot.sandbox import Sandbox
from bot.sandbox.actor import Actor
from bot.sandbox.slack_objects import BOT_USER, Message
from storage.records import digest
from tests.support.classroom import propose
from tests.support.people import Person, View, Workspace
from tests.support.processes import Serve

STUDENTS, ASSIGNMENTS, DRAFTS = 150, 12, 3  # in each course
REPEATS = 9
PATIENCE = 900  # seconds
# The columns that name one of a student's own rows, and so differ in each copy of those.
OWN_IDS = ("id", "draft_id", "run_id", "document_id", "chosen", "ts", "thread_ts")


@dataclass
class Class:
    teacher: Person
    students: list[Person]


@contextmanager
def school(courses: int, students: int, *, limits: bool) -> Iterator[tuple[Serve, list[Class]]]:
    """A running app. Each course has its own teacher and channel, and one open assignment."""
    with tempfile.TemporaryDirectory() as folder, Sandbox(rate_limits=limits, retry_delays=(0, 60, 300)) as sandbox:
        people = Workspace(sandbox)
        classes = [
            Class(
                people.add_student(f"Teacher {course}", teacher=True),
                [people.add_student(f"Student {course}-{number}") for number in range(students)],
            )
            for course in range(courses)
        ]
        with Serve(sandbox, Path(folder)) as serve:
            serve.start()
            for number, each in enumerate(classes):
                set_up(people, each, f"Course {number:02}")
            serve.settle(PATIENCE)
            yield serve, classes


def set_up(people: Workspace, each: Class, name: str) -> None:
    teacher = people.teacher = each.teacher
    channel = people.sandbox.add_channel(name[-2:], [teacher.id, *(student.id for student in each.students)])
    teacher.command("/course", channel=channel)
    assert teacher.submit({"Name": name, "Teachers": [teacher.id]}) == {}
    teacher.wait_for(f"{name} is saved", timeout=PATIENCE)
    teacher.click(propose(people, channel=channel, drafts=5), "Confirm and announce")
    teacher.wait_for("Later start", channel, timeout=PATIENCE)


def hand_in(student: Person, essay: str, wait_for: str = "Got ") -> float:
    """Returns the seconds until the reply."""
    thread = student.dm(files=[("essay.txt", essay.encode())])
    return float(thread.wait_for(wait_for, PATIENCE).ts) - float(thread.ts)


def open_home(student: Person) -> float:
    sandbox, began = student.workspace.sandbox, time.time()
    Actor(sandbox, student.id).open_tab("home")
    sandbox.wait_until(lambda: student.id in sandbox.homes, PATIENCE)
    return next(c.time for c in reversed(sandbox.calls) if c.args.get("user_id") == student.id) - began


def one_after_another(acts: list[Callable[[], float]], gap: float) -> list[float]:
    with ThreadPoolExecutor(len(acts)) as pool:
        return [started.result() for started in [time.sleep(gap) or pool.submit(act) for act in acts]]


def described(seconds: list[float]) -> str:
    return f"median {statistics.median(seconds):.2f} s, most {max(seconds):.2f} s"


def courses() -> None:
    for number in (2, 20):
        with school(number, 16, limits=True) as (_, classes):
            first, *students = islice((s for row in zip(*(c.students for c in classes), strict=True) for s in row), 31)
            warm_up, *essays = islice(texts(), 31)
            hand_in(first, warm_up, "Review of draft 1")
            acts = [
                partial(open_home, student) if turn % 2 else partial(hand_in, student, essays[turn])
                for turn, student in enumerate(students)
            ]
            seconds = one_after_another(acts, 2)
        print(f"{number} courses. Receipts: {described(seconds[::2])}. Home: {described(seconds[1::2])}.", flush=True)


def restart() -> None:
    essays = texts()
    with school(1, 3000, limits=True) as (serve, [everyone]):
        serve.sandbox.scopes.remove("im:history")  # so that these raise no events
        for student in everyone.students:
            serve.sandbox.post(Message(student.dm_channel, BOT_USER, "An earlier review."))
        serve.sandbox.scopes.add("im:history")
        for title, students in (("No restart", everyone.students[:101]), ("After it", everyone.students[-101:])):
            if title == "After it":
                serve.settle(PATIENCE)
                serve.stop()
                missed = [s.dm(files=[("essay.txt", next(essays).encode())]) for s in everyone.students[1000:1005]]
                time.sleep(60)
                serve.start()
            hand_in(students[0], next(essays), "Review of draft 1")
            seconds = one_after_another([partial(hand_in, student, next(essays)) for student in students[1:]], 1 / 3)
            print(f"{title}: 100 receipts, {described(seconds)}.", flush=True)
        for thread in missed:
            thread.wait_for("Review of draft 1", PATIENCE)
        print(f"Receipts for each essay that was sent during the stop: {[t.text.count('Got ') for t in missed]}")


def year() -> None:
    """Both schools run at once and take turns, so that anything else on the machine slows them alike."""
    essay = next(texts())
    acts = {
        "Home": lambda teacher, student: teacher.open_home(),
        "Approve": approve,
        "A hand-in": lambda teacher, student: hand_in(student, essay, "Review of draft"),
        "Forgetting": forget,
    }
    with school(2, STUDENTS, limits=False) as small, school(20, STUDENTS, limits=False) as large:
        schools = [(serve, classes[0]) for serve, classes in (small, large)]
        for serve, first in schools:
            live_a_year(serve, first, essay)
        print("Drafts:", *(serve.query("records", "SELECT count(*) FROM drafts")[0][0] for serve, _ in schools))
        for turn, (name, act) in enumerate(acts.items()):
            pairs = [
                [cpu_for(serve, partial(act, first.teacher, first.students[seat])) for serve, first in schools]
                for seat in range(1 + turn * REPEATS, 1 + (turn + 1) * REPEATS)
            ]
            less, more = map(statistics.median, zip(*pairs, strict=True))
            print(f"{name}: {less:.2f} s and {more:.2f} s of processor time, or {more / less:.2f} times", flush=True)


def live_a_year(serve: Serve, first: Class, essay: str) -> None:
    """One student hands in every draft, and then everyone is given a copy of that. The app is left warm."""
    for draft in range(1, DRAFTS + 1):
        hand_in(first.students[0], essay + " That is all." * draft, f"Review of draft {draft}")
    serve.settle()
    serve.stop()
    copy_for_the_year(serve.data_dir / "records.sqlite", first.students[0])
    serve.start().settle(PATIENCE)
    first.teacher.open_home()
    hand_in(first.students[-1], essay, "Review of draft")


def copy_for_the_year(path: Path, template: Person) -> None:
    """Gives each course its closed assignments, and each student a copy of one student's rows for every assignment."""
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("CREATE TEMP TABLE weeks (week)")
        db.executemany("INSERT INTO weeks VALUES (?)", [(f"-{week}",) for week in range(1, ASSIGNMENTS)])
        closed = {"id": "id || week", "name": "name || week", "state": "'closed'", "created": "created - 1"}
        copy(db, "assignments", "weeks", closed)
        db.execute(
            "CREATE TEMP TABLE seats AS SELECT e.owner AS student, a.id AS set_work, a.course_id AS course "
            "FROM enrolments e JOIN assignments a USING (course_id) WHERE e.role = 'student' AND e.owner != ?",
            [template.id],
        )
        names = {"owner": "student", "assignment_id": "set_work", "course_id": "course"}
        names |= {name: f"iif({name} = '', '', {name} || '-' || seats.rowid)" for name in OWN_IDS}
        names["work_id"] = work_id = "digest(set_work, student)"
        db.create_function("digest", 2, digest)
        copy(db, "works", f"seats WHERE owner = '{template.id}'", names | {"id": work_id})
        for table in ("drafts", "runs", "grades", "documents", "threads", "requests", "posts"):
            copy(db, table, f"seats WHERE owner = '{template.id}'", names)


def copy(db: sqlite3.Connection, table: str, each_of: str, changed: dict[str, str]) -> None:
    columns = [column for _, column, *_ in db.execute(f"PRAGMA table_info({table})")]
    values = ", ".join(changed.get(column, f'"{column}"') for column in columns)
    db.execute(f"INSERT INTO {table} SELECT {values} FROM {table}, {each_of}")


def cpu_for(serve: Serve, act: Callable[[], object]) -> float:
    serve.settle(PATIENCE)
    before = serve.usage()[0]
    act()
    serve.settle(PATIENCE)
    return serve.usage()[0] - before


def approve(teacher: Person, student: Person) -> None:
    teacher.click(View(teacher.workspace, teacher.workspace.sandbox.homes[teacher.id]), "Open a student's work")
    assert teacher.submit({"Student": student.id}) == {}
    teacher.click(teacher.form, "Approve")


def forget(teacher: Person, student: Person) -> None:
    student.command("/essay", "forget")
    student.submit()
    card = teacher.workspace.wait_until(
        lambda: [m for m in teacher.messages() if "Delete it" in m.buttons and student.name in m.text]
    )
    teacher.click(card[0], "Delete it")
    student.wait_for("deleted all of your work", timeout=PATIENCE)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["courses", "restart", "year"])
    {"courses": courses, "restart": restart, "year": year}[parser.parse_args().what]()
