"""Messages that Slack has given up on delivering are read from its history."""

import logging
import time
from itertools import pairwise

import pytest
from sqlalchemy import delete, select, update

from bot.features.intake import message_history
from bot.features.intake.catching_up import CatchUp
from bot.features.intake.ids import IntakeJob
from bot.features.privacy.ids import PrivacyJob
from bot.jobs.names import Job, SharedJob, lane_of
from bot.sandbox.api import METHODS
from bot.sandbox.rates import Buckets
from bot.services import connect
from bot.settings import Settings
from bot.slack.context import Bot
from storage.records.classwork import Draft, Work, bind_thread
from storage.records.gaps import Bookmark, Hearing, HeldJob
from storage.records.messages import DAY, Request
from storage.records.runs import Run, RunKind
from tests.support.app import environment
from tests.support.classroom import announce, hand_in
from tests.support.essay_replies import ESSAY


class Queued:
    """Jobs that are only noted."""

    def __init__(self):
        self.tasks = []

    def enqueue(self, job):
        if job not in self.tasks:
            self.tasks.append(job)

    def knows(self, request_id):
        return any(job.id == request_id for job in self.tasks)

    def span(self, before):
        return before, before


class Desk:
    """Catching up by itself, with the real records and Slack client. No event is ever delivered."""

    def __init__(self, sandbox, services):
        self.sandbox, self.services, self.db, self.jobs = sandbox, services, services.db, Queued()
        self.bot, self.connected = None, True

    def start(self):
        self.stop()
        self.bot = Bot(self.services)
        self.catch_up = CatchUp(self.bot, self.jobs)
        self.catch_up.begin()
        self.catch_up.start_watching(lambda: self.connected)
        return self

    def stop(self):
        if self.bot:
            self.bot.stopped.set()

    def finish(self):
        """The texts of the queued requests, in order."""
        self.sandbox.wait_until(lambda: caught_up(self.db, self.catch_up._gaps.started))
        return self.queued

    @property
    def queued(self):
        return [request.text for job in self.jobs.tasks if (request := self.db.find(Request, job.id))]

    def live(self, person, text, job=IntakeJob.ESSAY_FORM):
        self.db.add(request := Request(id=f"{time.time():.6f}", owner=person.id, text=text))
        self.catch_up.enqueue(Job(job, request.id, lane_of(person.id)))


def caught_up(db, since):
    [hearing] = db.all(select(Hearing))
    return hearing.gap_end > since and hearing.gap_start is None and not db.all(select(HeldJob))


@pytest.fixture(autouse=True)
def no_retries(sandbox, clock):
    sandbox.delivery.retry_delays = ()
    clock.hurry(10)


@pytest.fixture
def desk(sandbox, tmp_path, monkeypatch):
    """Has run once, and is stopped."""
    for name, value in environment(sandbox, tmp_path, RUBRICATE_RETENTION_DAYS="30").items():
        monkeypatch.setenv(name, value)
    with connect(Settings(_env_file=None)) as services:
        desk = Desk(sandbox, services)
        sandbox.send("USTUDENT1", "From before the first start")
        desk.start().stop()
        yield desk
        desk.stop()


def test_nothing_from_before_the_first_start_is_taken_up(desk, sandbox):
    assert not sandbox.calls
    assert desk.start().finish() == []


def test_dms_old_threads_and_open_threads_in_channels_are_read_in_order(desk, people, monkeypatch):
    monkeypatch.setattr(message_history, "PAGE", 2)
    student, [old] = people.student, people.sandbox.threads(people.student.dm_channel)[0]
    in_class = people.teacher.say("CCLASS", "An announcement")
    bind_thread(desk.db, in_class.channel, in_class.ts, Work(id="W", owner=student.id))
    bind_thread(desk.db, "CCLASS", "1.000000", Work(id="Its first message was deleted", owner=student.id))
    first = student.dm("one")
    student.reply(in_class, "two")
    people.classmate.reply(in_class, "Not their thread")
    student.say("CCLASS", "Talk in the channel")
    people.sandbox.post(type(old)(old.channel, student.id, "three", thread_ts=old.ts))
    student.reply(first, "four")
    student.dm("five")

    assert desk.start().finish() == ["one", "two", "three", "four", "five"]
    assert [desk.db.get(Request, job.id).sent_at for job in desk.jobs.tasks[:1]] == [float(first.ts)]


def test_a_mention_in_a_channel_is_read_with_the_rest_of_its_paste_and_other_talk_is_not(desk, people):
    older, piece = people.teacher.say("CCLASS", "An announcement"), (ESSAY * 3)[:3000].strip()
    newcomer = people.add_student("Newcomer")
    newcomer.say("CCLASS", piece, mention=True)
    newcomer.say("CCLASS", "And so it ends.")
    newcomer.say("CCLASS", "Talk after it")
    people.classmate.say("CCLASS", "Talk in the channel")
    people.classmate.reply(older, "Are you there?", mention=True)

    assert sorted(desk.start().finish()) == sorted([piece, "And so it ends.", "Are you there?"])


