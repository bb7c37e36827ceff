"""What a school's own restrictions, and Slack's, do to a hand-in."""

import pytest

from bot.doctor import classes
from bot.features.outages import alerts
from bot.jobs import deferred_jobs
from bot.manifest import manifest
from storage.downloads import Unreachable
from storage.records.messages import DAY
from tests.support.essay_replies import script_escalation
from tests.support.paper_replies import script_paper
from tests.support.school import draft, school_in
from tests.support.studies import HISTORY, TRIAL


def refusing(code, *methods, channel=None):
    return lambda method, args: code if method in methods and channel in (None, args.get("channel")) else None


def watch(school):
    """Does once what the thread that watches over outages does every half minute."""
    school.bot.outages.store()
    for outage in school.bot.outages.read():
        if alerts.lasts(school.bot, outage) and not outage.told:
            alerts.tell(school.bot, outage)
    deferred_jobs.resume(school.bot, school)
    school.settle()


@pytest.fixture
def thread(school):
    school.student.click(school.announce(), "Submit")
    thread = school.student.wait_for("here: reply in this thread").thread
    school.threads[school.student, school.announcement] = thread
    return thread


@pytest.mark.parametrize("code", ["message_limit_exceeded", "messages_tab_disabled"])
def test_a_hand_in_waits_while_the_workspace_takes_no_posts(school, sandbox, thread, code):
    sandbox.fault = refusing(code, "chat.postMessage")
    school.hand_in(school.student)
    watch(school)

    assert code in school.teacher.open_home().text
    assert any(code in found.detail for found in classes.examine(school.bot.settings))
    assert "Review of draft 1" not in thread.text

    sandbox.fault = None
    watch(school)
    assert thread.text.count("Review of draft 1") == 1
    assert code not in school.teacher.open_home().text


@pytest.mark.parametrize("code", ["rate_limited", "team_added_to_org", "org_login_required"])
def test_some_refusals_pass(school, sandbox, code):
    sandbox.fault = refusing(code, "chat.postMessage")
    with pytest.raises(Unreachable):
        school.bot.api.call("chat.postMessage", channel="CCLASS", text="Hello")


@pytest.mark.parametrize("failing", ["download", "chat.postMessage"])
def test_a_hand_in_that_was_given_up_is_on_the_teachers_home_until_it_is_run_again(
    school, sandbox, thread, clock, failing
):
    clock.hurry(1000)
    sandbox.fault = lambda method, args: "500" if method == failing and "could not finish" not in str(args) else None
    school.hand_in(school.student)
    sandbox.fault = None

    home = school.teacher.open_home()
    assert "I could not finish answering 1 hand-in" in home.text
    assert school.student.name in home.text
    school.teacher.click(home, "Run again")
    assert thread.text.count("Review of draft 1") == 1
    assert "could not finish" not in school.teacher.open_home().text


def test_a_students_own_retry_takes_the_failure_off_the_teachers_home(school, sandbox, thread, clock):
    clock.hurry(1000)
    sandbox.fault = refusing("500", "download")
    school.hand_in(school.student)
    sandbox.fault = None
    school.student.click(thread.wait_for("could not finish"), "Try again")

    assert "could not finish" not in school.teacher.open_home().text


@pytest.mark.parametrize("code", ["restricted_action", "ekm_access_denied"])
def test_cases_go_by_dm_when_their_channel_is_restricted_and_teachers_are_told_once(school, sandbox, thread, code):
    sandbox.fault = refusing(code, "chat.postMessage", channel="CTEACHERS")
    script_escalation(school.model)
    school.hand_in(school.student)
    watch(school)
    watch(school)

    assert "Approve" in school.teacher.wait_for("The quality loop ran out").buttons
    assert sum("may not post in" in message.text for message in school.teacher.messages()) == 1
    assert code not in thread.text
    assert any(code in found.detail for found in classes.examine(school.bot.settings))


def test_with_uploads_off_the_letter_still_comes_and_the_teachers_are_told_once(school, sandbox, thread):
    sandbox.fault = refusing("file_uploads_disabled", "files.getUploadURLExternal")
    school.hand_in(school.student)
    watch(school)
    school.hand_in(school.classmate)
    watch(school)

    assert "Review of draft 1" in thread.text and "does not let me share files" in thread.text
    assert "could not finish" not in thread.text
    assert sum("allow uploads" in message.text for message in school.teacher.messages("CTEACHERS")) == 1

    sandbox.fault = None
    school.hand_in(school.student, draft(2))
    watch(school)
    assert "allow uploads" not in school.teacher.open_home().text


def test_a_review_that_slack_may_have_hidden_can_be_sent_again(school, thread, clock):
    school.hand_in(school.student)
    assert "Send my review again" not in school.student.open_home().buttons
    clock.skip(100 * DAY)
    school.student.click(school.student.open_home(), "Send my review again")

    again = school.student.wait_for("Review of draft 1").thread
    assert again.ts != thread.ts and again.wait_for_file("review.docx")


def test_a_prefix_renames_the_commands_in_the_manifest_and_wherever_they_are_named(sandbox, tmp_path, monkeypatch):
    with school_in(sandbox, tmp_path / "data", monkeypatch, RUBRICATE_COMMAND_PREFIX="eng-") as school:
        school.teacher.command("/eng-assignment")
        assert school.teacher.has_form
        home = school.teacher.open_home().text

    assert "/eng-assignment" in home and "/assignment" not in home
    assert all(each["command"].startswith("/eng-") for each in manifest("eng-")["features"]["slash_commands"])


def test_the_sandbox_rejects_a_fault_that_it_does_not_know(school, sandbox):
    sandbox.fault = refusing("no_such_error", "chat.postMessage")
    with pytest.raises(Unreachable):
        school.bot.api.call("chat.postMessage", channel="CCLASS", text="Hello")

    assert sandbox.violations.pop() == "unknown fault: no_such_error"


@pytest.mark.parametrize("mended_at_once", [False, True])
def test_a_matrix_waits_for_the_papers_that_could_not_be_fetched(school, sandbox, monkeypatch, mended_at_once):
    def mend():
        sandbox.scopes.add("files:read")
        school.bot.outages.store()
        for outage in school.bot.outages.read():
            alerts.lasts(school.bot, outage)
        deferred_jobs.resume(school.bot, school)

    if mended_at_once:  # so that the first paper is queued again, behind the matrix
        defer = deferred_jobs.defer
        monkeypatch.setattr(deferred_jobs, "defer", lambda *what: (defer(*what), mend()))
    script_paper(school.model)
    school.student.command("/paper")
    sandbox.scopes.remove("files:read")
    school.student.submit({"Papers": [("walks.txt", TRIAL.encode()), ("salt.txt", HISTORY.encode())]})
    mend()

    assert school.student.wait_for("Literature matrix of 2 papers").thread.wait_for_file("matrix.xlsx")
    assert school.student.everything_seen().count("Literature matrix") == 1
