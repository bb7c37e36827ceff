"""The events in Slack's own SDK test suites, readdressed to the sandbox."""

import json

from tests.support.essay_replies import ESSAY
from tests.support.shared import DATA, needs_shared

pytestmark = needs_shared

WITH_FILES = [
    "events/message_file_share",
    "events/message_file_share_2",
    "inner_events/app_mention_with_files",
    "inner_events/message_text_snippet",
]
IGNORED = [
    "events/message_bot_message",
    "events/message_changed",
    "events/message_deleted",
    "events/message_from_app",
    "inner_events/message_changed_tombstone",
    "inner_events/message_changed_with_files",
]


def sample(name, student):
    payload = json.loads((DATA / "slack" / f"{name}.json").read_text())
    event = payload.get("event", payload)
    event.pop("thread_ts", None)
    return event | {"channel": student.dm_channel, "user": student.id}


def test_each_way_of_sharing_a_file_is_reviewed(people, app, sandbox):
    students = [people.add_student(name) for name in WITH_FILES]
    # The samples need messages to be replies to, which the stopped app never hears of.
    sandbox.delivery.retry_delays = ()
    roots = [student.dm("An essay") for student in students]
    sandbox.wait_delivered()
    app.start()
    for name, student, root in zip(WITH_FILES, students, roots, strict=True):
        event, stored = sample(name, student), sandbox.add_file(student.id, "essay.txt", ESSAY.encode()).as_json()
        here = {key: stored[key] for key in ("id", "name", "size", "url_private", "url_private_download")}
        sandbox.send_event(event | {"ts": root.ts, "files": [event["files"][0] | here]})

    for root in roots:
        assert "274 words" in root.wait_for("Got").text
        root.wait_for("Your review")


def test_edits_deletions_and_bots_are_acknowledged_and_ignored(unaided, app, sandbox):
    sent = [sandbox.send_event(sample(name, unaided.student)) for name in IGNORED]

    assert [future.result(30) for future in sent] == [True] * len(IGNORED)
    app.settle()
    assert unaided.student.messages() == []
