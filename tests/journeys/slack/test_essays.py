"""A student sends an essay, and gets its review."""

import io
import json

import docx
import pytest

from bot.sandbox.limits import notified
from tests.support import files
from tests.support.essay_replies import ESSAY, EXAMPLES, GOOD_ESSAY, QUESTION, SUMMARY, synthesis
from tests.support.model_server import Failure

WORDS = f"{len(ESSAY.split())} words"
LONG_ESSAY = "\n\n".join([GOOD_ESSAY, ESSAY, GOOD_ESSAY.replace("tree", "hedge"), ESSAY.replace("chool", "hift")])


def reviews(thread):
    return [message for message in thread.bot_messages if "Written by AI" in message.text]


def test_a_file_gets_a_receipt_a_review_and_a_word_file(workspace, app):
    thread = workspace.student.dm(files=[("essay.docx", files.docx(ESSAY))])
    review = thread.wait_for("Your review")
    marked_up = docx.Document(io.BytesIO(thread.wait_for_file("essay - review.docx").data))

    assert WORDS in thread.bot_messages[0].text
    assert "Total: 32 / 40" in review.text
    assert "My check of my own feedback (not your mark)" in thread.bot_messages[0].text
    assert "Round 1: quality 1.00 (bar 0.90), passed" in thread.bot_messages[0].text and "quality" not in review.text
    assert review.text.startswith(f"Your review\n{SUMMARY}") and "1. Face the other side (Argument)" in review.text
    assert review.buttons == ["Ask a teacher"]
    assert any("definitely" in comment.text for comment in marked_up.comments)
    thread.wait_for("✓ Language   ✓ Argument   ✓ Rubric   – Facts not checked")
    app.settle()
    assert len(thread.bot_messages) == 3


def test_with_no_model_the_marks_are_estimates_and_the_subtotal_is_not_scaled_up(unaided):
    thread = unaided.student.dm(ESSAY)
    review = thread.wait_for("Your review")

    thread.wait_for("✓ Language   – Argument not checked   ✓ Rubric   – Facts not checked")
    assert "This review was not checked" in thread.bot_messages[0].text and "unverified" not in review.text
    assert "/ 30 on 6 of 8 criteria" in review.text
    assert "Evidence\nno mark\nThis cannot be judged by counting" in review.text
    assert "These are estimates" in review.text
    assert review.text.startswith("Your review\nThis is proofreading and source checks only")
    assert "at six is loosing sleep every single night" in review.text


def test_the_rounds_follow_the_review_when_slack_has_no_room_to_edit_its_receipt(workspace, monkeypatch):
    monkeypatch.setattr("bot.slack.progress.A_MINUTE", 1)
    thread = workspace.student.dm(ESSAY)
    review = thread.wait_for("Your review").text

    assert review.index("Written by AI") < review.index("Round 1: quality 1.00")
    assert "quality" not in thread.bot_messages[0].text


def test_a_paste_that_slack_splits_is_one_essay(unaided, app):
    thread = unaided.student.dm(LONG_ESSAY)
    thread.wait_for("Your review")
    app.settle()

    assert len(LONG_ESSAY) > 4000
    assert f"{len(LONG_ESSAY.split()):,} words" in thread.bot_messages[0].text
    assert len(unaided.student.messages()) == 3


def test_a_piece_that_arrives_after_the_review_still_makes_the_essay_whole(unaided, sandbox, app):
    head = {"type": "message", "user": "USTUDENT1", "channel": unaided.student.dm_channel, "channel_type": "im"}
    thread = unaided.student.dm(LONG_ESSAY[:3500])
    thread.wait_for("Your review")
    sandbox.send_event({**head, "ts": f"{float(thread.ts) + 0.2:.6f}", "text": "That is all there is."}, retry=2)

    assert "Draft 2" not in thread.wait_for(f"{len(LONG_ESSAY[:3500].split()) + 5} words").text


