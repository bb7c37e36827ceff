"""Setting, announcing and running an assignment."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from sqlalchemy import select

from bot.actions.add_readings import add_file
from bot.actions.import_marks import import_marks
from bot.actions.likely_cost import likely_cost
from bot.actions.read_assignment_sheet import FromSheet, read_assignment_sheet, title_for
from bot.actions.run_again import mark_again
from bot.actions.save_assignment import (
    add_assignment,
    confirm_rubric,
    copy_assignment,
    effects_of,
    propose_rubrics,
    proposed_rubrics,
    rubric_version,
    save_assignment,
)
from bot.classroom import assignments
from bot.classroom.assignment_settings import AssignmentSettings, due_from, rubric_of, settings_of
from bot.classroom.gradebook import Gradebook
from bot.classroom.guidance import NEEDS_A_MODEL
from bot.classroom.work import StudentWork
from bot.features.assignments import views
from bot.features.assignments.announcements import announce
from bot.features.assignments.forms import KEEP_RUBRIC, LAST_MINUTE
from bot.features.assignments.ids import AssignmentAction, AssignmentJob
from bot.features.assignments.payloads import AssignmentFields, Copying, Tying
from bot.features.intake.essays import take_sample
from bot.features.intake.pipeline import take_in
from bot.features.marking.announcements import marks_again
from bot.features.marking.cards import remove_buttons
from bot.features.marking.held_feedback import releasing
from bot.jobs.home_refresh import refresh_home
from bot.jobs.names import Job
from bot.jobs.run_jobs import job_for, recalibrate
from bot.payloads import OnAssignment
from bot.slack.blocks import button, link_button, notice
from bot.slack.context import Bot, Handlers
from bot.slack.files import fetch, name_of
from bot.slack.markup import bold, count, lines, md
from bot.slack.posting import Place
from graphs.assignments.sheet import SHEET
from graphs.rubrics import Rubric, read_rubrics
from graphs.rubrics.builtin import BUILT_IN
from storage import clock
from storage.documents import PAPER, RUBRIC
from storage.errors import Refused
from storage.records.classwork import Assignment, AssignmentState, Draft, bind_thread, thread_of
from storage.records.messages import Request


def save(bot: Bot, job: Job) -> list[Job]:
    """Save the settings at once. A rubric waits until the teacher has seen how it was read."""
    request = bot.request(job)
    form = AssignmentFields.of(request)
    old = bot.db.find(Assignment, form.assignment)
    read = _with_the_sheet(bot, request, old, _settings(bot, request, settings_of(old)))
    assignment = add_assignment(bot.db, form.assignment, title=read.title, course_id=form.course, teacher=request.owner)
    readings, left_out = _add_readings(bot, request, assignment)
    settings = read.settings.model_copy(update={"readings": list(dict.fromkeys([*read.settings.readings, *readings]))})
    saved = save_assignment(
        bot.services, assignment, read.title, settings, earlier=form.earlier, by=request.owner, cause=request.id
    )
    remove_buttons(bot, saved.closed)
    released = [] if settings.hold_feedback else releasing(Gradebook.of(bot.db, assignment), request)
    following = _go_on_to_the_rubric(bot, request, assignment, read, left_out)
    return [*following, *marks_again(saved.regraded, request), *released]


def _go_on_to_the_rubric(
    bot: Bot, request: Request, assignment: Assignment, read: FromSheet, left_out: Sequence[object]
) -> list[Job]:
    announced, notes = assignment.state != AssignmentState.UNANNOUNCED, [*read.notes, *left_out]
    edit = button("Edit details", AssignmentAction.EDIT_ASSIGNMENT, assignment.id)
    if announced:
        notes += announce(bot, assignment)
    try:
        rubrics = _rubrics(bot, request) or read.rubrics
    except Refused as refusal:
        text = lines(*notes, md("I saved {}, but could not read its rubric. {}", bold(assignment.name), refusal))
        bot.say(request, text, edit)
        return []
    if not rubrics and announced:
        return _report_saved(bot, request, assignment, notes)
    if not read.settings.question:
        propose_rubrics(bot.db, assignment, rubrics)
        bot.say(request, lines(*notes, md("I saved {}, but it has no question yet.", bold(assignment.name))), edit)
        return []
    return _propose(bot, request, assignment, rubrics or proposed_rubrics(assignment) or [rubric_of(assignment)], notes)


def copy(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    asked = Copying.of(request)
    source = bot.db.get(Assignment, asked.assignment)
    new = copy_assignment(
        bot.services, source, request.id, title=asked.title, course_id=asked.course, teacher=request.owner
    )
    return _propose(bot, request, new, [rubric_of(new)], ["This is a copy. Edit details gives it a due date."])


def pick_rubric(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    assignment = bot.assignment(request)
    rubric = rubric_version(assignment, OnAssignment.of(request).version)
    bot.poster.post(
        job.key, Place(request.owner), views.preview(assignment, rubric, _warnings(bot, assignment, rubric))
    )
    return []


def correct_rubric(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    rubrics = read_rubrics("rubric.txt", request.text.encode(), bot.services.session(request.owner))
    return _propose(bot, request, bot.assignment(request), rubrics)


def tie_rubric(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    return _propose(bot, request, bot.assignment(request), [Tying.of(request).rubric])


def confirm(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    assignment, asked = bot.assignment(request), OnAssignment.of(request)
    rubric = rubric_version(assignment, asked.version)
    if (changed := asked.drafts) is None:  # picked once, since another try finds the rubric changed already
        changed = [draft_grade.draft.id for draft_grade in Gradebook.of(bot.db, assignment).changed_by(rubric)]
        bot.db.change(request, fields=asked.stored(drafts=changed))
    confirmed = rubric.model_copy(update={"drafted": False})
    remove_buttons(bot, confirm_rubric(bot.services, assignment, confirmed, request.owner, request.id))
    if assignment.state == AssignmentState.UNANNOUNCED:
        assignments.set_state(bot.db, assignment, AssignmentState.OPEN)
    telling = marks_again(bot.db.all(select(Draft).where(Draft.id.in_(changed))), request)
    return [*_report_saved(bot, request, assignment, announce(bot, assignment)), *telling]


def close(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    assignment = bot.assignment(request)
    bot.people.update_roster(assignment)  # which closing fixes
    assignments.set_state(bot.db, assignment, OnAssignment.of(request).state)
    said = md("{} is now {}.", bold(assignment.name), assignment.state)
    bot.whisper(request, lines(said, *announce(bot, assignment)))
    return [refresh_home(bot.db, request.owner)]


def sample(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    assignment = bot.assignment(request)
    root = bot.poster.post(
        f"{request.id}:root", Place(request.owner), notice(md("A sample for {}", bold(assignment.name)))
    )
    bot.db.change(request, channel=root.channel, thread_ts=root.ts)
    rubric = rubric_version(assignment, OnAssignment.of(request).version)
    return take_in(bot, request, partial(take_sample, assignment=assignment, rubric=rubric))


def start_work(bot: Bot, job: Job) -> list[Job]:
    """The Submit button leads to the student's own thread, which is made the first time."""
    request = bot.request(job)
    assignment, student = bot.assignment(request), request.owner
    work = StudentWork.on(bot.db, assignment, student)
    if not work.drafts and not bot.people.in_class(student, assignment):
        bot.whisper(request, md("You are not in a class channel of {}. Ask your teacher.", bold(assignment.name)))
        return []
    url = bot.link(*_invite(bot, assignment, work))
    bot.whisper(
        request,
        md("Hand in {} in your private thread with me.", bold(assignment.name)),
        link_button("Open my thread", url),
    )
    return []


