"""Setting, announcing and running an assignment."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import PurePath
from zoneinfo import ZoneInfo

from sqlalchemy import select

from bot import workflows
from bot.classroom import marks_import
from bot.classroom.gradebook import Gradebook
from bot.classroom.terms import Terms, rubric_of, submission_for, terms_of
from bot.reports.sheets import csv_bytes, xlsx_bytes
from bot.slack.api import NOT_A_MEMBER, SlackRefused
from bot.slack.files import fetch, name_of
from bot.slack.posting import Place
from bot.tasks import Task
from bot.turns import home, intake
from bot.turns.bot import Bot
from bot.turns.runs import again
from bot.views import assignments as views
from bot.views.assignment_forms import KEEP, LAST_MINUTE
from bot.views.blocks import button, link_button, notice
from bot.views.ids import Action
from bot.views.markup import bold, channel, count, escape, lines, md
from graphs.essay.measured import require_essay
from graphs.essay.rubric import Rubric, read_rubrics
from graphs.essay.rubric.builtin import BUILT_IN
from storage.documents import PAPER, RUBRIC
from storage.errors import Refused
from storage.records import digest
from storage.records.classwork import Assignment, Thread, Work, bind_thread
from storage.records.files import save_document
from storage.records.messages import Request
from storage.records.runs import Run

OUT_OF_DATE = "That preview is out of date. Use the latest one, or /assignment list."


def save(bot: Bot, task: Task) -> list[Task]:
    """Terms take effect at once. A rubric waits until the teacher has seen how it was read."""
    request = bot.request(task)
    form, stored = request.fields, bot.db.find(Assignment, request.fields["assignment"])
    readings, notes = _add_readings(bot, request)
    terms = _terms(bot, request, terms_of(stored), readings).model_dump()
    bot.db.add(
        Assignment(
            id=form["assignment"],
            owner=request.owner,
            name=form["title"],
            terms=terms,
            rubric=BUILT_IN["essay"].model_dump(),
        )
    )
    assignment = bot.assignment(request)
    bot.db.change(assignment, name=form["title"], terms=terms)
    if assignment.state != "unannounced":
        notes += _announce(bot, assignment)
    try:
        rubrics = _rubrics(bot, request)
    except Refused as refusal:
        text = lines(*notes, md("I saved {}, but could not read its rubric. {}", bold(assignment.name), refusal))
        bot.say(request, text, button("Edit details", Action.EDIT_ASSIGNMENT, assignment.id))
        return []
    if not rubrics and assignment.state != "unannounced":
        return _report_saved(bot, request, assignment, notes)
    return _propose(bot, request, assignment, rubrics or proposed(assignment) or [rubric_of(assignment)], notes)


def pick_rubric(bot: Bot, task: Task) -> list[Task]:
    request = bot.request(task)
    assignment = bot.assignment(request)
    bot.poster.post(
        task.key, Place(request.owner), views.preview(assignment, version_of(assignment, request.fields["version"]))
    )
    return []


def correct_rubric(bot: Bot, task: Task) -> list[Task]:
    request = bot.request(task)
    rubrics = read_rubrics("rubric.txt", request.text.encode(), bot.services.asker(request.owner))
    return _propose(bot, request, bot.assignment(request), rubrics)


def confirm_rubric(bot: Bot, task: Task) -> list[Task]:
    request = bot.request(task)
    assignment = bot.assignment(request)
    rubric = version_of(assignment, request.fields["version"])
    state = "open" if assignment.state == "unannounced" else assignment.state
    bot.db.change(assignment, rubric=rubric.model_dump(), proposed=[], state=state)
    return _report_saved(bot, request, assignment, _announce(bot, assignment))


def close(bot: Bot, task: Task) -> list[Task]:
    request = bot.request(task)
    assignment = bot.assignment(request)
    bot.db.change(assignment, state=request.fields["state"])
    bot.whisper(
        request, lines(md("{} is now {}.", bold(assignment.name), assignment.state), *_announce(bot, assignment))
    )
    home.refresh(bot, request.owner)
    return []


def sample(bot: Bot, task: Task) -> list[Task]:
    request = bot.request(task)
    assignment = bot.assignment(request)
    root = bot.poster.post(
        f"{request.id}:root", Place(request.owner), notice(md("A sample for {}", bold(assignment.name)))
    )
    bot.db.change(request, channel=root.channel, thread_ts=root.ts)
    essay = intake.read_request(bot, request, [fetch(bot.api, file) for file in request.files])
    require_essay(essay.document, terms_of(assignment).question)
    document_id = save_document(bot.db, request.owner, essay.document)
    submission = submission_for(assignment, document_id, version_of(assignment, request.fields["version"]))
    bot.db.add(intake.new_run(request, essay, submission, []))
    return intake.acknowledge(bot, bot.db.get(Run, request.id))


def start_work(bot: Bot, task: Task) -> list[Task]:
    """The Submit button leads to the student's own thread, which is made the first time."""
    request = bot.request(task)
    assignment, student = bot.assignment(request), request.owner
    work = Work(id=digest(assignment.id, student), owner=student, assignment_id=assignment.id)
    if threads := bot.db.all(select(Thread).filter_by(work_id=work.id).order_by(Thread.created)):
        url = bot.link(threads[-1].channel, threads[-1].ts)
    else:
        root = bot.poster.post(task.key, Place(student), views.invitation(assignment))
        bind_thread(bot.db, root.channel, root.ts, work)
        url = bot.link(root.channel, root.ts)
    bot.whisper(
        request,
        md("Hand in {} in your private thread with me.", bold(assignment.name)),
        link_button("Open my thread", url),
    )
    return []