def test_slacks_formatting_and_entities_are_not_the_students_errors(workspace, model):
    workspace.student.dm(f"{GOOD_ESSAY}\n\nThis is *very* _clear_ to “R&D” staff & to me.").wait_for("Your review")

    assert "This is very clear to “R&D” staff & to me." in model.prompts("Synthesis")[0]


def test_the_form_takes_a_question_and_a_rubric_and_answers_by_dm(workspace, model):
    workspace.student.command("/essay", channel="CLOUNGE")
    rubric = ("rubric.csv", (EXAMPLES / "rubric.csv").read_bytes())
    workspace.student.submit({"Essay": [("essay.pdf", files.pdf(ESSAY))], "Question": QUESTION, "Rubric": [rubric]})
    review = workspace.student.wait_for("Your review")

    assert "Total: 13 / 16" in review.text
    assert "Other views\n3.25 / 4" in review.text
    assert QUESTION in model.prompts("LogicNotes")[0]


def test_photos_are_transcribed_and_the_transcript_is_attached(workspace, model):
    first, second = ESSAY.split("The second reason")
    model.on("Transcript", *({"paragraphs": page.strip().split("\n\n")} for page in (first, "The second" + second)))
    pages = [("page1.jpg", files.photo()), ("page2.jpg", files.photo("Page two"))]
    thread = workspace.student.dm(files=pages)

    transcript = thread.wait_for_file("transcript.txt").data.decode()
    assert "I watch half of my class" in transcript
    assert "should be build around them" in transcript
    thread.wait_for("Your review")


def test_chat_gets_a_how_to_by_dm_and_silence_in_a_channel(unaided, app):
    unaided.student.dm("hello")
    unaided.student.say("CCLASS", ESSAY)
    unaided.classmate.say("CCLASS", "hello", mention=True)

    assert "classmates there will see" in unaided.student.wait_for("Send me an essay").text
    assert "Send me an essay" in unaided.classmate.last_private_notice()
    app.settle()
    assert unaided.student.messages("CCLASS") == []


@pytest.mark.parametrize(
    ("text", "upload", "cause"),
    [
        ("", ("blank.txt", b"  \n "), "no essay"),
        ("", ("title.txt", b"Why School Should Start Later"), "no essay"),
        ("", ("long.txt", b"word " * 20_001), "over the limit of 20,000"),
        ("", ("scan.jpg", files.photo()), "image"),
        ("https://docs.google.com/document/d/abc/edit", None, "Export it as Word or PDF"),
    ],
    ids=["blank", "title", "long", "scan", "link"],
)
def test_what_cannot_be_used_gets_its_cause(unaided, text, upload, cause):
    thread = unaided.student.dm(text, files=[upload] if upload else [])

    thread.wait_for(cause)
    assert reviews(thread) == []


def test_a_mention_with_its_twin_and_retries_is_one_review_of_the_file(unaided, sandbox, app):
    thread = unaided.student.say("CCLASS", "please look", files=[("essay.txt", ESSAY.encode())], mention=True)
    event = next(
        a.payload["event"] for a in sandbox.wait_until(lambda: sandbox.acks) if a.payload["event"].get("files")
    )
    sandbox.send_event({key: value for key, value in event.items() if key != "files"} | {"type": "app_mention"})
    for retry in (1, 2):
        sandbox.send_event(event, retry)
    thread.wait_for("Your review")
    app.settle()

    assert len(reviews(thread)) == 1
    assert WORDS in thread.bot_messages[0].text


def test_after_a_restart_a_retry_is_the_only_delivery_and_is_reviewed(people, app):
    thread = people.student.dm(ESSAY)
    app.start()

    thread.wait_for("Your review")
    assert {ack.retry for ack in app.sandbox.acks if ack.payload["event"].get("ts") == thread.ts} <= {1, 2, 3}


