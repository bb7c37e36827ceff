"""`rubricate student`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.console import AsJson, InCourse, Yes, confirm, open_services, print_json, warn
from bot.local_files import write_files
from storage import clock

app = typer.Typer(help="All that is stored about one student.", no_args_is_help=True)

Who = Annotated[
    str, typer.Argument(metavar="ID", help="Their id in Slack or an LMS, their email, or their whole name.")
]
_STILL_KEPT = "A concern about them stays until someone has followed it up."


@app.command("list")
def list_students(as_json: AsJson = False, course: InCourse = None) -> None:
    """List the students, with their ids."""
    from bot.actions.find_student import students_in
    from storage.documents import printable

    with open_services() as services:
        for each in students_in(services.db, services.courses.named(course).id if course else ""):
            if as_json:
                print_json({"id": each.id, "name": each.name, "email": each.email, "lms_ids": sorted(each.lms_ids)})
            else:
                print(printable("  ".join(filter(None, (each.id, each.name, each.email, *sorted(each.lms_ids))))))


@app.command()
def export(
    who: Who,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write it here, with the files that they sent.")
    ] = None,
    as_json: AsJson = False,
    course: InCourse = None,
) -> None:
    """Print all that is stored about a student, as JSON."""
    from bot.actions.export_student import data_for_staff
    from bot.actions.find_student import student_known_by
    from storage.records.deletions import Part, Scope

    with open_services() as services:
        course_id = services.courses.named(course).id if course else ""
        student = student_known_by(services.db, who, course_id)
        data = data_for_staff(services.db, student, Scope(clock.now(), Part.COURSE if course else Part.ALL, course_id))
    if out:
        write_files(out, data.files)
        warn(f"Wrote {out / 'data.json'}, and the files that they sent.")
    if as_json:
        print_json(data.contents)
    elif not out:
        print(data.text)


@app.command()
def delete(who: Who, yes: Yes = False, as_json: AsJson = False, course: InCourse = None) -> None:
    """Delete all that is stored about a student, marks included."""
    from bot.actions.find_student import student_known_by
    from bot.actions.forget_student import delete_data, kept_of, scope_for_staff
    from bot.classroom.groups import sharing_marks_of
    from storage.documents import printable
    from storage.records import new_id
    from storage.records.deletions import Part
    from storage.records.messages import known_as

    with open_services() as services:
        db, course_id = services.db, services.courses.named(course).id if course else ""
        student = student_known_by(db, who, course_id)
        scope = scope_for_staff(db, student, course_id, clock.now())
        whose = printable(f"{[*known_as(db, student), student][0]}{'' if scope.part == Part.ALL else f' in {course}'}")
        if group := [[*known_as(db, member), member][0] for member in sharing_marks_of(db, student, course_id)]:
            warn(printable(f"This is a group's work, so deleting it also takes that mark from {'; '.join(group)}."))
        confirm(f"Delete all that is stored about {whose}, marks included?", yes)
        delete_data(services, {student: scope}, new_id(student))
        concern = kept_of(db, student, scope.before).concern
    said = f"Deleted what was stored about {whose}. {_STILL_KEPT * concern}".strip()
    print_json({"id": student, "concern_kept": concern, "message": said}) if as_json else print(said)
