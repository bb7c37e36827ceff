"""The teacher's Home at 300 students, with three drafts of each of twelve assignments: `python -m benchmarks.desk`.

A few real essays are reviewed, and their results stand for the whole class's. In the assignment on the desk, a third
of the class has been marked and another third has an open case. In the others, every mark is held.
"""

import gc
import json
import statistics
import time
from collections.abc import Iterator

from benchmarks.data_sets import read
from benchmarks.scratch import scratch_services
from bot.actions.review_file import review_file
from bot.classroom.assignment_settings import AssignmentSettings, submission_for
from bot.classroom.draft_grade import Summary
from bot.classroom.marks import as_given
from bot.features.home.jobs import view_for
from bot.sandbox import Sandbox
from bot.sandbox.limits import view_errors
from bot.services import Services
from bot.settings import Settings
from bot.slack.context import Bot
from graphs.marking.examples import learn
from graphs.review import Review
from graphs.rubrics.builtin import BUILT_IN
from storage.documents import from_text
from storage.records import Row
from storage.records.classwork import Assignment, AssignmentState, Draft, Work
from storage.records.files import save_document
from storage.records.grades import Gist, Grade, Origin
from storage.records.runs import Case, CaseKind, Run, RunKind, RunState

STUDENTS, DRAFTS, ASSIGNMENTS, REVIEWED, RUNS = 300, 3, 12, 10, 10
TEACHER, RUBRIC = "UTEACHER1", BUILT_IN["writing"]
ON_THE_DESK = f"A{ASSIGNMENTS - 1}"


def mark(services: Services, student: str, row: dict) -> None:
    learn(
        services.db,
        example_id=student,
        owner=student,
        teacher=TEACHER,
        assignment_id=ON_THE_DESK,
        rubric=RUBRIC,
        document_id=save_document(services.db, student, from_text(row["text"])),
        marks={criterion.name: row["scores"][criterion.trait] for criterion in RUBRIC.criteria},
    )


def handed_in(assignment_id: str, student: str, third: int, review: Review) -> Iterator[Row]:
    work = Work(id=assignment_id + student, owner=student, assignment_id=assignment_id)
    gist = Gist(**Summary.of(review, waiting=False).model_dump(include=set(Gist.model_fields)))
    given, result = {"marks": as_given(review), "out_of": review.max, "gist": gist}, review.model_dump(mode="json")
    for number in range(1, DRAFTS + 1):
        own = {"id": (run := f"{work.id}-{number}"), "owner": student, "title": "essay.docx", "document_id": ""}
        yield Draft(
            **own, work_id=work.id, assignment_id=assignment_id, number=number, run_id=run, file_ids=[], sent_at=0
        )
        yield Run(**own, kind=RunKind.ESSAY, state=RunState.DONE, draft_id=run, result=result)
        yield Grade(id=run, owner=student, draft_id=run, run_id=run, origin=Origin.MEASURED, **given)
    if assignment_id == ON_THE_DESK and third == 0:
        work.chosen = run
        yield Grade(id=f"{run}:0", owner=student, draft_id=run, run_id=run, origin=Origin.EDITED, by=TEACHER, **given)
    if assignment_id == ON_THE_DESK and third == 1:
        yield Case(id=f"{run}/drafts", owner=student, run_id=run, kind=CaseKind.DRAFTS)
    yield work


def fill(services: Services, rows: list[dict]) -> None:
    students, reviews = [f"U{number:010}" for number in range(STUDENTS)], []
    about = {
        "settings": AssignmentSettings(hold=True).model_dump(),
        "rubric": RUBRIC.model_dump(),
        "state": AssignmentState.OPEN,
    }
    term = [
        Assignment(id=f"A{n}", owner=TEACHER, name=f"Essay {n}", roster=students, **about) for n in range(ASSIGNMENTS)
    ]
    for assignment in term:
        services.db.add(assignment)
    for row in rows[:REVIEWED]:
        (file := services.settings.data_dir / "essay.txt").write_text(row["text"])
        reviews.append(review_file(services, str(file), submission_for(term[0], ""), print)[1])
    for assignment in term:
        with services.db.write() as session:
            for number, student in enumerate(students):
                session.add_all(handed_in(assignment.id, student, number % 3, reviews[number % REVIEWED]))
    for student, row in zip(students[::3], rows, strict=False):
        mark(services, student, row)


def milliseconds(bot: Bot) -> float:
    started = time.thread_time()
    view_for(bot, TEACHER)
    return 1000 * (time.thread_time() - started)


def main() -> None:
    rows = read("ellipse")
    with (
        Sandbox() as sandbox,
        scratch_services(Settings.model_construct(slack_api_url=sandbox.api_url, teachers=(TEACHER,))) as services,
    ):
        fill(services, rows)
        bot, after_a_mark = Bot(services), []
        view = view_for(bot, TEACHER)
        gc.freeze()  # as `serve` does once it has started
        unchanged = [milliseconds(bot) for _ in range(RUNS)]
        for number in range(RUNS):
            mark(services, f"late {number}", rows[-1 - number])
            after_a_mark.append(milliseconds(bot))
    for name, times in (("Home", unchanged), ("Home after a new mark, with the refit", after_a_mark)):
        print(f"{name}: median {statistics.median(times):.0f} ms, most {max(times):.0f} ms of processor time")
    print(f"{len(view['blocks'])} blocks, {len(json.dumps(view)) // 1000} kB; faults: {view_errors(view) or 'none'}")


if __name__ == "__main__":
    main()
