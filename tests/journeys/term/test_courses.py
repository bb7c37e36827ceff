"""Several courses in one workspace."""

import copy
from types import SimpleNamespace

import pytest
from sqlalchemy import select

from bot.classroom.assignment_settings import rubric_of
from bot.features.assignments.ids import AssignmentAction
from bot.features.guidance import views as guidance_views
from bot.features.home.ids import HomeAction
from bot.features.intake.ids import IntakeAction
from bot.features.lms.ids import LmsAction
from bot.features.marking.ids import MarkingAction
from bot.features.outages.ids import OutageAction
from bot.features.papers.ids import PaperAction
from bot.features.reviews.ids import ReviewAction
from bot.sandbox.slack_objects import View as RawView
from bot.sandbox.slack_objects import controls
from bot.slack.blocks import actions, button
from bot.slack.ids import Action, SharedAction
from storage.records.database import schema
from storage.records.guidance import GuidanceProposal
from tests.stored.names import members_of
from tests.support.essay_replies import ESSAY, GOOD_ESSAY
from tests.support.insights_replies import script_insights
from tests.support.people import View
from tests.support.school import HOLD, draft

SECRET = "Quokka"  # in everything that belongs to Biology
READING = (f"{SECRET} notes.md", f"{SECRET} sleep matters to the young.\n\n{GOOD_ESSAY}".encode())
# A link does nothing, and the others act on the presser's own message, paper or courses.
OF_NO_COURSE = {
    SharedAction.LINK,
    IntakeAction.CHOOSE,
    SharedAction.CHOOSE_COURSE,
    SharedAction.RERUN,
    SharedAction.RETRY_JOB,
}
OF_NO_COURSE |= {
    PaperAction.MATRIX_AGAIN,
    PaperAction.PAPER_EXPLORER,
    PaperAction.PAPER_FILES,
    PaperAction.PAPER_TO_LIBRARY,
    IntakeAction.COMMAND,
    *OutageAction,
    ReviewAction.SEND_AGAIN,
    ReviewAction.PREFER_DRAFT,
    HomeAction.FEEDBACK_LANGUAGE,
    MarkingAction.SAVE_COPIES,
}


def set_up(school, teacher, name, students, **form):
    sandbox, slug = school.sandbox, name.split()[-1].lower()
    channel = sandbox.add_channel(slug, [teacher.id, *(student.id for student in students)])
    cases = sandbox.add_channel(f"{slug}-staff", [teacher.id], private=True)
    teacher.command("/course", channel=channel)
    assert teacher.submit({"Name": name, "Channel for cases": cases, **form}) == {}
    teacher.wait_for(f"{name} is saved")
    return SimpleNamespace(channel=channel, cases=cases)


@pytest.fixture
def courses(school):
    """Biology has Teacher One and Student One, History has Teacher Two and Student Two, and one student takes both."""
    both = school.add_student("Student Three")
    biology = set_up(school, school.teacher, f"{SECRET} Biology", [school.student, both])
    return biology, set_up(school, school.other_teacher, "History", [school.classmate, both]), both


def records(db):
    with db.read() as session:
        kept = (table for name, table in schema().tables.items() if name not in ("requests", "posts"))
        return {table.name: session.execute(select(table)).all() for table in kept}


def everything_of_biologys(school, biology):
    """Copies of each screen that its teacher and student see, from setting work to a request to be forgotten."""
    teacher, student, screens = school.teacher, school.student, []

    def keep(*shown):
        screens.extend(copy.deepcopy(each.blocks) for each in shown)

    keep(preview := school.propose(f"{SECRET} essay", channel=biology.channel, Readings=[READING], Drafts="3", **HOLD))
    teacher.click(preview, "Confirm and announce")
    keep(announcement := teacher.wait_for(f"{SECRET} essay", biology.channel))
    school.announcement = announcement
    thread = school.hand_in(student, f"{ESSAY} {SECRET} agrees.")
    school.ask(student, thread.wait_for("Review of draft 1"), f"Is {SECRET} a source?")
    school.mark(student, Comment=f"{SECRET} is not.")
    for number in (2, 3):
        school.hand_in(student, draft(number))
    keep(school.open(student))
    keep(school.open(student, "Export or delete their data"))
    school.title = f"{SECRET} essay"
    school.reword()
    school.announce(f"{SECRET} report", channel=biology.channel, **HOLD)
    school.hand_in(student)
    keep(teacher.open_home())
    teacher.click(teacher.open_home(), "Open desk")
    keep(teacher.open_home())
    script_insights(school.model, **{f"{SECRET} is never doubted": "Face the other side"})
    school.press("What to reteach")
    student.dm(f"My uncle {SECRET} hits me every night, and I am scared to go home.")
    student.command("/essay", "forget")
    student.submit()
    keep(teacher.open_home())
    for command in ("/assignment", "/course", "/library"):
        teacher.command(command, "list")
        keep(teacher.last_private_message())
    keep(*student.messages(), *teacher.messages(), *teacher.messages(biology.cases))
    work = school.work(student)
    proposal = GuidanceProposal(id="p", owner="", assignment_id=work.assignment.id, lines=[SECRET], draft_ids=[])
    school.db.add(proposal)
    of_a_larger_class = (
        guidance_views.learn_button(work.assignment),
        guidance_views.proposal_button(proposal),
        guidance_views.rewrite_button(work.assignment, 1),
        button("Pick", AssignmentAction.PICK_RUBRIC, work.assignment.id, rubric_of(work.assignment).version),
        button("Question", AssignmentAction.WHOLE_QUESTION, work.assignment.id),
        button("Blind", MarkingAction.MARK_BLIND, work.assignment.id),
        button("Release", MarkingAction.RELEASE_FEEDBACK, work.assignment.id, 0, ""),
        button("Send", MarkingAction.SEND_COPIES, work.assignment.id),
        button("Import", LmsAction.LMS_IMPORT, work.assignment.id, work.counting.draft.id),
        button("Answer", LmsAction.LMS_ANSWER, work.assignment.id, work.counting.draft.id),
        button("Days", MarkingAction.DAYS_LATE, work.assignment.id, student.id, work.counting.draft.id),
        button("Column", LmsAction.LMS_COLUMN, work.assignment.id, work.counting.draft.id, "501"),
        button("Shared", HomeAction.OVERLAPS, work.assignment.id, ""),
        button("Compare", HomeAction.OVERLAP, work.counting.draft.id),
    )
    return [*screens, [actions(*of_a_larger_class)]]


