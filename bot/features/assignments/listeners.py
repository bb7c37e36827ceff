"""`/assignment`, `/grades`, and an assignment's buttons."""

from collections.abc import Callable, Sequence

from bot.actions.field_error import FieldError
from bot.actions.hand_in import NOT_FOR_STAFF
from bot.actions.save_assignment import check_title, rubric_version
from bot.classroom.assignment_settings import FOR_A_NEW_ASSIGNMENT, rubric_of, settings_of
from bot.classroom.assignments import require_a_rubric
from bot.classroom.courses import section_chosen
from bot.classroom.work import StudentWork
from bot.features.assignments import forms
from bot.features.assignments.ids import AssignmentAction, AssignmentForm, AssignmentJob
from bot.features.assignments.payloads import AssignmentFields, Copying, Tying
from bot.features.assignments.ties_form import as_tied, ties_form
from bot.features.assignments.views import listing, whole_question
from bot.features.guidance.listeners import guidance_in_form
from bot.features.marking.ids import MarkingJob
from bot.jobs.names import JobName
from bot.payloads import OnAssignment, OnCourse
from bot.slack.blocks import Block, Message, notice
from bot.slack.form_values import elements_of, initial_of
from bot.slack.ids import SharedAction
from bot.slack.people import ONLY_A_TEACHER
from bot.slack.router import Act, Router
from graphs.rubrics import as_text
from storage import clock
from storage.errors import Refused
from storage.records import new_id
from storage.records.classwork import Assignment, AssignmentState, assignment_named, plain_title, titled

HELP = "/assignment sets one. There are also /assignment list, and /assignment edit, copy or close with a TITLE."
_WHOLE_COURSE = ("course", "all")


def register(router: Router) -> None:
    router.command("/assignment", assignment)
    router.command("/grades", grades)
    router.form(AssignmentForm.ASSIGNMENT, save)
    router.click(AssignmentAction.EDIT_ASSIGNMENT, lambda act: _edit(act, act.taught(act.values[0])))
    router.click(AssignmentAction.CLOSE_ASSIGNMENT, _job(AssignmentJob.CLOSE_ASSIGNMENT, "state"))
    router.click(AssignmentAction.PICK_RUBRIC, _job(AssignmentJob.PICK_RUBRIC, "version"))
    router.click(AssignmentAction.CONFIRM_RUBRIC, _job(AssignmentJob.CONFIRM_RUBRIC, "version"))
    router.click(AssignmentAction.REMARK, _mark_again)
    router.click(SharedAction.RELEASE_MARKS, _release)
    router.click(AssignmentAction.COPY_ASSIGNMENT, lambda act: _open_copy(act, act.taught(act.values[0])))
    router.form(AssignmentForm.COPY_ASSIGNMENT, _copy)
    router.click(AssignmentAction.EXPORT, lambda act: _export(act, act.taught(act.values[0])))
    router.click(AssignmentAction.EXPORT_COURSE, lambda act: _export_course(act, act.values[0]))
    router.click(AssignmentAction.CORRECT_RUBRIC, open_correction)
    router.form(AssignmentForm.CORRECT_RUBRIC, correct)
    router.click(
        AssignmentAction.TIES, lambda act: act.open(ties_form(rubric_version(act.led(act.values[0]), act.values[1])))
    )
    router.form(AssignmentForm.TIES, _tie)
    router.click(AssignmentAction.TRY_SAMPLE, open_sample)
    router.form(AssignmentForm.SAMPLE, sample)
    router.click(AssignmentAction.IMPORT_MARKS, open_import)
    router.form(AssignmentForm.IMPORT_MARKS, import_marks)
    router.click(AssignmentAction.WHOLE_QUESTION, _open_question)
    router.click(SharedAction.SUBMIT, submit)


def assignment(act: Act) -> Message | None:
    verb, _, name = act.text.partition(" ")
    verbs = {"edit": _edit, "close": _close, "copy": _open_copy}
    if not verb:
        _open_new(act)
        return None
    if verb.lower() not in (*verbs, "list"):
        return notice(HELP)
    found = _named(act, name) if name and verb.lower() in verbs else []
    return verbs[verb.lower()](act, found[0]) if len(found) == 1 else _listing(act, found or _taught(act))


def grades(act: Act) -> Message:
    taught, courses = _taught(act), act.bot.people.courses
    if not act.text:
        return _export(act, taught[0]) if len(taught) == 1 else _listing(act, taught)
    staffed, wanted = courses.meeting_in(act.channel, courses.staffed_by(act.user)), plain_title(act.text)
    whole = [course for course in courses.staffed_by(act.user) if plain_title(course.title) == wanted]
    whole = whole or (staffed if wanted in _WHOLE_COURSE else [])
    if whole and not titled(taught, act.text):
        return _export_course(act, whole[0].id) if len(whole) == 1 else _listing(act, taught)
    found = _named(act, act.text)
    return _export(act, found[0]) if len(found) == 1 else _listing(act, found)


