"""The jobs that any feature returns to start a run, to show its cases to the teachers, or to calibrate its marks."""

from collections.abc import Iterable

from bot.jobs.names import Job, SharedJob
from bot.payloads import RunInputs
from storage.records import digest
from storage.records.runs import Case, Run, RunKind

_JOBS = {RunKind.ESSAY: SharedJob.REVIEW, RunKind.PAPER: SharedJob.PAPER, RunKind.BRIEF: SharedJob.BRIEF}


def lane_of_run(run: Run) -> str:
    """Return the lane of a run's jobs, which keeps one piece of work's, or one thread's, in order."""
    return RunInputs.of(run).lane or digest(run.channel, run.thread_ts)


def job_for(run: Run) -> Job:
    """Return the job that carries out a run."""
    return Job(_JOBS[run.kind], run.id, lane_of_run(run))


def post_cards(run: Run, case: Case) -> Job:
    """Return the job that shows a stored case to the teachers."""
    return Job(SharedJob.POST_CARDS, run.id, _lane_of_cards(run), tag=case.id)


def close_cards(run: Run, closed: Iterable[Case]) -> list[Job]:
    """Return the jobs that take the buttons off the cards of cases that a run has made moot."""
    return [Job(SharedJob.CLOSE_CARDS, case.run_id, _lane_of_cards(run), tag=case.id) for case in closed]


def recalibrate(assignment_id: str, cause: str) -> Job:
    """Return the job that moves an assignment's grades, once a teacher has marked blind or imported marks."""
    return Job(SharedJob.RECALIBRATE, assignment_id, assignment_id, tag=digest(cause))


def _lane_of_cards(run: Run) -> str:
    """Return one lane for a course's cards. Slack paces their channel, so many at once would hold every worker."""
    return f"cards:{run.course_id}"