def test_edits_and_other_bots_are_acknowledged_and_ignored(unaided, sandbox, app):
    where = {"type": "message", "channel": unaided.student.dm_channel, "ts": "1700000000.000100"}
    edited = {**where, "subtype": "message_changed", "message": {"user": "USTUDENT1", "text": ESSAY}}
    sent = [sandbox.send_event(edited), sandbox.send_event({**where, "bot_id": "BOTHER", "user": "UB", "text": ESSAY})]

    assert [future.result(10) for future in sent] == [True, True]
    app.settle()
    assert unaided.student.messages() == []


def test_a_sign_in_page_names_the_missing_scope(unaided, sandbox):
    sandbox.scopes.remove("files:read")

    unaided.student.dm(files=[("essay.docx", files.docx(ESSAY))]).wait_for("files:read")


def test_the_token_is_not_sent_to_an_address_that_is_not_slacks(unaided, sandbox, model_server):
    requests = []
    model_server.verify_request = lambda *_: requests.append(1)
    file = {"id": "F1", "name": "essay.txt", "size": 9, "url_private": f"{model_server.url}/essay.txt"}
    event = {"type": "message", "user": "USTUDENT1", "channel": unaided.student.dm_channel, "files": [file]}
    sandbox.send_event({**event, "ts": unaided.student.dm("hi").ts[:-1] + "9"})

    unaided.student.wait_for("not an allowed site")
    assert requests == []


def test_nobody_is_notified_by_an_essay_a_file_name_or_a_model(workspace, model, sandbox, app):
    loud = "<!channel> @here <@UTEACHER1>"
    model.on("Synthesis", synthesis(keep=[{"text": f"Good {loud}", "sentence": 1, "words": ""}]))
    thread = workspace.student.say("CCLASS", files=[(f"{loud}.txt", f"{ESSAY} Alot {loud}.".encode())], mention=True)

    assert f"Good {loud}" in thread.wait_for("Your review").text
    app.settle()
    posts = [call.args for call in sandbox.calls if call.method.startswith("chat.")]
    blocks = [json.loads(b) if isinstance(b := post["blocks"], str) else b for post in posts]
    assert [notified(post["text"], sent) for post, sent in zip(posts, blocks, strict=True)] == [[]] * len(posts)


def test_when_the_model_is_down_the_review_says_so_and_a_retry_mends_it(workspace, model):
    model.fault = lambda call: Failure(401)
    thread = workspace.student.dm(ESSAY)
    degraded = thread.wait_for("refused the API key")
    assert "Subtotal" in degraded.text

    model.fault = lambda call: None
    workspace.student.click(degraded, "Try again")

    thread.wait_for("Total: 32 / 40")
    workspace.student.last_private_notice()
    workspace.student.click(degraded, "Try again")
    assert "out of date" in workspace.student.last_private_notice()


def test_a_job_that_fails_for_good_says_so_and_can_be_retried(unaided, sandbox, clock):
    clock.hurry(100)
    sandbox.fault = lambda method, args: "500" if method == "download" else None
    thread = unaided.student.dm(files=[("essay.txt", ESSAY.encode())])
    failure = thread.wait_for("I could not finish this")

    sandbox.fault = None
    unaided.student.click(failure, "Try again")

    thread.wait_for("Your review")


@pytest.mark.parametrize("method", ["chat.postMessage", "files.completeUploadExternal"])
def test_what_slack_accepted_before_hanging_up_is_not_posted_again(unaided, sandbox, app, method):
    sandbox.fault = lambda called, args: "hang_up_after" if called == method else None
    thread = unaided.student.dm(ESSAY)
    thread.wait_for_file(".docx")
    app.settle()

    assert len(thread.bot_messages) == 3


def test_the_daily_allowance_bounds_a_student_but_not_a_teacher(app, people):
    app.start(RUBRICATE_DAILY_ALLOWANCE="1")
    for person in (people.student, people.teacher):
        person.dm(files=[("a.txt", ESSAY.encode())]).wait_for("Your review")

    people.student.dm(files=[("b.txt", GOOD_ESSAY.encode())]).wait_for("allowance of 1")
    people.teacher.dm(files=[("b.txt", GOOD_ESSAY.encode())]).wait_for("Your review")