def save(act: Act) -> None:
    given, (assignment_id, *course_told) = dict(act.inputs), act.values
    question, reworded = forms.question_in(act.inputs), any(name.startswith("question") for name in act.touched)
    typed = [name for name, value in (act.touched | {"question": reworded and question}).items() if value]
    if edited := act.bot.db.find(Assignment, assignment_id):
        course_id, given["earlier"] = act.led(assignment_id).course_id, settings_of(edited)
        # A colleague may have edited it too, so only what this teacher touched is taken from their form.
        given |= {name: initial_of(element) for name, element in elements_of(_form_of(edited)).items()} | act.touched
        given["guidance"] = guidance_in_form(act, settings_of(edited).guidance)
        question = question if reworded else settings_of(edited).question
    else:
        course_id = _course_chosen(act, course_told)
    given |= {"title": given["title"] or "", "question": question, "typed": typed}
    if given.get("sheet") and edited and edited.state != AssignmentState.UNANNOUNCED:
        raise FieldError("sheet", "This has been announced since you opened the form. Change its question by hand.")
    if given["title"] or not given.get("sheet"):
        check_title(act.bot.db, course_id, given["title"], assignment_id)
    if not question and not given.get("sheet"):
        raise FieldError("question", "Give the question, or your assignment sheet.")
    if fault := act.bot.people.courses.fault_in(course_id, act.user, given["channels"]):
        raise FieldError("channels", fault)
    if (given["min_words"] or 0) > (given["max_words"] or float("inf")):
        raise FieldError("max_words", "This is fewer than the fewest words.")
    if given["rubric_file"] and given["rubric_text"]:
        raise FieldError("rubric_text", "Give the rubric as a file or as text, not both.")
    if given["hold"] == forms.UNTIL_CALIBRATED:
        given |= {"hold": False, "until_calibrated": True}
    if given["hold"] == forms.FEEDBACK_ONLY:
        given |= {"hold": True, "feedback_only": True}
    form = AssignmentFields.model_validate(given | {"assignment": assignment_id, "course": course_id})
    act.enqueue(AssignmentJob.SAVE_ASSIGNMENT, form, by_dm=True)


def open_correction(act: Act) -> None:
    act.open(forms.correction_form(as_text(rubric_version(act.led(act.values[0]), act.values[1]))))


def correct(act: Act) -> None:
    parts = (act.inputs[f"part {number}"] or "" for number in range(1, len(act.inputs) + 1))
    act.led(act.values[0])
    act.enqueue(AssignmentJob.CORRECT_RUBRIC, _on(act), text="\n".join(parts), by_dm=True)


def open_sample(act: Act) -> None:
    rubric_version(act.taught(act.values[0]), act.values[1])
    act.open(forms.sample_form())


def sample(act: Act) -> None:
    act.enqueue(AssignmentJob.SAMPLE, _on(act, version=act.values[1]), files=act.inputs["essay"], by_dm=True)


def open_import(act: Act) -> None:
    require_a_rubric(chosen := act.taught(act.values[0]))
    act.open(forms.import_form([criterion.name for criterion in rubric_of(chosen).criteria]))


def import_marks(act: Act) -> None:
    act.enqueue(
        AssignmentJob.IMPORT_MARKS, _on(act, essays=act.inputs["essays"] or []), files=act.inputs["sheet"], by_dm=True
    )


def submit(act: Act) -> None:
    chosen = act.bot.db.get(Assignment, act.values[0])
    if not act.bot.people.may_hand_in(act.user, chosen):
        raise Refused(NOT_FOR_STAFF)
    if StudentWork.on(act.bot.db, chosen, act.user).closed_at(clock.now()):
        raise Refused("This assignment is closed.")
    act.enqueue(AssignmentJob.START_WORK, OnAssignment(assignment=chosen.id))


def _on(act: Act, **more: object) -> OnAssignment:
    return OnAssignment.model_validate({"assignment": act.taught(act.values[0]).id, **more})


def _job(job_name: JobName, *names: str) -> Callable[[Act], None]:
    """A button that changes an assignment. Its value is the assignment's id and then the named parts."""

    def handler(act: Act) -> None:
        act.led(act.values[0])
        act.enqueue(job_name, _on(act, **dict(zip(names, act.values[1:], strict=True))))

    return handler


def _mark_again(act: Act) -> None:
    act.enqueue(AssignmentJob.REMARK, _on(act))


