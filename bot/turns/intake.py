"""Taking an essay in: reading it, finding what it is for, and the receipt."""

import re
from dataclasses import dataclass, replace
from functools import partial

from bot.classroom.standing import drafts_allowed, drafts_used
from bot.classroom.terms import submission_for, terms_of
from bot.slack.files import fetch, name_of
from bot.slack.posting import Place, Posted
from bot.tasks import Job, Task
from bot.turns import papers
from bot.turns.bot import Bot, place_of
from bot.turns.runs import task_for
from bot.views import intake as views
from bot.views.blocks import button, notice
from bot.views.ids import Action
from bot.views.markup import Markup, bold, count, joined, md, short
from graphs.essay.measured import require_essay
from graphs.essay.state import Submission
from graphs.essay.transcribe import read_essay
from graphs.paper import looks_like_paper
from storage.documents import ESSAY, PAPER, RUBRIC, Document, from_text, read
from storage.errors import Refused
from storage.records import digest
from storage.records.classwork import Assignment, Draft, Work, assignments, bind_thread, drafts_of, work_in_thread
from storage.records.files import load_document, save_document, save_file
from storage.records.messages import Request
from storage.records.runs import Run, reviews_ahead_of

QUESTION = re.compile(r"\A\s*question\s*:\s*(.+)", re.IGNORECASE)
SURELY_AN_ESSAY = 150  # words; a long message must not become the draft that counts
WHICH = "Which assignment is this for?"
SHORT = " It is short for an essay. If it is a question, ask it in your review's thread instead."
TRANSCRIBED = "I read it from the images; the transcript is attached, so check it."


@dataclass(frozen=True)
class Essay:
    title: str
    document: Document
    files: list[tuple[str, bytes]]
    transcribed: bool = False
    question: str = ""


def essay_form(bot: Bot, task: Task) -> list[Task]:
    request = bot.request(task)
    names = ", ".join(map(name_of, request.files))
    root = bot.poster.post(f"{request.id}:root", Place(request.owner), notice(md("Your essay: {}", bold(names))))
    bot.db.change(request, channel=root.channel, thread_ts=root.ts)
    return take(bot, request)


def choice(bot: Bot, task: Task) -> list[Task]:
    request = bot.request(task)
    bot.poster.edit(Posted(request.channel, request.fields["card"]), notice(f"You chose: {request.fields['label']}."))
    if request.fields["choice"] == views.EXTRACT:
        return papers.in_thread(bot, request)
    return take(bot, request)


def take(bot: Bot, request: Request) -> list[Task]:
    place = place_of(request)
    if not bot.db.find(Draft, request.id):
        work = work_in_thread(bot.db, place.channel, place.thread_ts, place.owner)
        bot.charge(request)
        files = [fetch(bot.api, file) for file in request.files]
        if not work and not request.fields.keys() & {"choice", "form"} and _is_paper(files):
            options = {views.REVIEW: "Review it as an essay", views.EXTRACT: "Extract a knowledge graph"}
            return _ask(bot, request, "This looks like a published paper: review or extract?", options)
        essay = read_request(bot, request, files)
        if not work:
            candidates = _candidates(bot, request)
            maybe_chat = not files and essay.document.words < SURELY_AN_ESSAY and "choice" not in request.fields
            if len(candidates) > 1 or (candidates and maybe_chat):
                options = {a.id: a.name for a in candidates[:20]} | {views.PRACTICE: "Just practice"}
                return _ask(bot, request, WHICH + SHORT * maybe_chat, options)
            work = _start_work(bot, request, essay, next(iter(candidates), None))
        if (tasks := _hand_in(bot, request, essay, work)) is not None:
            return tasks
    return acknowledge(bot, bot.db.get(Run, request.id))


def read_request(bot: Bot, request: Request, files: list[tuple[str, bytes]]) -> Essay:
    asked = QUESTION.match(request.text)
    question = request.fields.get("question") or (asked[1].strip() if asked else "")
    if files:
        document, transcribed = read_essay(files, bot.services.asker(request.owner))
        title = files[0][0] + (f" and {len(files) - 1} more" if len(files) > 1 else "")
        return Essay(title, document, files, transcribed, question)
    text = request.text[asked.end() :].strip() if asked else request.text
    ESSAY.check_length(text)
    opening = short(text.strip().partition("\n")[0], 40)
    return Essay(f"“{opening}”", from_text(text), [], question=question)


def acknowledge(bot: Bot, run: Run) -> list[Task]:
    place = place_of(run)
    receipt = views.receipt(Markup(run.inputs["receipt"]), reviews_ahead_of(bot.db, run))
    bot.poster.post(f"{run.id}:receipt", place, receipt)
    if run.inputs.get("transcribed"):
        transcript = partial(str.encode, load_document(bot.db, run.document_id).text)
        bot.poster.upload(f"{run.id}:transcript", place, {"transcript.txt": transcript})
    return [task_for(run)]


