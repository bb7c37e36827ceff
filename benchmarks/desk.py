"""The teacher's Home at 300 students with three drafts each: `python -m benchmarks.desk`.

A few real essays are reviewed, and their results stand for the whole class's. A third of the class has been marked.
"""

import json
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.marks_data import read
from bot.classroom.standing import Summary
from bot.classroom.terms import Terms, submission_for
from bot.cli.review import review_file
from bot.sandbox import Sandbox
from bot.sandbox.limits import view_errors
from bot.services import Services, connect
from bot.settings import Settings
from bot.turns.bot import Bot
from bot.turns.home import view_for
from graphs.essay.examples import learn
from graphs.essay.rubric.builtin import BUILT_IN
from storage.documents import from_text
from storage.records.classwork import Assignment, Draft
from storage.records.files import save_document
from storage.records.runs import Case, Run

STUDENTS, DRAFTS, REVIEWED, RUNS = 300, 3, 10, 10
TEACHER, RUBRIC = "UTEACHER1", BUILT_IN["writing"]


def mark(services: Services, student: str, row: dict) -> None:
    learn(
        services.db,
        example_id=student,
        owner=student,
        teacher=TEACHER,
        assignment_id="A",
        rubric=RUBRIC,
        document_id=save_document(services.db, student, from_text(row["text"])),
        marks={criterion.name: row["scores"][criterion.trait] for criterion in RUBRIC.criteria},
    )


def fill(services: Services, rows: list[dict]) -> None:
    students = [f"U{number:010}" for number in range(STUDENTS)]
    terms = Terms(hold=True).model_dump()
    assignment = Assignment(
        id="A", owner=TEACHER, name="Essay", terms=terms, rubric=RUBRIC.model_dump(), state="open", roster=students
    )
    services.db.add(assignment)
    reviews = []
    for row in rows[:REVIEWED]:
        (file := services.settings.data_dir / "essay.txt").write_text(row["text"])
        reviews.append(review_file(services, str(file), submission_for(assignment, ""), [])[1])
    with services.db.write() as session:
        for number, student in enumerate(students):
            review = reviews[number % REVIEWED]
            for draft in range(1, DRAFTS + 1):
                own = {
                    "id": (run_id := f"{student}-{draft}"),
                    "owner": student,
                    "title": "essay.docx",
                    "document_id": "",
                }
                place = {"work_id": student, "assignment_id": "A", "number": draft, "run_id": run_id}
                summary = Summary.of(review, waiting=False).model_dump()
                session.add(Draft(**own, **place, file_ids=[], sent_at=0, summary=summary))
                session.add(
                    Run(**own, kind="essay", state="done", draft_id=run_id, result=review.model_dump(mode="json"))
                )
            if number % 3 == 1:
                session.add(Case(id=f"{run_id}/drafts", owner=student, run_id=run_id, kind="drafts"))
    for student, row in zip(students[::3], rows, strict=False):
        mark(services, student, row)


def milliseconds(bot: Bot) -> float:
    started = time.perf_counter()
    view_for(bot, TEACHER)
    return 1000 * (time.perf_counter() - started)


def main() -> None:
    rows = read("ellipse")
    with tempfile.TemporaryDirectory() as folder, Sandbox() as sandbox:
        own = {"slack_api_url": sandbox.api_url, "teachers": (TEACHER,), "data_dir": Path(folder)}
        with connect(Settings.model_construct(**own)) as services:
            fill(services, rows)
            bot, after_a_mark = Bot(services), []
            view = view_for(bot, TEACHER)
            unchanged = [milliseconds(bot) for _ in range(RUNS)]
            for number in range(RUNS):
                mark(services, f"late {number}", rows[-1 - number])
                after_a_mark.append(milliseconds(bot))
    for name, times in (("Home", unchanged), ("Home after a new mark, with the refit", after_a_mark)):
        print(f"{name}: median {statistics.median(times):.0f} ms, most {max(times):.0f} ms")
    print(f"{len(view['blocks'])} blocks, {len(json.dumps(view)) // 1000} kB; faults: {view_errors(view) or 'none'}")


if __name__ == "__main__":
    main()