def _tie(act: Act) -> None:
    chosen = act.led(act.values[0])
    rubric = as_tied(rubric_version(chosen, act.values[1]), act.inputs)
    act.enqueue(AssignmentJob.TIE_RUBRIC, Tying(assignment=chosen.id, rubric=rubric), by_dm=True)


def _open_new(act: Act) -> None:
    courses = act.bot.people.led_by(act.user, act.channel)
    told = courses[:1] if len(courses) == 1 else []
    in_class = not act.channel.startswith("D") and all(act.channel != course.cases_channel for course in courses)
    channels = [act.channel] if in_class else [c for course in told for c in course.channels or course.sections]
    form = forms.assignment_form("", FOR_A_NEW_ASSIGNMENT.model_copy(update={"channels": channels}), courses)
    act.open(form, new_id(act.user, act.trigger_id), *(course.id for course in told))


def _course_chosen(act: Act, told: Sequence[str]) -> str:
    """Return the id of the course that was chosen in the form, or else known when it was opened."""
    course_id = act.inputs.get("course") or next(iter(told), None) or act.bot.people.led_by(act.user)[0].id
    return act.bot.people.course_led_by(act.user, course_id).id


def _edit(act: Act, chosen: Assignment) -> None:
    act.open(_form_of(act.led(chosen.id)), chosen.id)


def _form_of(chosen: Assignment) -> Block:
    announced = chosen.state != AssignmentState.UNANNOUNCED
    return forms.assignment_form(chosen.name, settings_of(chosen), announced=announced)


def _open_question(act: Act) -> None:
    chosen, people = act.bot.db.get(Assignment, act.values[0]), act.bot.people
    announced = chosen.state != AssignmentState.UNANNOUNCED
    if not people.teaches(act.user, chosen) and not (announced and people.in_class(act.user, chosen)):
        raise Refused("Only this assignment's class can read it.")
    act.open(whole_question(chosen))


def _close(act: Act, chosen: Assignment) -> None:
    act.led(chosen.id)
    act.enqueue(AssignmentJob.CLOSE_ASSIGNMENT, OnAssignment(assignment=chosen.id, state=AssignmentState.CLOSED))


def _open_copy(act: Act, chosen: Assignment) -> None:
    act.open(forms.copy_form(chosen.name, act.bot.people.led_by(act.user)), chosen.id)


def _copy(act: Act) -> None:
    source, course_id = act.taught(act.values[0]), _course_chosen(act, ())
    check_title(act.bot.db, course_id, act.inputs["title"] or "")
    act.enqueue(
        AssignmentJob.COPY_ASSIGNMENT,
        Copying(assignment=source.id, course=course_id, title=act.inputs["title"]),
        by_dm=True,
    )


def _release(act: Act) -> None:
    assignment_id, *drawn_for = act.values
    up_to, section = drawn_for or (None, section_chosen(act.bot.db, act.user, act.taught(assignment_id)))
    act.enqueue(MarkingJob.RELEASE, _on(act, section=section, up_to=up_to))


def _export(act: Act, chosen: Assignment) -> Message:
    act.enqueue(AssignmentJob.GRADES, OnAssignment(assignment=chosen.id), by_dm=True)
    return notice(f"I will send you the grades for “{chosen.name}” by direct message.")


def _export_course(act: Act, course_id: str) -> Message:
    courses = act.bot.people.courses
    if act.user not in courses.staff(course_id):
        raise Refused(ONLY_A_TEACHER)
    act.enqueue(AssignmentJob.COURSE_GRADES, OnCourse(course=course_id), by_dm=True)
    return notice(f"I will send you the grades for all of “{courses.get(course_id).title}” by direct message.")


def _listing(act: Act, shown: Sequence[Assignment]) -> Message:
    used = {assignment.course_id for assignment in shown}
    return listing(shown, [course for course in act.bot.people.courses.staffed_by(act.user) if course.id in used])


def _taught(act: Act) -> list[Assignment]:
    taught = act.bot.people.courses.taught_by(act.user)
    if not taught and not act.bot.people.courses.roles(act.user):
        act.bot.people.require_teacher(act.user)
    return taught


def _named(act: Act, name: str) -> list[Assignment]:
    """Return the assignments that a title could mean.

    There are several only when courses share the title, and neither the channel nor an archive tells them apart.
    """
    taught, courses = _taught(act), act.bot.people.courses
    found = titled(taught, name) or [assignment_named(act.bot.db, name, taught)]  # which says what there is
    theirs = [courses.get(assignment.course_id) for assignment in found]
    meant = courses.meeting_in(act.channel, [course for course in theirs if not course.archived] or theirs)
    return [assignment for assignment in found if assignment.course_id in {course.id for course in meant}]