def test_one_courses_teacher_gets_nothing_of_anothers_by_any_button_or_command(school, sandbox, courses):
    (biology, history, _), outsider = courses, school.other_teacher
    school.announce("Sources", outsider, history.channel)
    screens = everything_of_biologys(school, biology)
    buttons = {(e["action_id"], e.get("value")): e for blocks in screens for _, e in controls(blocks)}
    outsider.open_home()
    before, seen = records(school.db), [outsider.everything_seen()]

    menus = [e for blocks in screens for _, e in controls(blocks) if e["action_id"] == HomeAction.MORE]
    options = {option["value"]: menu | {"options": [option]} for menu in menus for option in menu["options"]}

    for theirs in (*(theirs for theirs in buttons.values() if theirs["type"] == "button"), *options.values()):
        blocks = [{"type": "actions", "block_id": "stray", "elements": [theirs]}]
        stray = View(school, RawView(outsider.id, {"type": "home", "blocks": blocks}))
        outsider.click(stray, stray.buttons[0])
        assert not outsider.has_form or "submit" not in outsider.form.raw.body, theirs
        seen.append(outsider.form.text if outsider.has_form else "")
    assert records(school.db) == before
    pressed = {name.partition(".")[0] for name, _ in buttons} | {value.partition("|")[0] for value in options}
    assert set(members_of(Action)) - OF_NO_COURSE - pressed == set()

    for command, text in (
        *(("/assignment", f"{verb} essay") for verb in ("list", "edit", "close", "copy")),
        *(("/grades", what) for what in ("", "essay", "Biology", "course", "all")),
        *(("/library", what) for what in ("list", "search sleep and trees", "remove notes")),
        *(("/course", "list"), ("/brief", "Does sleep matter to the young?"), ("/paper", "find sleep")),
    ):
        seen += [outsider.command(command, text), outsider.open_home().text, outsider.everything_seen()]
    files = [file.data for message in outsider.messages() for file in message.files if file.name.endswith(".csv")]
    assert files and not any(school.student.name.encode() in data for data in files)
    assert not any(SECRET in text or school.student.name in text for text in seen)
    was, now = ({row.name: row._asdict() for row in each["assignments"]} for each in (before, records(school.db)))
    assert now["Sources"].pop("marks_exported") > was["Sources"].pop("marks_exported")  # their own
    assert now == was
    assert "There is no assignment" in outsider.command("/grades", f"{SECRET} essay")

    outsider.command("/course", channel=history.channel)
    assert "Another course" in outsider.submit({"Name": "Mine", "Class channels": [biology.channel]})["channels"]


def test_a_student_in_two_courses_is_asked_which_only_when_it_cannot_be_told(school, courses):
    biology, history, both = courses

    assert "Which course" not in school.student.dm(files=[("mine.txt", ESSAY.encode())]).wait_for("Your review").text
    told = both.say(history.channel, files=[("mine.txt", draft(2).encode())], mention=True)
    school.ask(both, told.wait_for("Your review"), "Is this on the syllabus?")
    school.other_teacher.wait_for("on the syllabus", history.cases)

    thread = both.dm(files=[("mine.txt", draft(3).encode())])
    both.click(both.wait_for("Which course is this for?"), f"{SECRET} Biology")
    school.ask(both, thread.wait_for("Your review"), "Is this about sleep?")
    school.teacher.wait_for("about sleep", biology.cases)
    assert "on the syllabus" not in school.teacher.everything_seen()
    assert "about sleep" not in school.other_teacher.everything_seen()


