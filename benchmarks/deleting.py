"""Retention while students write, and forgetting one student in a large school: `python -m benchmarks.deleting`.

Each student has 3 drafts of 12 assignments. For retention, each draft is a real essay with its file and its review.
For forgetting, each is one sentence, so that ten times the school fits on a small disk.
"""

import statistics
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import func, insert, select

from benchmarks.data_sets import read
from benchmarks.scratch import scratch_services
from bot.actions.forget_student import forget_assessed_work, forget_student
from bot.actions.review_essay import review_essay
from bot.services import Services
from graphs.essay.state import Submission
from storage import clock
from storage.documents import from_text
from storage.erasure import erase_older
from storage.records import Row
from storage.records.classwork import Assignment, Draft, Work
from storage.records.courses import Enrolment, Role
from storage.records.files import File, StoredDocument
from storage.records.grades import Grade, Origin
from storage.records.messages import Person, Post, Request
from storage.records.replies import Reply
from storage.records.runs import Run, RunKind, RunState

DRAFTS, ASSIGNMENTS, IN_A_COURSE, FORGOTTEN = 3, 12, 150, 15
BETWEEN_MESSAGES = 0.1  # seconds


def rows_of(student: str, course: str, text: str, document: dict, review: dict) -> Iterator[Row]:
    yield Person(id=student, owner=student, name=student, email="")
    yield Enrolment(id=student, owner=student, course_id=course, role=Role.STUDENT)
    for assignment in (f"{course}-{number}" for number in range(ASSIGNMENTS)):
        yield Work(id=(work := f"{student}-{assignment}"), owner=student, assignment_id=assignment, course_id=course)
        for number in range(DRAFTS):
            own = {"id": (key := f"{work}-{number}"), "owner": student}
            essay = {**own, "title": "essay.txt", "document_id": key}
            yield Draft(
                **essay, work_id=work, assignment_id=assignment, number=number, run_id=key, file_ids=[key], sent_at=0
            )
            yield Run(**essay, kind=RunKind.ESSAY, state=RunState.DONE, draft_id=key, course_id=course, result=review)
            yield Grade(**own, draft_id=key, run_id=key, origin=Origin.MODEL, marks=[], out_of=16)
            yield File(**own, name="essay.txt", data=text.encode())
            yield StoredDocument(**own, body=document)
            yield from (Request(**own, text=text), Reply(**own, body=review), Post(**own, channel="D"))


@contextmanager
def school(students: int, text: str, *, reviewed: bool) -> Iterator[Services]:
    with scratch_services() as services:
        essay, review = from_text(text), {}
        if reviewed:
            review = review_essay(services, essay, Submission(document_id=""), services.session()).model_dump(
                mode="json"
            )
        for first in range(0, students, IN_A_COURSE):
            course, by_table = f"c{first}", defaultdict(list)
            for number in range(ASSIGNMENTS):
                about = {"settings": {}, "rubric": {}, "course_id": course}
                services.db.add(Assignment(id=f"{course}-{number}", owner="teacher", name=str(number), **about))
            for number in range(first, min(first + IN_A_COURSE, students)):
                for row in rows_of(f"U{number}", course, text, essay.model_dump(), review):
                    by_table[type(row)].append({each.key: getattr(row, each.key) for each in row.__table__.columns})
            with services.db.write() as session:
                for table, rows in by_table.items():
                    session.execute(insert(table), rows)
        yield services


def retention(students: int) -> None:
    with school(students, read("ellipse")[0]["text"], reviewed=True) as services:
        db, file, waits, logs = services.db, services.settings.data_dir / "records.sqlite", [], [0]
        worked = []  # processor time in each wait, which other programs do not stretch
        erase_older(db, services.saver, 0)  # which empties the log that filling it left
        due, size, began = db.all(select(func.count(Draft.id)))[0], file.stat().st_size, time.monotonic()
        (erasing := threading.Thread(target=erase_older, args=(db, services.saver, clock.now()))).start()
        while erasing.is_alive():
            sent, used = time.monotonic(), time.process_time()
            db.add(Request(id=f"new{len(waits)}", owner="UWRITER", text="When is it due?"))
            waits.append(time.monotonic() - sent)
            worked.append(time.process_time() - used)
            logs.append(Path(f"{file}-wal").stat().st_size)
            time.sleep(BETWEEN_MESSAGES)
        took, left = time.monotonic() - began, db.all(select(func.count(Draft.id)))[0]
    print(f"Retention of {due:,} drafts ({size / 1e6:.0f} MB): {took:.0f} s, {left} left, log {max(logs) / 1e6:.0f} MB")
    print(f"  {len(waits)} writes waited a median {statistics.median(waits):.3f} s, and at most {max(waits):.2f} s")
    print(f"  In one wait, the process used at most {max(worked):.2f} s of processor time")


def forgetting(students: int) -> None:
    with school(students, "School should start later.", reviewed=False) as services:
        times = []
        for student in (f"U{number}" for number in range(FORGOTTEN)):
            asked_at, began = clock.now(), time.thread_time()
            forget_student(services, student, asked_at, student, print)
            forget_assessed_work(services, student, "c0", asked_at, student, print)
            times.append(time.thread_time() - began)
        gone = students * ASSIGNMENTS * DRAFTS - (left := services.db.all(select(func.count(Draft.id)))[0])
    print(f"Forgetting a student among {left + gone:,} drafts: median {1000 * statistics.median(times):.0f} ms of")
    print(f"  processor time, with {gone // FORGOTTEN} drafts deleted each time")


if __name__ == "__main__":
    retention(500)
    forgetting(300)
    forgetting(3000)