def test_an_edit_is_read_by_itself_unless_its_message_was_missed_too(desk, people, sandbox):
    [[old]] = sandbox.threads(people.student.dm_channel)
    sandbox.edit(old, "Old, and edited", [], None)
    sandbox.edit(people.student.dm("New").messages[0].raw, "New, and edited", [], None)

    assert desk.start().finish() == ["Old, and edited", "New, and edited"]
    desk.start().finish()
    assert [job.name for job in desk.jobs.tasks] == [IntakeJob.EDITED, IntakeJob.MESSAGE]


def test_a_mention_and_an_edit_made_during_a_stop_reach_a_person(unaided, sandbox, app):
    asked = unaided.student.dm("are you there")
    app.settle()
    app.stop()
    sandbox.edit(asked.messages[0].raw, "My uncle hits me when he is drunk.", [], None)
    unaided.classmate.say("CCLASS", "I cut myself when I feel sad.", mention=True)
    essay = unaided.add_student("Newcomer").say("CCLASS", files=[("mine.txt", ESSAY.encode())], mention=True)
    sandbox.wait_delivered()
    app.start()

    assert unaided.teacher.wait_for("My uncle hits me") and unaided.teacher.wait_for("I cut myself")
    assert essay.wait_for("Your review")


def test_what_was_handled_and_then_deleted_is_not_taken_up_again(desk, people):
    people.student.dm("An essay")
    desk.start().finish()
    with desk.db.write() as session:
        session.execute(delete(Request))

    assert desk.start().finish() == []
    assert desk.db.all(select(Request)) == []


def test_what_was_sent_before_a_request_to_be_forgotten_is_only_checked_for_a_concern(desk, people):
    people.student.dm("An essay")
    desk.connected = False
    desk.start().live(people.student, "Held back")
    desk.live(people.student, "forget", PrivacyJob.FORGET)
    people.student.dm("A later one")
    desk.connected = True

    assert desk.finish() == ["Held back", "forget", "An essay", "A later one"]
    assert [job.name for job in desk.jobs.tasks] == [
        IntakeJob.CHECK_FORGOTTEN,
        PrivacyJob.FORGET,
        IntakeJob.CHECK_FORGOTTEN,
        IntakeJob.MESSAGE,
    ]
    held, asked, missed, _ = (desk.db.get(Request, job.id).created for job in desk.jobs.tasks)
    assert min(held, missed) > asked  # or the deletion would take them first


def test_the_thread_of_ones_own_paper_in_a_channel_is_read(desk, people):
    root = people.teacher.say("CCLASS", "A paper")
    where = {"channel": root.channel, "thread_ts": root.ts}
    desk.db.add(Run(id="P", owner=people.classmate.id, kind=RunKind.PAPER, title="A paper", inputs={}, **where))
    people.classmate.reply(root, "Who took part?")

    assert desk.start().finish() == ["Who took part?"]


def test_a_stop_of_months_is_read_back_to_the_limit_of_retention(desk, people, sandbox, monkeypatch):
    with desk.db.write() as session:
        session.execute(update(Hearing).values(first=time.time() - 90 * DAY, last=time.time() - 60 * DAY))
    for days in (70, 40, 20):
        monkeypatch.setattr(sandbox, "next_ts", lambda days=days: f"{time.time() - days * DAY:.6f}")
        people.classmate.dm(f"{days} days ago")
    desk.connected = False
    assert desk.start().catch_up.horizon() < time.time() - 60 * DAY
    desk.connected = True

    assert "20 days ago" in desk.finish()
    assert not {"70 days ago", "40 days ago"} & set(desk.queued)
    assert desk.catch_up.horizon() > time.time() - DAY


def test_a_live_request_goes_behind_its_senders_missed_ones_and_ahead_of_the_rest(desk, people, sandbox, clock):
    clock.hurry(1)  # so that the rest are still unread
    students = [people.add_student(f"Student {number}") for number in range(20)]
    for student in students:
        student.dm(f"Missed, from {student.name}")
    desk.start()
    sandbox.wait_until(lambda: len(desk.queued) >= message_history.AT_ONCE - 1)
    late = next(student for student in students if f"Missed, from {student.name}" not in desk.queued)
    desk.live(people.teacher, "Home", SharedJob.HOME)
    assert "Home" in desk.queued
    desk.live(late, "Sent again")
    sandbox.wait_until(lambda: "Sent again" in desk.queued)

    assert desk.queued.index("Sent again") == desk.queued.index(f"Missed, from {late.name}") + 1
    assert len(desk.queued) < len(students)


def test_no_live_request_waits_once_slack_has_no_room_to_read_its_senders_history(desk, people, sandbox, clock):
    clock.hurry(1)
    sandbox.fault = lambda method, args: "500" if method == "conversations.history" else None
    students = [people.add_student(f"Student {number}") for number in range(12)]
    desk.start()
    for student in students:
        desk.live(student, student.name)

    assert desk.queued == [student.name for student in students[8:]]


