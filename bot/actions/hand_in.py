"""Handing an essay in: checking that it can be a draft, and storing it with the run that will review it."""

from dataclasses import dataclass

from bot.actions import practice
from bot.classroom import grading
from bot.classroom.assignment_settings import settings_of, submission_for
from bot.classroom.held_practice import marks_are_held
from bot.classroom.work import StudentWork
from bot.payloads import EssayInputs
from bot.services import Services
from graphs.essay.state import Submission
from graphs.language import require_essay
from graphs.rubrics import Rubric
from storage.documents import Document
from storage.errors import Refused
from storage.records import Database, digest
from storage.records.classwork import Assignment, Draft, Work, bind_thread
from storage.records.files import has_same_text, save_document, save_file
from storage.records.messages import Request
from storage.records.runs import Run, RunKind

NOT_FOR_STAFF = (
    "Teachers and assistants cannot hand work in. To see a review that counts for nothing, send me an essay."
)

NamedFile = tuple[str, bytes]


@dataclass(frozen=True)
class Essay:
    """An essay that has been read."""

    title: str
    document: Document
    files: list[NamedFile]  # that it was read from; a paste has none
    transcribed: bool = False  # by a model, from photos or a scan
    question: str = ""  # that its writer gave
    rubric: NamedFile | None = None  # that came with it


def start_practice(db: Database, request: Request, course_id: str, question: str, rubric: NamedFile | None) -> Work:
    """Store a series of practice drafts in a request's thread, and return it."""
    channel, thread_ts, owner = request.channel, request.thread_ts or request.ts, request.owner
    work = Work(id=digest(channel, thread_ts, owner), owner=owner, question=question, course_id=course_id)
    work.rubric_file = save_file(db, owner, *rubric) if rubric else ""
    return bind_thread(db, channel, thread_ts, work)


def check_draft(services: Services, work: StudentWork, essay: Essay) -> Draft | None:
    """Refuse what is no essay, or comes from staff. Return the earlier draft that this one only repeats, if any.

    In practice, a rubric that came with the essay is kept for it and for later drafts.
    """
    db, row, courses = services.db, work.work, services.courses
    require_essay(essay.document, _question_of(work, essay))
    if work.assignment:
        staff = {*courses.every_teacher(), *courses.staff(row.course_id), work.settings.assistant}
        if row.owner in staff:
            raise Refused(NOT_FOR_STAFF)
    elif essay.rubric:
        db.change(row, rubric_file=save_file(db, row.owner, *essay.rubric))
    return next((each.draft for each in reversed(work.live) if _repeats(db, essay, each.draft, row)), None)


def hand_in(services: Services, work: StudentWork, essay: Essay, request: Request, receipt: str) -> Run | None:
    """Store a checked essay as the next draft, and return its run. If the work takes no more, return nothing.

    The draft and the run have the request's id. `receipt` is what the student is told, kept for the review to fill in.
    """
    db, row = services.db, work.work
    if not work.takes_a_draft_at(request.sent_at):
        return None
    document_id = save_document(db, row.owner, essay.document)
    if work.assignment:
        submission = submission_for(work.assignment, document_id)
    else:
        db.change(row, question=_question_of(work, essay))
        submission = Submission(
            document_id=document_id,
            question=row.question,
            rubric_file=row.rubric_file or None,
            course_id=row.course_id,
            feedback_only=marks_are_held(db, row.owner, essay.document),
        )
    inputs = EssayInputs(submission=submission, receipt=receipt, transcribed=essay.transcribed, lane=row.id)
    run = _run_for(request, essay, inputs)
    run.fresh = any(each.draft.withdrawn for each in work.drafts[-1:])
    add_draft(db, work, run, [save_file(db, row.owner, *file) for file in essay.files], request.sent_at)
    if not work.assignment:
        practice.use_one(services, row.owner, run.id)
    return run


def add_draft(
    db: Database, work: StudentWork, run: Run, file_ids: list[str], sent_at: float, days_late: int | None = None
) -> Draft:
    """Store a run with the draft that it is to review, and return the draft. Only an LMS gives `days_late`."""
    row = work.work
    run.draft_id, run.course_id = run.id, row.course_id
    draft = Draft(
        id=run.id,
        owner=row.owner,
        work_id=row.id,
        assignment_id=row.assignment_id,
        number=work.next_number,
        title=run.title,
        document_id=run.document_id,
        file_ids=file_ids,
        sent_at=sent_at,
        run_id=run.id,
        days_late=days_late,
    )
    grading.hand_in(db, work, draft, run)
    return draft


def hand_in_sample(
    db: Database, assignment: Assignment, rubric: Rubric | None, essay: Essay, request: Request, receipt: str
) -> Run:
    """Store the run for a teacher's sample, which is no draft and counts for nothing, and return it."""
    require_essay(essay.document, settings_of(assignment).question)
    submission = submission_for(assignment, save_document(db, request.owner, essay.document), rubric)
    run = _run_for(request, essay, EssayInputs(submission=submission, receipt=receipt, transcribed=essay.transcribed))
    run.course_id = assignment.course_id
    db.add(run)
    return db.get(Run, run.id)


def _run_for(request: Request, essay: Essay, inputs: EssayInputs) -> Run:
    return Run(
        id=request.id,
        owner=request.owner,
        kind=RunKind.ESSAY,
        title=essay.title,
        inputs=inputs.stored(),
        channel=request.channel,
        thread_ts=request.thread_ts or request.ts,
        document_id=inputs.submission.document_id,
    )


def _question_of(work: StudentWork, essay: Essay) -> str:
    return work.settings.question if work.assignment else essay.question or work.work.question


def _repeats(db: Database, essay: Essay, draft: Draft, work: Work) -> bool:
    """Say whether an essay has a draft's text, and would be marked by the same rubric of the student's own."""
    if not has_same_text(db, draft.document_id, essay.document):
        return False
    return (EssayInputs.of(db.get(Run, draft.run_id)).submission.rubric_file or "") == work.rubric_file