def new_run(request: Request, essay: Essay, submission: Submission, about: list[object], **more: str) -> Run:
    place = place_of(request)
    receipt = views.received(essay.title, essay.document.words, [*about, essay.transcribed and TRANSCRIBED])
    inputs = {"submission": submission.model_dump(), "receipt": str(receipt), "transcribed": essay.transcribed, **more}
    return Run(
        id=request.id,
        owner=request.owner,
        kind="essay",
        title=essay.title,
        inputs=inputs,
        channel=place.channel,
        thread_ts=place.thread_ts,
        document_id=submission.document_id,
    )


def _is_paper(files: list[tuple[str, bytes]]) -> bool:
    if len(files) != 1 or not files[0][1].startswith(b"%PDF"):
        return False
    try:
        document = read(*files[0], replace(PAPER, seconds=ESSAY.seconds))  # so not behind the papers
    except Refused:  # reading it as an essay will say why
        return False
    return isinstance(document, Document) and looks_like_paper(document)


def _ask(bot: Bot, request: Request, question: str, options: dict[str, str]) -> list[Task]:
    bot.poster.post(f"{request.id}:choice", place_of(request), views.choose(question, request.id, options))
    return []


def _open_to(bot: Bot, student: str) -> list[Assignment]:
    open_now = assignments(bot.db, state="open")
    return [
        a for a in open_now if not bot.people.teaches(student, a) and bot.people.is_in(student, terms_of(a).channels)
    ]


def _candidates(bot: Bot, request: Request) -> list[Assignment]:
    """The assignments that an essay could be for. Assessed work is never taken in front of classmates."""
    chosen, fields = request.fields.get("choice", views.REVIEW), request.fields
    if chosen == views.PRACTICE or not place_of(request).private or fields.get("rubric") or fields.get("question"):
        return []
    return _open_to(bot, request.owner) if chosen == views.REVIEW else [bot.db.get(Assignment, chosen)]


def _start_work(bot: Bot, request: Request, essay: Essay, assignment: Assignment | None) -> Work:
    place, owner = place_of(request), request.owner
    if assignment:
        work = Work(id=digest(assignment.id, owner), owner=owner, assignment_id=assignment.id)
    else:
        rubrics = [save_file(bot.db, owner, *fetch(bot.api, file, RUBRIC)) for file in request.fields.get("rubric", [])]
        work_id = digest(place.channel, place.thread_ts, owner)
        work = Work(id=work_id, owner=owner, question=essay.question, rubric_file=next(iter(rubrics), ""))
    return bind_thread(bot.db, place.channel, place.thread_ts, work)


def _hand_in(bot: Bot, request: Request, essay: Essay, work: Work) -> list[Task] | None:
    """Store the draft with its run. Returns tasks only when there is no new draft."""
    db, owner = bot.db, request.owner
    assignment = db.get(Assignment, work.assignment_id) if work.assignment_id else None
    terms, drafts = terms_of(assignment), drafts_of(db, work_id=work.id)
    question = terms.question if assignment else essay.question or work.question
    require_essay(essay.document, question)
    if same := next((d for d in reversed(drafts) if not d.withdrawn and _same_text(bot, d, essay.document)), None):
        db.change(request, fields={**request.fields, "same_as": same.id})
        return [Task(Job.REPEAT, request.id, work.id)]
    used, allowed = drafts_used(drafts), drafts_allowed(work, terms)
    if assignment and (assignment.state == "closed" or used >= allowed):
        why = (
            "is closed" if assignment.state == "closed" else f"allows {count(allowed, 'draft')}, and you have used them"
        )
        ask = button("Ask a teacher", Action.ASK_TEACHER, drafts[-1].run_id) if drafts else None
        bot.say(request, md("{} {}, so I have not taken this one.", bold(assignment.name), why), ask)
        return []
    document_id = save_document(db, owner, essay.document)
    if assignment:
        submission = submission_for(assignment, document_id)
        late = terms.is_late(request.sent_at) and f"It is marked late: it was due {terms.deadline}."
        about: list[object] = [md("Draft {} of {} for {}.", used + 1, allowed, bold(assignment.name)), late]
    else:
        db.change(work, question=question)
        submission = Submission(document_id=document_id, question=question, rubric_file=work.rubric_file or None)
        unsure = not drafts and "choice" not in request.fields and _open_to(bot, owner)
        about = [
            used and f"Draft {used + 1}.",
            unsure and "This is practice: to hand work in, use the assignment's Submit button.",
        ]
    run = new_run(request, essay, submission, [joined(" ", about)], lane=work.id)
    run.draft_id, run.fresh = request.id, any(draft.withdrawn for draft in drafts[-1:])
    draft = Draft(
        id=request.id,
        owner=owner,
        work_id=work.id,
        assignment_id=work.assignment_id,
        number=used + 1,
        title=essay.title,
        document_id=document_id,
        file_ids=[save_file(db, owner, name, data) for name, data in essay.files],
        sent_at=request.sent_at,
        run_id=run.id,
    )
    with db.write() as session:
        session.add_all([draft, run])
    return None


def _same_text(bot: Bot, draft: Draft, document: Document) -> bool:
    earlier = load_document(bot.db, draft.document_id)
    return (earlier.text, earlier.hidden_text) == (document.text, document.hidden_text)
