"""Whether essays and clicks wait behind a teacher's twenty papers: `python -m benchmarks.burst_papers`."""

import statistics
import sys
import time
from collections.abc import Iterator

from benchmarks.burst import classroom, texts
from benchmarks.papers_scier import TRAIN, papers
from tests.support import files
from tests.support.paper_replies import script_paper
from tests.support.people import Message, Person, Workspace

PAPERS, A_FORM, TRIALS = 20, 10, 5


def reviewed(student: Person, essay: str) -> tuple[Message, float]:
    sent = student.dm(files=[("essay.pdf", files.pdf(essay))])
    review = sent.wait_for("Your review", 300)
    return review, float(review.ts) - float(sent.ts)


def open_case(workspace: Workspace, student: Person, review: Message) -> Message:
    student.click(review, "Ask a teacher")
    student.submit({"Your question": f"Is this fair to {student.name}?"})
    return workspace.teacher.wait_for(f"Is this fair to {student.name}?", "CTEACHERS")


def trial(workspace: Workspace, essays: Iterator[str]) -> tuple[float, float]:
    """Seconds from an essay to its review, and from a teacher's Approve to the student hearing of it."""
    student = workspace.add_student(f"Student {len(workspace.sandbox.users)}")
    review, seconds = reviewed(student, next(essays))
    card = open_case(workspace, student, review)
    time.sleep(2)  # or the limit on posts in one DM would be what is timed
    clicked = time.time()
    workspace.teacher.click(card, "Approve")
    return seconds, float(review.thread.wait_for("has approved this review", 300).ts) - clicked


def timed(name: str, workspace: Workspace, essays: Iterator[str]) -> None:
    trials = [trial(workspace, essays) for _ in range(TRIALS)]
    for what, seconds in zip(("essay", "click"), zip(*trials, strict=True), strict=True):
        print(f"{name}, {what}: median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s")


def main() -> None:
    uploads = [
        (f"paper {number}.pdf", files.pdf(" ".join(sentence.text for sentence in paper)))
        for number, paper in enumerate(papers(TRAIN)[:PAPERS])
    ]
    with classroom() as (serve, model):
        script_paper(model)
        workspace, essays = Workspace(serve.sandbox), texts()
        timed("alone", workspace, essays)
        for first in range(0, PAPERS, A_FORM):
            workspace.teacher.command("/paper")
            workspace.teacher.submit({"Papers": uploads[first : first + A_FORM]})
        workspace.wait_until(lambda: model.prompts("Extraction"), 120)
        timed(f"beside {len(uploads)} papers", workspace, essays)
        waiting = sum(":paper:" in job for job, _ in serve.jobs("ENQUEUED", "PENDING"))
    print(f"papers unfinished at the end: {waiting}")
    sys.exit(0 if waiting else "The papers ended first, so this shows nothing.")


if __name__ == "__main__":
    main()