def _invite(bot: Bot, assignment: Assignment, work: StudentWork) -> tuple[str, str]:
    """Show today's question, rubric and due date in a student's thread, and return the thread's channel and time."""
    key, said, student = f"{work.work.id}:invitation", views.invitation(assignment, work.settings), work.work.owner
    if (thread := thread_of(bot.db, work.work)) is None:
        is_new, posted = bot.poster.find(key) is None, bot.poster.post(key, Place(student), said)
        bind_thread(bot.db, posted.channel, posted.ts, work.work)
        if not is_new:  # it has outlasted the work that was first in it
            bot.poster.edit(posted, said)
        return posted.channel, posted.ts
    if (shown := bot.poster.find(key)) is None or shown.ts != thread.ts:  # the thread began with something else
        shown = bot.poster.post(f"{key}:{thread.ts}", Place(student, thread.channel, thread.ts), said)
    bot.poster.edit(shown, said)
    return thread.channel, thread.ts


def remark(bot: Bot, job: Job) -> list[Job]:
    """Mark again the essays that were reviewed before the assignment changed."""
    request, lead = bot.request(job), "Your teacher has changed the assignment, so I have marked this again."
    bot.try_the_model_again()
    runs, waiting = mark_again(bot.db, bot.assignment(request), request, lead)
    doing = f"Marking {count(len(runs), 'essay')} again, once each. Your own marks stand."
    later = f" Decide the {count(waiting, 'open case')} first, and then mark again for those." if waiting else ""
    bot.whisper(request, (doing if runs else "No essay needs marking again.") + later)
    return [job_for(run) for run in runs]