@pytest.mark.parametrize("stopped_for", [10, 600])
def test_only_a_stop_that_outlasts_slacks_retries_has_everyone_read(desk, people, clock, stopped_for):
    students = [people.add_student(f"Student {number}") for number in range(59)]
    for student in students:
        student.dm("Missed")
    clock.skip(stopped_for)
    clock.hurry(1000)
    desk.start().finish()

    assert len(desk.queued) >= 45
    assert (len(desk.queued) == len(students)) == (stopped_for == 600)


def test_the_pace_stays_within_slacks_limit(desk, still_clock):
    calls, buckets, reader = [], Buckets(), message_history.History(Bot(desk.services))
    for _ in range(60):
        reader.people()
        calls.append(still_clock.elapsed)

    assert not any(buckets.take({"": METHODS["conversations.history"].rate}, at) for at in calls)
    assert max(later - earlier for earlier, later in pairwise(calls)) < 2


def test_a_stop_during_catching_up_loses_nothing_and_keeps_the_order(desk, people, sandbox):
    people.student.dm("Missed")
    people.classmate.dm("Missed too")
    sandbox.fault = lambda method, args: "500" if args.get("channel") == people.student.dm_channel else None
    desk.start()
    sandbox.wait_until(lambda: desk.queued == ["Missed too"])
    desk.live(people.student, "Sent again")
    desk.stop()
    with desk.db.write() as session:
        session.execute(update(HeldJob).values(release_at=0))  # the second stop was long too
    people.classmate.dm("Missed in the second stop")
    desk.connected, sandbox.fault = False, None
    desk.start()
    time.sleep(0.1)
    desk.connected = True

    assert desk.finish() == ["Missed too", "Missed", "Sent again", "Missed in the second stop"]


def test_a_live_request_is_not_held_for_ever_when_history_fails(desk, people, sandbox, clock):
    sandbox.fault = lambda method, args: "500" if method == "conversations.history" else None
    desk.start().live(people.student, "Live")
    assert desk.queued == []
    sandbox.wait_until(lambda: any(call.error for call in sandbox.calls))
    clock.skip(20)

    sandbox.wait_until(lambda: desk.queued == ["Live"])


def test_without_the_scope_to_list_dms_known_people_are_still_read(desk, people, sandbox, caplog):
    desk.db.add(Request(id="earlier", owner=people.student.id, channel=people.student.dm_channel))
    sandbox.scopes = set(sandbox.scopes) - {"im:read"}
    people.student.dm("Missed")

    assert desk.start().finish() == ["Missed"]
    assert "im:read" in caplog.text


def test_a_socket_that_was_down_while_the_app_ran(unaided, sandbox, app):
    sandbox.fault = lambda method, args: "500" if method == "apps.connections.open" else None
    sandbox.drop_sockets("close")
    thread = unaided.student.dm(ESSAY)
    sandbox.wait_delivered()
    sandbox.wait_until(lambda: any(call.error for call in sandbox.calls))
    time.sleep(0.1)
    sandbox.fault = None

    thread.wait_for("Your review")


def test_a_stop_after_an_upgrade_and_over_a_deadline(unaided, sandbox, app, caplog):
    """The first run stands for 0.1.0, which kept no note of when it was listening."""
    caplog.set_level(logging.INFO, "rubricate")
    student, newcomer, paster = unaided.student, unaided.add_student("Newcomer"), unaided.add_student("Paster")
    handled = unaided.classmate.dm(ESSAY)
    handled.wait_for_file(".docx")
    unaided.classmate.command("/essay", "forget")
    unaided.classmate.submit()
    unaided.classmate.wait_for("I have deleted all")
    due = time.strftime("%Y-%m-%d", time.gmtime(time.time() + 2 * DAY))
    thread = hand_in(student, announce(unaided, **{"Due date": due}), ESSAY)
    app.settle()
    with app.db.write() as session:
        for table in (Hearing, Bookmark):
            session.execute(delete(table))
    app.stop()
    said = handled.text

    second = student.reply(thread, files=[("essay.txt", f"{ESSAY} I have thought again.".encode())])
    first = newcomer.dm(files=[("essay.txt", ESSAY.encode())])
    pasted = paster.dm((ESSAY * 3)[:3000])
    paster.dm("And this is how the paste ends.")
    sandbox.wait_delivered()
    sandbox._microseconds = int(time.time() + 5 * DAY) * 10**6  # Slack's clock passes the deadline
    sandbox.delivery.retry_delays = (60,)
    again = newcomer.dm(files=[("essay.txt", ESSAY.encode())])
    app.start()
    sandbox.wait_until(lambda: "Caught up with Slack" in caplog.text)
    paster.click(pasted.wait_for("a draft or a question?"), "It is draft 1")  # it is still dated when it was pasted
    pasted.wait_for("Got ")
    app.settle()

    drafts = {draft.owner: draft for draft in app.db.all(select(Draft).order_by(Draft.number))}
    assert {owner: (draft.number, draft.sent_at) for owner, draft in drafts.items()} == {
        student.id: (2, float(second.ts)),
        newcomer.id: (1, float(first.ts)),
        paster.id: (1, float(pasted.ts)),
    }
    assert [each.text.count("Got ") for each in (thread, first, pasted, again)] == [2, 1, 1, 0]
    assert "marked late" not in thread.text + first.text + pasted.text
    assert handled.text == said
