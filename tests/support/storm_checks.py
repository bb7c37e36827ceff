"""What must be true after a storm. Each check yields a sentence for every breach."""

import csv
import io
import re
import signal
from collections import Counter
from itertools import pairwise

from tests.support.classroom import TITLE
from tests.support.essay_replies import ESSAY
from tests.support.paper_replies import PAPER_TEXT
from tests.support.storm import MODEL_KEY
from tests.support.storm_seminar import AGAIN, MARKED, OVERTAKEN, RELEASED, WHOLE
from tests.support.storm_workshop import HELD, LET_GO

IN_FLIGHT = 2  # seconds of the app's processor time in which an answer may not yet have been stored
OUTCOMES = {"Approve": "Approved", "Edit": "Marked", "Send back": "Sent back", "Reject": "Rejected"}
RESULTS = {"Approve": "has approved this", "Edit": "has marked this", "Reject": " withdrew th"}


def breaches(storm):
    """Ends the storm: the app starts once more, and a teacher approves whatever still waits."""
    storm.calm()
    lost = list(decisions_kept(storm))
    storm.approve_the_rest()
    sheet = storm.serve.run("grades", TITLE).stdout.lstrip("\ufeff")
    storm.sheet = {row["Name"]: row for row in csv.DictReader(io.StringIO(sheet))}
    return lost + [breach for check in CHECKS for breach in check(storm)]


def decisions_kept(storm):
    for card, clicks in storm.clicks.items():
        if clicks.acknowledged and card.buttons:
            yield f"An acknowledged decision was lost: {clicks.tried} on {card.text[:80]!r}."


def everything_arrived_once(storm):
    for sent in storm.sent:
        messages = [message for message in sent.student.messages() if not message.raw.only_for]
        if messages or sent.acknowledged:
            for what, (seen, wanted) in _counts(storm, sent, messages).items():
                if seen != wanted:
                    yield f"{sent.student.name} got {seen} of {what}, not {wanted}."


def decisions_applied_once(storm):
    """Each card ends with one decision that a teacher made, and has that decision's consequence and no other."""
    for sent in storm.sent:
        cards = _cards_of(storm, sent)
        made = [_decision_on(storm, card) for card in cards]
        said = "\n".join(message.text for message in sent.student.messages())
        told = [button for button, words in RESULTS.items() for _ in range(said.count(words))]
        if cards and (made[:-1] != ["Send back"] * len(made[:-1]) or told != [m for m in made[-1:] if m in RESULTS]):
            yield f"The cards about {sent.student.name} end as {made}, and the student was told {told}."
        if None in made:
            yield f"A card about {sent.student.name} does not show a decision that a teacher made."
        [(loops,)] = storm.serve.query("records", f"SELECT total(loop) FROM runs WHERE owner = '{sent.student.id}'")
        if loops != made.count("Send back"):
            yield f"The review of {sent.student.name} was sent back {loops} times by {made}."


def drafts_taken_once_and_in_order(storm):
    for pupil in (pupil for pupil in storm.seminar.pupils if pupil.drafts):
        names = ("first", "third") if pupil.times_told(OVERTAKEN) == 1 else ("first", "second", "third")[: pupil.drafts]
        if "second" not in names and pupil.times_told("Got ", "second.txt"):
            yield f"The second draft of {pupil.person.name} was taken, although they were asked and did not answer."
        for number, name in enumerate(names, 1):
            receipts, review = pupil.times_told("Got ", f"{name}.txt"), f"Review of draft {number}"
            numbered = pupil.times_told("Got ", f"{name}.txt", f"Draft {number} of")
            again = sum(pupil.times_told(review, lead) for lead in (AGAIN, MARKED))
            if (seen := (receipts, numbered, pupil.times_told(review) - again)) != (1, 1, 1):
                yield f"{pupil.person.name} got {seen} receipts, rightly numbered ones and reviews of draft {number}."


def teachers_grades_stand(storm):
    """What was acknowledged is in the export, through any later draft or second run of the review."""
    if changed := storm.stored_grades - storm.grades():
        yield f"{len(changed)} grades were changed or deleted."
    for pupil in (pupil for pupil in storm.seminar.pupils if pupil.drafts):
        name = pupil.person.name
        row, marked, released = storm.sheet[name], pupil.times_told(MARKED), pupil.times_told(RELEASED)
        if (pupil.marked or marked) and pupil.tried.get(row["Comment"]) != row["Thesis"]:
            yield f"{name} was marked {pupil.tried}, and the export has {row}."
        if (pupil.released or released or marked) and not row["Status"].startswith("Approved"):
            yield f"The grade of {name} was a teacher's, and the export has {row}."
        if released > 1 or not pupil.marked <= marked <= len(pupil.tried):
            yield f"{name} was told of {released} releases, and of {marked} markings in {len(pupil.tried)} tries."
        if not row["Total"]:
            yield f"{name} has no total, although the model is back: {row}."


def held_feedback_sent_once(storm):
    """It goes out when a teacher releases it or saves their copy, and not before."""
    workshop = storm.workshop
    for writer in (writer for writer in workshop.writers if writer.drafts):
        name, released, marked = (
            writer.person.name,
            writer.times_told(LET_GO),
            writer.times_told(MARKED, writer.summary),
        )
        [(graded,)] = storm.serve.query(
            "records", f"SELECT max(created) FROM grades WHERE owner = '{writer.person.id}'"
        )
        if writer.times_told("Got ", "first.txt") != 1 or not writer.times_told(HELD):
            yield f"{name} was not told that their essay came and that its feedback is held."
        if released > workshop.release_tried or (writer.times_told(WHOLE) and not (released or marked)):
            yield f"The feedback of {name} went out twice, or by itself."
        if graded <= workshop.released_up_to and not (released or marked):
            yield f"The feedback of {name} was released, and never came."
        overtaken = writer.returned is not None and "Not saved" in writer.returned.text
        if not (writer.marked and not overtaken) <= marked <= bool(writer.preview):
            yield f"{name} got {marked} of the letter that their teacher marked in Word."


