"""`/assignment`, `/grades`, and an assignment's buttons."""

from collections.abc import Callable

from bot.classroom.terms import Terms, rubric_of, terms_of
from bot.listeners.router import Act, FieldError, Router
from bot.tasks import Job, new_id
from bot.turns.assignments import version_of
from bot.views import assignment_forms as forms
from bot.views.assignments import listing
from bot.views.blocks import Message, notice
from bot.views.ids import Action, Form
from graphs.essay.rubric import as_text
from storage.errors import Refused
from storage.records.classwork import Assignment, assignment_named, assignments, find_assignment

HELP = "/assignment sets one. There are also /assignment list, /assignment edit TITLE and /assignment close TITLE."


def register(router: Router) -> None:
    router.command("/assignment", assignment)
    router.command("/grades", grades)
    router.form(Form.ASSIGNMENT, save)
    router.click(Action.EDIT_ASSIGNMENT, lambda act: _edit(act, act.taught(act.values[0])))
    router.click(Action.CLOSE_ASSIGNMENT, _job(Job.CLOSE_ASSIGNMENT, "state"))
    router.click(Action.PICK_RUBRIC, _job(Job.PICK_RUBRIC, "version"))
    router.click(Action.CONFIRM_RUBRIC, _job(Job.CONFIRM_RUBRIC, "version"))
    router.click(Action.REMARK, _job(Job.REMARK))
    router.click(Action.RELEASE, _job(Job.RELEASE))
    router.click(Action.EXPORT, lambda act: _export(act, act.taught(act.values[0])))
    router.click(Action.CORRECT_RUBRIC, open_correction)
    router.form(Form.CORRECT_RUBRIC, correct)
    router.click(Action.TRY_SAMPLE, open_sample)
    router.form(Form.SAMPLE, sample)
    router.click(Action.IMPORT_MARKS, open_import)
    router.form(Form.IMPORT_MARKS, import_marks)
    router.click(Action.SUBMIT, submit)


def assignment(act: Act) -> Message | None:
    verb, _, name = act.text.partition(" ")
    match verb.lower():
        case "":
            act.bot.people.require_teacher(act.user)
            channels = [] if act.channel.startswith("D") else [act.channel]
            act.open(forms.assignment_form("", Terms(channels=channels)), new_id(act.user, act.trigger_id))
        case "edit" if name:
            _edit(act, _named(act, name))
        case "close" if name:
            act.enqueue(Job.CLOSE_ASSIGNMENT, assignment=_named(act, name).id, state="closed")
        case "list" | "edit" | "close":
            return listing(_taught(act))
        case _:
            return notice(HELP)
    return None


def grades(act: Act) -> Message:
    taught = _taught(act)
    if act.text or len(taught) == 1:
        return _export(act, _named(act, act.text) if act.text else taught[0])
    return listing(taught)


def save(act: Act) -> None:
    given, db = act.inputs, act.bot.db
    act.bot.people.require_teacher(act.user, db.find(Assignment, act.values[0]))
    if not given["title"]:
        raise FieldError("title", "Give it a title.")
    if (namesake := find_assignment(db, given["title"])) and namesake.id != act.values[0]:
        raise FieldError("title", "Another assignment has this title. /assignment list shows them.")
    if (given["min_words"] or 0) > (given["max_words"] or float("inf")):
        raise FieldError("max_words", "This is fewer than the fewest words.")
    if given["rubric_file"] and given["rubric_text"]:
        raise FieldError("rubric_text", "Give the rubric as a file or as text, not both.")
    act.enqueue(Job.SAVE_ASSIGNMENT, by_dm=True, assignment=act.values[0], **given)


def open_correction(act: Act) -> None:
    act.open(forms.correction_form(as_text(version_of(act.taught(act.values[0]), act.values[1]))))


def correct(act: Act) -> None:
    parts = (act.inputs[f"part {number}"] or "" for number in range(1, len(act.inputs) + 1))
    act.enqueue(Job.CORRECT_RUBRIC, text="\n".join(parts), by_dm=True, assignment=act.taught(act.values[0]).id)


def open_sample(act: Act) -> None:
    version_of(act.taught(act.values[0]), act.values[1])
    act.open(forms.sample_form())


def sample(act: Act) -> None:
    act.enqueue(
        Job.SAMPLE,
        files=act.inputs["essay"],
        by_dm=True,
        assignment=act.taught(act.values[0]).id,
        version=act.values[1],
    )


def open_import(act: Act) -> None:
    act.open(forms.import_form([criterion.name for criterion in rubric_of(act.taught(act.values[0])).criteria]))


def import_marks(act: Act) -> None:
    assignment_id = act.taught(act.values[0]).id
    act.enqueue(
        Job.IMPORT_MARKS,
        files=act.inputs["sheet"],
        by_dm=True,
        assignment=assignment_id,
        essays=act.inputs["essays"] or [],
    )


def submit(act: Act) -> None:
    if act.bot.db.get(Assignment, act.values[0]).state != "open":
        raise Refused("This assignment is closed.")
    act.enqueue(Job.START_WORK, assignment=act.values[0])


def _job(job: Job, *names: str) -> Callable[[Act], None]:
    """A teacher's button whose value is an assignment's id and then the named parts."""

    def handler(act: Act) -> None:
        act.enqueue(job, assignment=act.taught(act.values[0]).id, **dict(zip(names, act.values[1:], strict=True)))  # type: ignore[arg-type]

    return handler


def _edit(act: Act, chosen: Assignment) -> None:
    act.open(forms.assignment_form(chosen.name, terms_of(chosen)), chosen.id)


def _export(act: Act, chosen: Assignment) -> Message:
    act.enqueue(Job.GRADES, by_dm=True, assignment=chosen.id)
    return notice(f"I will send you the grades for “{chosen.name}” by direct message.")


def _taught(act: Act) -> list[Assignment]:
    taught = [a for a in assignments(act.bot.db) if act.bot.people.teaches(act.user, a)]
    if not taught:
        act.bot.people.require_teacher(act.user)
    return taught


def _named(act: Act, name: str) -> Assignment:
    _taught(act)  # so that a student is refused before being told which titles exist
    return act.taught(assignment_named(act.bot.db, name.strip('"“”')).id)