def test_a_desk_shows_and_releases_one_section_and_an_assistant_marks_but_sets_no_work(school, sandbox):
    teacher, assistant = school.teacher, school.add_student("Assistant")
    groups = {"monday": school.student, "friday": school.classmate}
    sections = [sandbox.add_channel(name, [student.id]) for name, student in groups.items()]
    teacher.command("/course", channel="CCLASS")
    assert teacher.submit({"Name": "English", "Sections": sections, "Assistants": [assistant.id]}) == {}
    school.announce(**HOLD)
    for student in groups.values():
        school.hand_in(student)

    assistant.choose(assistant.open_home(), "friday")
    assert "1 of 1 handed in" in assistant.open_home().text
    assistant.click(assistant.open_home(), "Release held marks")

    assert [row["Status"] for row in school.export().values()] == ["Provisional", "Approved by Assistant"]
    assert [row["Section"] for row in school.export("course").values()] == ["monday", "friday"]
    assert "Only a teacher" in assistant.command("/assignment")


def test_an_assignment_is_copied_to_the_next_term_and_the_last_is_archived(school):
    teacher = school.teacher
    autumn = set_up(school, teacher, "English, autumn", [school.student])
    last = school.announce(channel=autumn.channel, Readings=[READING])
    school.hand_in(school.student)
    spring = set_up(school, teacher, "English, spring", [school.classmate])

    teacher.command("/assignment", "copy Later start")
    assert teacher.submit({"Course": "English, spring"}) == {}
    teacher.click(teacher.wait_for("This is the rubric as I read it"), "Confirm and announce")
    teacher.command("/course", "list")
    teacher.click(teacher.last_private_message(), "Archive", nth=1)

    assert last.buttons == []
    assert "Submit" in school.classmate.wait_for("Later start", spring.channel).buttons
    assert [row["Status"] for row in school.export().values()] == ["Not handed in"]
    assert SECRET in school.classmate.command("/library", "list")
    assert school.export("English, autumn")["Student One"]["Later start (out of 16)"] == "13"


def test_a_removed_assistant_is_not_told_that_their_marks_were_changed(school):
    asha = school.add_student("Asha Rao")
    biology = set_up(school, school.teacher, "Biology", [school.student], Assistants=[asha.id])
    school.announce(channel=biology.channel)
    school.hand_in(school.student)
    school.open(school.student, "Approve", teacher=asha)
    school.teacher.command("/course", "list")
    school.teacher.click(school.teacher.last_private_message(), "Edit")
    school.teacher.submit({"Assistants": []})
    school.mark(school.student, Thesis=1)

    assert "has changed your marks" not in asha.everything_seen()


@pytest.mark.parametrize("held", ["reading", "assignment"])
def test_the_first_course_takes_nothing_of_another_teachers(unaided, held):
    other = unaided.other_teacher
    if held == "reading":
        other.command("/library")
        other.submit({"Files": [("mark scheme.md", b"The ablative earns two marks.")]})
    else:
        unaided.propose(teacher=other)

    set_up(unaided, unaided.teacher, "Music", [unaided.student])

    assert "0 readings" in unaided.student.command("/library", "list")
    assert other.id not in unaided.bot.people.courses.staff(unaided.bot.people.courses.named("Music").id)


def test_a_first_course_leaves_another_teachers_class_alone_and_says_what_stays(unaided):
    teacher, other, helper = unaided.teacher, unaided.other_teacher, unaided.add_student("Asha Rao")
    unaided.announce("Ablative", other, unaided.sandbox.add_channel("latin", [other.id, unaided.classmate.id]))
    music = unaided.sandbox.add_channel("music", [teacher.id, unaided.student.id])
    unaided.announce("Fugue", teacher, music)

    teacher.command("/course", channel=music)
    assert teacher.submit({"Name": "Music", "Assistants": [helper.id], "contacts": [helper.id]}) == {}
    said = "My uncle kicks me when he is angry and I am afraid to go home."
    unaided.student.dm(files=[("fugue.txt", f"{ESSAY}\n\n{said}".encode())])

    assert helper.wait_for(said) and said not in other.everything_seen()
    assert "stay in First course" in teacher.wait_for("Music is saved").text
    assert "There is no assignment" in helper.command("/grades", "Ablative")


def test_those_who_teach_together_keep_their_readings(unaided):
    teacher, other = unaided.teacher, unaided.other_teacher
    other.command("/library")
    other.submit({"Files": [("fugues.md", b"A fugue states its subject in each voice in turn.")]})

    teacher.command("/course", channel="CCLASS")
    assert teacher.submit({"Name": "Music", "Teachers": [teacher.id, other.id]}) == {}

    assert "fugues" in unaided.student.command("/library", "list")