def errands_done_once(storm):
    """One that was tried and not acknowledged may or may not have been done."""
    seminar = storm.seminar
    told = sum(message.text.startswith("What to reteach:") for message in seminar.teacher.messages())
    errands = [("what to reteach", told, seminar.reteachings)]
    for pupil in seminar.pupils:
        sent = sum(file.name == "My data.zip" for message in pupil.person.messages() for file in message.files)
        errands.append((f"the data of {pupil.person.name}", sent, pupil.exports))
    for what, done, asked in errands:
        if not asked["acknowledged"] <= done <= asked["tried"]:
            yield f"{done} of {what} arrived, after {dict(asked)}."


def finished_calls_not_repeated(storm):
    """Only a call that a kill caught between its answer and the store may be made again."""
    for (schema, _), answers in storm.model.answered.items():
        for (life, at), (next_life, _) in pairwise(sorted(answers)):
            if life == next_life:
                yield f"A finished {schema} call was made again, with no kill between."
            elif (left := storm.killed_at[life] - at) > IN_FLIGHT:
                yield f"A finished {schema} call was made again, although {left:.1f} s were left to store it."
    if replaced := storm.stored_replies - storm.replies():
        yield f"{len(replaced)} stored replies were asked for again."


def nothing_left_behind(storm):
    if unfinished := storm.serve.query("records", "SELECT id FROM runs WHERE state IN ('queued', 'failed')"):
        yield f"Runs that never finished: {unfinished}."
    if broken := storm.serve.jobs("ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"):
        yield f"Jobs that ended badly: {broken}."
    if waiting := storm.serve.query("records", "SELECT job FROM parked_jobs UNION ALL SELECT cause FROM troubles"):
        yield f"Jobs that are still held, or troubles that are still shown: {waiting}."
    paused = storm.serve.query("records", "SELECT id FROM runs WHERE state = 'paused'")
    if len(kept := storm.serve.query("checkpoints", "SELECT DISTINCT thread_id FROM checkpoints")) != len(paused):
        yield f"{len(kept)} runs have checkpoints, and {len(paused)} are paused."
    yield from storm.sandbox.violations


def stopped_cleanly(storm):
    for how, code in storm.exits:
        if code not in ((-how,) if how == signal.SIGKILL else (0, -how)):  # a signal can precede its handler
            yield f"{how.name} ended the app with code {code}."


def log_is_discreet(storm):
    log, sandbox = storm.serve.log, storm.sandbox
    secrets = (sandbox.bot_token, sandbox.app_token, sandbox.delivery.link, MODEL_KEY, storm.web.key)
    words = f"{ESSAY} {PAPER_TEXT}".split()
    phrases = (" ".join(words[start : start + 4]) for start in range(len(words) - 3))
    yield from (f"The log holds {text!r}." for text in (*secrets, *phrases) if text in log)


CHECKS = (
    everything_arrived_once,
    decisions_applied_once,
    drafts_taken_once_and_in_order,
    teachers_grades_stand,
    held_feedback_sent_once,
    errands_done_once,
    finished_calls_not_repeated,
    nothing_left_behind,
    stopped_cleanly,
    log_is_discreet,
)


def _counts(storm, sent, messages):
    """How many of each thing the person got, and should have."""
    texts, names = [m.text for m in messages], Counter(file.name.split(".")[-1] for m in messages for file in m.files)

    def holding(*phrases):
        return sum(any(phrase in text for phrase in phrases) for text in texts)

    if sent.kind == "matrix":
        return {"the matrix": (holding("Literature matrix of 2 papers"), 1), "its sheet": (names["xlsx"], 1)}
    if sent.kind == "paper":
        return {
            "the paper's thread": (holding("sent kestrel.pdf"), 1),
            "the graph": (holding("relationships from"), 1),
            "the graph's file": (names["json"], 1),
        }
    cards, rejected = _cards_of(storm, sent), holding(RESULTS["Reject"])
    standing = f"SELECT id FROM drafts WHERE owner = '{sent.student.id}' AND NOT withdrawn"
    # A spoiled review is run again, and each run that the student hears of ends in a review with its own file.
    runs = len(storm.serve.query("records", f"SELECT DISTINCT run_id FROM grades WHERE owner = '{sent.student.id}'"))
    paused = storm.serve.query("records", f"SELECT DISTINCT run_id FROM cases WHERE owner = '{sent.student.id}'")
    return {
        "the receipt": (sum(text.startswith("Got ") for text in texts), 1),
        "the review": (holding("Your review") + rejected, max(runs, 1)),
        "word of a second run": (bool(holding(AGAIN)), runs > 1),
        "the marked-up essay": (names["docx"], max(runs, 1) - rejected),
        "the word that a teacher is looking": (holding("A teacher is looking"), len(paused)),
        "drafts that count": (len(storm.serve.query("records", standing)), int(not rejected)),
        "the teachers' copies": (sum(len(m.files) for card in cards for m in card.thread.messages), len(cards)),
    }


def _cards_of(storm, sent):
    return [card for card in storm.cards() if re.search(rf"from @{sent.student.name}\b", card.text)]


def _decision_on(storm, card):
    return next((b for b, name in storm.clicks[card].tried if f"{OUTCOMES[b]} by @{name}." in card.text), None)