def remark(bot: Bot, task: Task) -> list[Task]:
    request = bot.request(task)
    assignment = bot.assignment(request)
    book, version, tasks = Gradebook.of(bot.db, assignment), rubric_of(assignment).version, []
    names = {criterion.name for criterion in rubric_of(assignment).criteria}
    for draft in (standing.draft for standing in book.out_of_date if standing.draft.id not in book.under_question):
        run, submission = bot.db.get(Run, draft.run_id), submission_for(assignment, draft.document_id)
        if not names <= draft.teacher_marks.keys():  # there will be marks that no teacher has seen
            bot.db.change(draft, approved_by="")
        lead = "The rubric has changed, so I have marked this again."
        tasks.append(again(bot, run, f"{run.id}m{version[:6]}", submission=submission.model_dump(), lead=lead))
    waiting = len(book.out_of_date) - len(tasks)
    later = f" Decide the {count(waiting, 'open case')} first, and then mark again for those." if waiting else ""
    bot.whisper(request, f"Marking {count(len(tasks), 'essay')} again. Your own marks stand.{later}")
    return tasks


def import_marks(bot: Bot, task: Task) -> list[Task]:
    request = bot.request(task)
    essays = {name_of(file).casefold(): file for file in request.fields["essays"]}

    def open_file(name: str) -> bytes:
        if (file := essays.get(PurePath(name).name.casefold())) is None:
            raise Refused(f"The sheet names {name}, which was not attached.")
        return fetch(bot.api, file)[1]

    assignment = bot.assignment(request)
    score = partial(workflows.score_examples, bot.services, assignment)
    sheet = fetch(bot.api, request.files[0])
    bot.say(request, marks_import.import_marks(bot.db, assignment, *sheet, open_file, score=score))
    return []


def grades(bot: Bot, task: Task) -> list[Task]:
    request = bot.request(task)
    assignment = bot.assignment(request)
    bot.people.update_roster(assignment, names=True)
    rows, name = Gradebook.of(bot.db, assignment).rows(bot.db), assignment.name.replace("/", "-")
    files = {f"{name}.csv": partial(csv_bytes, rows), f"{name}.xlsx": partial(xlsx_bytes, rows, assignment.name)}
    bot.poster.upload(
        task.key, Place(request.owner), files, comment="Grades. A total is empty unless every criterion has a mark."
    )
    return []


