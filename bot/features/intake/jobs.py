"""Taking an essay in: reading it, finding what it is for, and the receipt."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from bot.actions.allowance import charge_allowance
from bot.actions.runs import job_for
from bot.classroom import grading
from bot.classroom.assignment_settings import settings_of, submission_for
from bot.classroom.work import StudentWork, open_to, work_on
from bot.features.concerns import disclosure_checks
from bot.features.concerns import jobs as concerns
from bot.features.intake import clarifying_questions, pasted_text, practice, stated_intent, views
from bot.features.intake.clarifying_questions import SURELY_AN_ESSAY
from bot.features.intake.ids import IntakeJob
from bot.features.papers import jobs as papers
from bot.features.reviews.ids import ReviewJob
from bot.jobs.names import Job
from bot.payloads import EssayInputs, Sent
from bot.slack.blocks import notice
from bot.slack.context import Bot, Handlers, place_of
from bot.slack.files import fetch, name_of
from bot.slack.markup import Markup, bold, joined, md, short
from bot.slack.model_sessions import session_on
from bot.slack.posting import Place, Posted
from bot.slack.which_course import course_for
from graphs.clients.model import ModelDeclined
from graphs.essay.state import Submission
from graphs.language import require_essay
from graphs.paper import looks_like_paper
from graphs.rubrics.reading import reads_as_rubric
from graphs.transcription.transcribe import read_essay
from storage.documents import ESSAY, PAPER, RUBRIC, Document, from_text, read
from storage.errors import Refused
from storage.records import digest
from storage.records.classwork import Assignment, Draft, Work, bind_thread, drafts_of, work_in_thread
from storage.records.files import has_same_text, load_document, save_document, save_file
from storage.records.messages import Request
from storage.records.runs import Run, RunKind, paper_in_thread, reviews_ahead_of

WHICH = "Which assignment is this for?"
SHORT = " It is short for an essay. If it is a question, ask it in your review's thread instead."
TRANSCRIBED = "I read it from the images; the transcript is attached, so check it."
_OR_PRACTICE = "Is this for an assignment, or practice?"
_REVIEW_OR_EXTRACT = {views.REVIEW: "Review it as an essay", views.EXTRACT: "Extract a knowledge graph"}
_COPIES = "Much of the text comes twice in {}, so I have not taken them, and they used no draft. Send one copy."
_NAMED_AS_A_RUBRIC = re.compile(r"rubric|criteri|\.(csv|tsv|xlsx)$", re.IGNORECASE)
_PHOTO = re.compile(r"\.(jpe?g|png|heic|webp)$", re.IGNORECASE)


@dataclass(frozen=True)
class Essay:
    title: str
    document: Document
    files: list[tuple[str, bytes]]
    transcribed: bool = False
    question: str = ""
    rubric: tuple[str, bytes] | None = None  # a file that came with it


def essay_form(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    names = ", ".join(map(name_of, request.files))
    root = bot.poster.post(f"{request.id}:root", Place(request.owner), notice(md("Your essay: {}", bold(names))))
    bot.db.change(request, channel=root.channel, thread_ts=root.ts)
    concerns.in_message(bot, request, Sent.of(request).question or "")
    return take(bot, request)


def choice(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    sent = Sent.of(request)
    left = sent.choice == views.LEAVE
    bot.poster.edit(Posted(request.channel, sent.card), notice(views.LEFT if left else f"You chose: {sent.label}."))
    if left:
        return []
    if sent.choice == views.ASKING:
        return [Job(ReviewJob.ANSWER, request.id, job.lane)]
    if sent.choice == views.EXTRACT:
        return papers.in_thread(bot, request)
    if sent.choice in (clarifying_questions.PASTE, clarifying_questions.FILE):
        _keep_what_was_meant(bot, request)
    return take(bot, request)


def take(bot: Bot, request: Request) -> list[Job]:
    place, sent = place_of(request), Sent.of(request)
    if not bot.db.find(Draft, request.id):
        work = work_in_thread(bot.db, place.channel, place.thread_ts, place.owner)
        try:
            charge_allowance(bot.services, request)
        except Refused:
            disclosure_checks.attached(bot, request, (fetch(bot.api, file) for file in request.files))
            raise
        files = [fetch(bot.api, file) for file in request.files]
        under_a_paper = not work and paper_in_thread(bot.db, request.channel, request.thread_ts) is not None
        if files and not work and not sent.choice and not sent.form:
            if _is_paper(files):
                return _ask(bot, request, "This looks like a published paper: review or extract?", _REVIEW_OR_EXTRACT)
            if under_a_paper:
                disclosure_checks.attached(bot, request, files)
                return _ask(bot, request, "Is this an essay, or another paper?", _REVIEW_OR_EXTRACT)
        candidates = [] if work else _candidates(bot, request)
        if not (work.assignment_id if work else candidates) and practice.is_used_up(bot, request.owner):
            disclosure_checks.attached(bot, request, files)
            raise practice.refusal(bot, request)
        essay = _read_apart(bot, request, files, work)
        if essay.files and (doubt := clarifying_questions.paste_or_file(request, essay.title, essay.document)):
            return _ask(bot, request, *doubt)
        if not work:
            if question := _which(request, essay, candidates, under_a_paper):
                return _ask(bot, request, question, _titles(bot, candidates[:20]) | {views.PRACTICE: "Just practice"})
            work = _start_work(bot, request, essay, next(iter(candidates), None))
            if sent.choice or request.course_id:  # until they said, its course was a guess
                concerns.in_essay(bot, request, essay.document, essay.question)
        if (jobs := _hand_in(bot, request, essay, work)) is not None:
            return jobs
    return acknowledge(bot, bot.db.get(Run, request.id))


def read_request(bot: Bot, request: Request, files: list[tuple[str, bytes]]) -> Essay:
    if files:
        question = Sent.of(request).question or pasted_text.question_line(request.text)
        document, transcribed = read_essay(files, session_on(bot, request))
        title = files[0][0] + (f" and {len(files) - 1} more" if len(files) > 1 else "")
        return Essay(title, document, files, transcribed, question)
    question, text = pasted_text.split(request.text)
    ESSAY.check_length(text)
    opening = short(text.partition("\n")[0], 40)
    return Essay(f"“{opening}”", from_text(text), [], question=Sent.of(request).question or question)


def offer_a_review(bot: Bot, request: Request) -> list[Job]:
    return _ask(bot, request, views.ALSO_AN_ESSAY, {views.REVIEW: "Review it as an essay"})


def acknowledge(bot: Bot, run: Run) -> list[Job]:
    place, inputs = place_of(run), EssayInputs.of(run)
    receipt = views.receipt(Markup(inputs.receipt), reviews_ahead_of(bot.db, run), withdrawable(run))
    bot.poster.post(f"{run.id}:receipt", place, receipt)
    if inputs.transcribed:
        transcript = partial(str.encode, load_document(bot.db, run.document_id).text)
        bot.poster.upload(f"{run.id}:transcript", place, {"transcript.txt": transcript})
    return [job_for(run)]


def withdrawable(run: Run) -> str:
    """The id of its draft, if that was handed in for an assignment."""
    return run.draft_id if EssayInputs.of(run).submission.assignment_id else ""


def new_run(request: Request, essay: Essay, submission: Submission, about: list[object], **more: str) -> Run:
    place = place_of(request)
    receipt = views.received(essay.title, essay.document.words, [*about, essay.transcribed and TRANSCRIBED])
    inputs = EssayInputs(submission=submission, receipt=str(receipt), transcribed=essay.transcribed).stored(**more)
    return Run(
        id=request.id,
        owner=request.owner,
        kind=RunKind.ESSAY,
        title=essay.title,
        inputs=inputs,
        channel=place.channel,
        thread_ts=place.thread_ts,
        document_id=submission.document_id,
    )


def _keep_what_was_meant(bot: Bot, request: Request) -> None:
    """The paste or the file. The other leaves the request, so that no later question brings it back."""
    sent = Sent.of(request)
    if sent.choice == clarifying_questions.PASTE:
        bot.db.change(request, files=[], fields=sent.stored(choice=views.REVIEW))
    else:
        concerns.in_message(bot, request, request.text)
        question = pasted_text.split(request.text)[0]
        bot.db.change(request, text=question and f"Question: {question}", fields=sent.stored(choice=views.REVIEW))


def _read_apart(bot: Bot, request: Request, files: list[tuple[str, bytes]], work: Work | None) -> Essay:
    """A rubric among the files is no part of the essay. Sent alone in practice, it is for the last draft."""
    typed = len(pasted_text.split(request.text)[1].split()) if files else 0
    pasted = typed >= clarifying_questions.SHORTEST_PASTE
    several = len(files) + pasted > 1
    suspects = (f for f in files if _NAMED_AS_A_RUBRIC.search(f[0]) or (several and not _PHOTO.search(f[0])))
    rubrics = [file for file in suspects if reads_as_rubric(*file)]
    if rubrics and len(rubrics) == len(files):
        drafts = drafts_of(bot.db, work_id=work.id) if work and not work.assignment_id else []
        if drafts and typed < SURELY_AN_ESSAY:
            return Essay(drafts[-1].title, load_document(bot.db, drafts[-1].document_id), [], rubric=rubrics[0])
        if not pasted:
            raise Refused(views.only_a_rubric(rubrics[0][0]))
    try:
        essay = read_request(bot, request, [file for file in files if file not in rubrics])
    except Refused as refusal:
        if isinstance(refusal.__cause__, ModelDeclined):
            concerns.declined_photos(bot, request)
        raise
    if essay.files:
        concerns.in_essay(bot, request, essay.document, essay.question)
    if len(essay.files) > 1 and clarifying_questions.holds_copies(essay.document):
        raise Refused(_COPIES.format(", ".join(f"“{name}”" for name, _ in essay.files)))
    return replace(essay, rubric=next(iter(rubrics), None))


def _which(request: Request, essay: Essay, candidates: Sequence[Assignment], under_a_paper: bool) -> str:
    """What to ask, unless it is plain which assignment this is for."""
    if not candidates or clarifying_questions.is_picked(request):
        return ""
    if essay.question and all(
        clarifying_questions.is_another_question(essay.question, settings_of(a).question) for a in candidates
    ):
        return views.OWN_QUESTION
    if not essay.files and essay.document.words < SURELY_AN_ESSAY:
        return WHICH + SHORT
    if under_a_paper or stated_intent.says_practice(request.text, pasted=not essay.files):
        return _OR_PRACTICE
    return WHICH if len(candidates) > 1 else ""


def _is_paper(files: list[tuple[str, bytes]]) -> bool:
    if len(files) != 1 or not files[0][1].startswith(b"%PDF"):
        return False
    try:
        document = read(*files[0], replace(PAPER, seconds=ESSAY.seconds))  # so not behind the papers
    except Refused:  # reading it as an essay will say why
        return False
    return isinstance(document, Document) and looks_like_paper(document)


def _ask(bot: Bot, request: Request, question: str, options: Mapping[str, str]) -> list[Job]:
    bot.poster.post(f"{request.id}:choice", place_of(request), views.choose(question, request.id, options))
    return []


def _open_to(bot: Bot, student: str, moment: float) -> list[Assignment]:
    taking = open_to(bot.db, student, moment)
    return [a for a in taking if bot.people.may_hand_in(student, a) and bot.people.in_class(student, a)]


def _not_a_hand_in(bot: Bot, request: Request) -> str:
    """Said of practice that its writer may have meant to hand in."""
    if _open_to(bot, request.owner, request.sent_at):
        return views.ONLY_PRACTICE
    theirs = (a for a in open_to(bot.db, request.owner, request.sent_at) if bot.people.may_hand_in(request.owner, a))
    return views.CLASS_UNSEEN if any(bot.people.lost(settings_of(a).channels) for a in theirs) else ""


def _titles(bot: Bot, among: Sequence[Assignment]) -> dict[str, str]:
    several = len({assignment.course_id for assignment in among}) > 1
    return {a.id: f"{a.name} ({bot.people.courses.get(a.course_id).title})" if several else a.name for a in among}


def _candidates(bot: Bot, request: Request) -> list[Assignment]:
    """The assignments that an essay could be for. Assessed work is never taken in front of classmates."""
    sent = Sent.of(request)
    if sent.choice == views.PRACTICE or not place_of(request).private or sent.rubric or sent.question:
        return []
    if not clarifying_questions.is_picked(request):
        return _open_to(bot, request.owner, request.sent_at)
    return [bot.db.get(Assignment, sent.choice)]


def _start_work(bot: Bot, request: Request, essay: Essay, assignment: Assignment | None) -> Work:
    place, owner = place_of(request), request.owner
    if assignment:
        return bind_thread(bot.db, place.channel, place.thread_ts, work_on(assignment, owner))
    work = Work(id=digest(place.channel, place.thread_ts, owner), owner=owner, question=essay.question)
    work.course_id = course_for(bot, request).id
    for file in Sent.of(request).rubric[:1]:
        work.rubric_file = save_file(bot.db, owner, *fetch(bot.api, file, RUBRIC))
    return bind_thread(bot.db, place.channel, place.thread_ts, work)


def _hand_in(bot: Bot, request: Request, essay: Essay, row: Work) -> list[Job] | None:
    """Store the draft with its run. Returns tasks only when there is no new draft."""
    db, owner, work = bot.db, request.owner, StudentWork.of(bot.db, row)
    assignment = work.assignment
    question = work.settings.question if assignment else essay.question or row.question
    require_essay(essay.document, question)
    if assignment and not bot.people.may_hand_in(owner, assignment):
        raise Refused(views.STAFF)
    if essay.rubric and not assignment:
        db.change(row, rubric_file=save_file(db, owner, *essay.rubric))
    if same := next((s.draft for s in reversed(work.live) if _is_the_same(bot, s.draft, essay.document, row)), None):
        db.change(request, fields=Sent.of(request).stored(same_as=same.id))
        return [Job(ReviewJob.REPEAT, request.id, row.id)]
    if doubt := clarifying_questions.about(db, work, essay.document, request, pasted=not essay.files):
        if views.ASKING in doubt.options:  # a call for help cannot wait for the answer
            concerns.in_message(bot, request, request.text)
        return _ask(bot, request, *doubt)
    if not work.takes_a_draft_at(request.sent_at):
        bot.poster.post(f"{request.id}:reply", place_of(request), views.not_taken(work, request.sent_at))
        return []
    document_id = save_document(db, owner, essay.document)
    if assignment:
        submission, about = submission_for(assignment, document_id), views.draft_taken(work, request.sent_at)
    else:
        db.change(row, question=question)
        submission = Submission(
            document_id=document_id, question=question, rubric_file=row.rubric_file or None, course_id=row.course_id
        )
        unsure = not work.drafts and not Sent.of(request).choice and _not_a_hand_in(bot, request)
        about = joined(" ", [work.used and f"Draft {work.used + 1}.", unsure])
    aside = essay.rubric and views.rubric_among_files(essay.rubric[0], used=not assignment)
    run = new_run(request, essay, submission, [about, aside], lane=row.id)
    run.draft_id, run.course_id = request.id, row.course_id
    run.fresh = any(draft_grade.draft.withdrawn for draft_grade in work.drafts[-1:])
    draft = Draft(
        id=request.id,
        owner=owner,
        work_id=row.id,
        assignment_id=row.assignment_id,
        number=work.used + 1,
        title=essay.title,
        document_id=document_id,
        file_ids=[save_file(db, owner, name, data) for name, data in essay.files],
        sent_at=request.sent_at,
        run_id=run.id,
    )
    grading.hand_in(db, work, draft, run)
    if not assignment:
        practice.use_one(bot, owner, run.id)
    return None


def _is_the_same(bot: Bot, draft: Draft, document: Document, work: Work) -> bool:
    """The same text, to be marked by the same rubric of the student's own."""
    if not has_same_text(bot.db, draft.document_id, document):
        return False
    return (EssayInputs.of(bot.db.get(Run, draft.run_id)).submission.rubric_file or "") == work.rubric_file


HANDLERS: Handlers = {
    IntakeJob.ESSAY_FORM: essay_form,
    IntakeJob.CHOICE: choice,
}