def learn_from_marks(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    essays = {name_of(file).casefold(): file for file in OnAssignment.of(request).essays}

    def open_file(name: str) -> bytes:
        if (file := essays.get(PurePath(name).name.casefold())) is None:
            raise Refused(f"The sheet names {name}, which was not attached.")
        return fetch(bot.api, file)[1]

    assignment = bot.assignment(request)
    bot.say(request, import_marks(bot.services, assignment, *fetch(bot.api, request.files[0]), open_file))
    return [recalibrate(assignment.id, request.id)]


def _settings(bot: Bot, request: Request, old: AssignmentSettings) -> AssignmentSettings:
    form, zone = AssignmentFields.of(request), old.time_zone if old.due else bot.people.time_zone(request.owner)
    due = due_from(form.date, form.time or LAST_MINUTE, zone) if form.date else None
    given = form.model_dump(include=set(AssignmentSettings.model_fields), exclude_none=True)
    return AssignmentSettings.model_validate(given | {"readings": old.readings, "time_zone": zone, "due": due})


def _with_the_sheet(bot: Bot, request: Request, old: Assignment | None, settings: AssignmentSettings) -> FromSheet:
    """Return what the form and its sheet, if it has one, set between them. A bad sheet loses nothing of the form."""
    form = AssignmentFields.of(request)
    if not form.sheet:
        return FromSheet(settings, form.title)
    typed = {"rubric" if name in ("rubric_file", "rubric_text", "built_in") else name for name in form.typed}
    try:
        session = bot.services.session(request.owner)
        read = read_assignment_sheet(*fetch(bot.api, form.sheet[0], SHEET), session, settings, typed=typed, old=old)
    except Refused as refusal:
        read = FromSheet(settings, notes=[f"⚠ I could not read the sheet. {refusal}"])
    if form.title and ("title" in typed or not read.title):
        return replace(read, title=form.title)
    return replace(read, title=title_for(bot.db, form.course, form.assignment, read.title, name_of(form.sheet[0])))


def _add_readings(bot: Bot, request: Request, assignment: Assignment) -> tuple[list[str], list[object]]:
    shelf, added, notes = bot.services.library.of(assignment.course_id, assignment_id=assignment.id), [], []
    for file in AssignmentFields.of(request).readings or []:
        try:
            added.append(add_file(shelf, *fetch(bot.api, file, PAPER), request.owner).source.id)
        except Refused as refusal:
            notes.append(md("The reading {} was left out. {}", bold(name_of(file)), refusal))
    return added, list(notes)


def _rubrics(bot: Bot, request: Request) -> list[Rubric]:
    form, session = AssignmentFields.of(request), bot.services.session(request.owner)
    if form.rubric_file:
        return read_rubrics(*fetch(bot.api, form.rubric_file[0], RUBRIC), session)
    if form.rubric_text:
        return read_rubrics("rubric.txt", form.rubric_text.encode(), session)
    return [BUILT_IN[form.built_in]] if form.built_in and form.built_in != KEEP_RUBRIC else []


def _propose(
    bot: Bot, request: Request, assignment: Assignment, rubrics: Sequence[Rubric], notes: Sequence[object] = ()
) -> list[Job]:
    propose_rubrics(bot.db, assignment, rubrics)
    if len(rubrics) == 1:
        shown = views.preview(assignment, rubrics[0], [*notes, *_warnings(bot, assignment, rubrics[0])])
    else:
        shown = views.pick(assignment, rubrics, notes)
    bot.poster.post(f"{request.id}:preview", Place(request.owner), shown)
    return []


def _warnings(bot: Bot, assignment: Assignment, rubric: Rubric | None = None) -> list[object]:
    settings = settings_of(assignment)
    past = assignment.state != AssignmentState.CLOSED and settings.is_late(clock.now())
    effects = effects_of(bot.services, assignment, rubric) if rubric else None
    changes = views.changes_of(effects.on_marks) if effects and effects.on_marks else []
    unmarked = effects and effects.unmarked
    return [
        past and f"⚠ The due date has passed: work sent after {settings.deadline} is late.",
        unmarked and f"⚠ {unmarked} If one is about language, choose “Change what is measured”.",
        settings.guidance and not bot.services.model and f"⚠ {NEEDS_A_MODEL}",
        *changes,
    ]


def _report_saved(bot: Bot, request: Request, assignment: Assignment, notes: Sequence[object]) -> list[Job]:
    stale, notes = len(Gradebook.of(bot.db, assignment).out_of_date), [*notes, *_warnings(bot, assignment)]
    said = views.saved(assignment, stale, likely_cost(bot.services, assignment, stale), notes)
    bot.poster.post(f"{request.id}:saved", Place(request.owner), said)
    bot.people.update_roster(assignment)
    return []


HANDLERS: Handlers = {
    AssignmentJob.SAVE_ASSIGNMENT: save,
    AssignmentJob.PICK_RUBRIC: pick_rubric,
    AssignmentJob.CORRECT_RUBRIC: correct_rubric,
    AssignmentJob.TIE_RUBRIC: tie_rubric,
    AssignmentJob.CONFIRM_RUBRIC: confirm,
    AssignmentJob.SAMPLE: sample,
    AssignmentJob.START_WORK: start_work,
    AssignmentJob.CLOSE_ASSIGNMENT: close,
    AssignmentJob.REMARK: remark,
    AssignmentJob.IMPORT_MARKS: learn_from_marks,
    AssignmentJob.COPY_ASSIGNMENT: copy,
}