def proposed(assignment: Assignment) -> list[Rubric]:
    return [Rubric.model_validate(rubric) for rubric in assignment.proposed]


def version_of(assignment: Assignment, version: str) -> Rubric:
    if rubric := next((r for r in (*proposed(assignment), rubric_of(assignment)) if r.version == version), None):
        return rubric
    raise Refused(OUT_OF_DATE)


def _terms(bot: Bot, request: Request, old: Terms, readings: Sequence[str]) -> Terms:
    form = request.fields
    zone = old.time_zone if old.due else bot.people.time_zone(request.owner)
    due = form["date"] and datetime.fromisoformat(f"{form['date']}T{form['time'] or LAST_MINUTE}").replace(
        tzinfo=ZoneInfo(zone)
    )
    given = {name: form[name] for name in Terms.model_fields if form.get(name) is not None}
    readings = list(dict.fromkeys([*old.readings, *readings]))
    return Terms.model_validate(
        given | {"readings": readings, "time_zone": zone, "due": due.timestamp() if due else None}
    )


def _add_readings(bot: Bot, request: Request) -> tuple[list[str], list[object]]:
    added, notes = [], []
    for file in request.fields["readings"] or []:
        try:
            added.append(bot.services.library.add_file(*fetch(bot.api, file, PAPER), owner=request.owner).id)
        except Refused as refusal:
            notes.append(md("The reading {} was left out. {}", bold(name_of(file)), refusal))
    return added, list(notes)


def _rubrics(bot: Bot, request: Request) -> list[Rubric]:
    form, asker = request.fields, bot.services.asker(request.owner)
    if form["rubric_file"]:
        return read_rubrics(*fetch(bot.api, form["rubric_file"][0], RUBRIC), asker)
    if form["rubric_text"]:
        return read_rubrics("rubric.txt", form["rubric_text"].encode(), asker)
    return [] if form["built_in"] in (KEEP, None) else [BUILT_IN[form["built_in"]]]


def _propose(
    bot: Bot, request: Request, assignment: Assignment, rubrics: Sequence[Rubric], notes: Sequence[object] = ()
) -> list[Task]:
    bot.db.change(assignment, proposed=[rubric.model_dump() for rubric in rubrics])
    shown = (
        views.preview(assignment, rubrics[0], notes) if len(rubrics) == 1 else views.pick(assignment, rubrics, notes)
    )
    bot.poster.post(f"{request.id}:preview", Place(request.owner), shown)
    return []


def _announce(bot: Bot, assignment: Assignment) -> list[object]:
    """Post or correct the announcement in each class channel, and say where that could not be done."""
    notes: list[object] = []
    for where in terms_of(assignment).channels:
        key, announcement = f"{assignment.id}:announcement:{where}", views.announcement(assignment)
        try:
            if posted := bot.poster.find(key):
                bot.poster.edit(posted, announcement)
            else:
                bot.poster.post(key, Place(f"assignment:{assignment.id}", where), announcement)
        except SlackRefused as error:
            advice = "Type /invite @Rubricate there, then edit and save the assignment."
            notes.append(
                md(
                    "I could not post in {}. {}",
                    channel(where),
                    advice if error.code in NOT_A_MEMBER else escape(error),
                )
            )
    return notes


def _report_saved(bot: Bot, request: Request, assignment: Assignment, notes: Sequence[object]) -> list[Task]:
    stale = len(Gradebook.of(bot.db, assignment).out_of_date)
    bot.poster.post(f"{request.id}:saved", Place(request.owner), views.saved(assignment, stale, notes))
    bot.people.update_roster(assignment)
    return []
