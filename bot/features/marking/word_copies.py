"""Marking in Word: sending a teacher their copies, and previewing and saving those that come back."""

from functools import partial

from bot.actions.cases import OUT_OF_DATE
from bot.actions.hand_in import NamedFile
from bot.actions.mark_in_word import (
    Copies,
    copy_name,
    copy_of,
    holds_a_copy,
    is_named_as_a_copy,
    read_copies,
    zip_of_copies,
)
from bot.classroom.blind import note_export
from bot.classroom.courses import section_chosen
from bot.classroom.gradebook import Gradebook
from bot.classroom.work import StudentWork
from bot.features.marking import word_views
from bot.features.marking.ids import MarkingAction, MarkingForm, MarkingJob
from bot.features.marking.payloads import Deciding, Previewed
from bot.jobs.names import Job, lane_of
from bot.lms.archive import ZIP
from bot.payloads import OnAssignment, SlackFile
from bot.slack.blocks import Message, notice
from bot.slack.context import Bot, Handlers, place_of
from bot.slack.files import fetch, name_of
from bot.slack.people import NOT_YOURS
from bot.slack.posting import Place
from bot.slack.router import Act, Router
from storage.documents import ESSAY
from storage.errors import Refused
from storage.records import digest
from storage.records.classwork import OF_A_CLASS, Draft
from storage.records.messages import Request

_COMING = "I am sending it to you by direct message."


def register(router: Router) -> None:
    router.click(MarkingAction.DRAFT_IN_WORD, _ask_for_a_copy)
    router.click(MarkingAction.CLASS_IN_WORD, _ask_for_the_class)
    router.click(MarkingAction.SEND_COPIES, _open_files_form)
    router.form(MarkingForm.SEND_COPIES, _send_files)
    router.click(MarkingAction.SAVE_COPIES, _ask_to_save)


def returns_copies(bot: Bot, request: Request) -> bool:
    """Say whether a direct message is from a teacher and holds a copy that they have marked, and so no essay."""
    if not (request.files and place_of(request).private):
        return False
    if not (bot.people.courses.roles(request.owner) or bot.people.courses.taught_by(request.owner)):
        return False
    if any(is_named_as_a_copy(name_of(file)) for file in request.files):
        return True
    files = (file for file in request.files if name_of(file).casefold().endswith((".docx", ".zip")))
    try:
        return any(holds_a_copy(*_fetch(bot, file)) for file in files)
    except Refused:  # reading it as an essay will say why
        return False


def send_copies(bot: Bot, job: Job) -> list[Job]:
    """Send a teacher their copy of one draft, or a zip of each student's draft that counts."""
    request = bot.request(job)
    asked, assignment, place = OnAssignment.of(request), bot.assignment(request), Place(request.owner)
    if asked.drafts:
        work = StudentWork.holding(bot.db, draft := bot.db.get(Draft, asked.drafts[0]))
        files = {copy_name(bot.db, work[draft.id]): partial(copy_of, bot.db, work, draft.id)}
    else:
        book = Gradebook.of(bot.db, assignment, asked.section)
        note_export(bot.db, assignment)
        drafts = [each for each in book.counting.values() if each.reviewed]
        files = {f"{assignment.name.replace('/', '-')} - to mark.zip": partial(zip_of_copies, bot.db, drafts)}
    bot.poster.post(job.key, place, word_views.how_to_mark(assignment.id, several=not asked.drafts))
    bot.poster.upload(f"{job.key}:file", place, files)
    return []


def preview_copies(bot: Bot, job: Job) -> list[Job]:
    """Show a teacher what their files would change. Only which cases it showed is stored."""
    request = bot.request(job)
    copies, place = _read(bot, request), place_of(request)
    if bot.poster.find(f"{request.id}:preview") is None:
        previewed = Previewed(cases={m.case_id: m.name for m in copies.marked})
        classes = (OF_A_CLASS + bot.db.get(Draft, m.run.draft_id).assignment_id for m in copies.marked)
        bot.db.change(request, fields=previewed.stored(), about=next(classes, ""))  # its files' names are students'
    posted = bot.poster.post(f"{request.id}:preview", place, word_views.preview(copies, request.id))
    if word_views.is_long(copies):
        whole = Place(request.owner, posted.channel, place.thread_ts)
        bot.poster.upload(f"{request.id}:whole", whole, {"changes.txt": word_views.whole_preview(copies).encode})
    return []


def save_copies(bot: Bot, job: Job) -> list[Job]:
    """Read the files again, and return a decision for each whose work still stands as the preview showed it."""
    request = bot.request(job)
    shown = Previewed.of(request).cases
    ready = [marked for marked in _read(bot, request).marked if marked.case_id in shown]
    decisions = [
        Request(
            id=f"{request.id}-{digest(marked.run.id)[:8]}",
            owner=request.owner,
            about=marked.run.id,
            fields=Deciding(case=marked.case_id, decision=marked.marking).stored(),
        )
        for marked in ready
    ]
    for decision in decisions:
        bot.db.add(decision)
    overtaken = [name for case_id, name in shown.items() if case_id not in {marked.case_id for marked in ready}]
    bot.poster.post(job.key, place_of(request), word_views.saved(len(ready), overtaken))
    return [Job(MarkingJob.DECIDE, decision.id, job.lane) for decision in decisions]


def _read(bot: Bot, request: Request) -> Copies:
    return read_copies(bot.services, (_fetch(bot, file) for file in request.files), request.owner)


def _fetch(bot: Bot, file: SlackFile) -> NamedFile:
    return fetch(bot.api, file, ZIP if name_of(file).casefold().endswith(".zip") else ESSAY)


def _ask_for_a_copy(act: Act) -> Message:
    draft = act.bot.db.get(Draft, act.values[0])
    assignment = act.taught(draft.assignment_id)
    if draft.withdrawn:
        raise Refused(OUT_OF_DATE)
    asked = OnAssignment(assignment=assignment.id, drafts=[draft.id])
    act.enqueue(MarkingJob.SEND_COPIES, asked, by_dm=True, about=draft.run_id)
    return notice(_COMING)


def _ask_for_the_class(act: Act) -> Message:
    assignment = act.taught(act.values[0])
    asked = OnAssignment(assignment=assignment.id, section=section_chosen(act.bot.db, act.user, assignment))
    act.enqueue(MarkingJob.SEND_COPIES, asked, by_dm=True)
    return notice(_COMING)


def _open_files_form(act: Act) -> None:
    act.taught(act.values[0])
    act.open(word_views.files_form())


def _send_files(act: Act) -> None:
    act.taught(act.values[0])
    act.enqueue(MarkingJob.PREVIEW_COPIES, files=act.inputs["files"], by_dm=True)


def _ask_to_save(act: Act) -> None:
    """Queue the saving of a preview's files. Its job is on the request that sent them, so two presses are one."""
    request = act.bot.db.get(Request, act.values[0])
    if request.owner != act.user:
        raise Refused(NOT_YOURS)
    act.jobs.enqueue(Job(MarkingJob.SAVE_COPIES, request.id, lane_of(act.user)))


HANDLERS: Handlers = {
    MarkingJob.SEND_COPIES: send_copies,
    MarkingJob.PREVIEW_COPIES: preview_copies,
    MarkingJob.SAVE_COPIES: save_copies,
}
