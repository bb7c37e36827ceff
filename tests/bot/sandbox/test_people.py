from datetime import UTC, date, datetime

import pytest

from tests.support.people import Workspace


def test_a_file_goes_to_the_app_and_comes_back(workspace):
    thread = workspace.student.dm(files=[("my essay?.pdf", b"%PDF\x00\xff")])
    file = thread.wait_for_file(".pdf")
    assert (file.name, file.data) == ("copy-my essay?.pdf", b"%PDF\x00\xff")


def test_buttons_and_selects_work_and_a_message_is_live(workspace):
    student = workspace.student
    card = student.dm("fish & <chips>").wait_for("Heard: fish & <chips>")
    assert card.buttons == ["Finish", "Whisper", "Open"]
    student.click(card, "Whisper")
    assert student.last_private_notice() == "Psst: whisper"
    student.choose(card, "Blue")
    assert student.last_private_notice() == "Psst: blue"
    student.click(card, "Finish")
    assert (card.text, card.buttons) == ("Finished", [])


def test_a_person_sees_only_their_own_notices_dms_and_channels(workspace):
    assert workspace.student.command("/echo", "secret", channel="CLOUNGE") == "You said secret"
    workspace.student.dm("private").wait_for("Heard")
    workspace.teacher.say("CTEACHERS", "staff").wait_for("Heard")
    workspace.teacher.say("CCLASS", "public").wait_for("Heard")
    seen = workspace.classmate.everything_seen()
    assert [word for word in ("secret", "private", "staff", "public") if word in seen] == ["public"]
    assert workspace.student.last_private_notice() == "You said secret"


def test_a_form_sends_each_kind_of_input_as_slack_does(workspace, heard):
    teacher = workspace.teacher
    home = teacher.open_home()
    assert home.text == "Welcome, @Teacher One"
    teacher.click(home, "Open")
    assert teacher.form.title == "Every input"
    entries = {"Title": "Cars", "mark": 2.5, "Essay": [("a.txt", b"abc")], "Colour": "Blue", "Extras": ["Logic"]}
    entries |= {"Day": date(2030, 1, 2), "Due": datetime(2030, 1, 1, tzinfo=UTC), "Group": ["USTUDENT1"]}
    assert teacher.submit(entries) == {}
    values = {id: block[id] for id, block in heard[-1]["view"]["state"]["values"].items()}
    assert values["notes"]["value"] == "As before"
    assert values["mark"] == {"type": "number_input", "value": "2.5"}
    assert values["essay"]["files"][0]["size"] == 3
    assert values["colour"]["selected_option"]["value"] == "blue"
    assert values["size"]["selected_option"]["value"] == "small"
    assert [option["value"] for option in values["extras"]["selected_options"]] == ["logic"]
    assert (values["day"]["selected_date"], values["due"]["selected_date_time"]) == ("2030-01-02", 1893456000)
    assert (values["who"]["selected_user"], values["group"]["selected_users"]) == (None, ["USTUDENT1"])
    assert values["places"]["selected_conversations"] == []
    assert not teacher.has_form


def test_a_form_shows_errors_and_further_steps(workspace):
    student = workspace.student
    student.command("/form")
    assert student.submit({"Mark": 6}).keys() == {"title", "mark"}
    assert student.submit({"Title": "bad"}) == {"title": "Choose a better title."}
    student.submit({"Title": "push"})
    assert student.form.text == "Nearly there"
    student.cancel()
    student.submit({"Title": "update"})
    assert student.form.title == "Next"
    student.cancel()
    assert not student.has_form


def test_a_wait_that_runs_out_shows_the_thread(workspace):
    thread = workspace.student.dm("hello")
    thread.wait_for("Heard")
    with pytest.raises(AssertionError, match=r"(?s)'Goodbye'.*Heard: hello.*\[Finish\]"):
        thread.wait_for("Goodbye", timeout=0.05)


def test_a_reader_sees_styles_applied_and_guarded_marks_as_typed(sandbox, client):
    client.chat_postMessage(channel="USTUDENT1", text="*_both_* snake_case_name \u00ad*kept* 2 * 3 * 4 \x1b[2J")
    assert Workspace(sandbox).student.wait_for("both").text == "both snake_case_name *kept* 2 * 3 * 4 [2J"
