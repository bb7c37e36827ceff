"""People use the real `rubricate serve` while it is killed, and while Slack, the model and Tavily misbehave."""

import math
import random
import re
import signal
import threading
import time
from collections import Counter, defaultdict
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import cycle

import psutil

from bot.sandbox import Sandbox
from tests.support import files
from tests.support.classroom import TITLE
from tests.support.essay_replies import APPROVAL, ESSAY, ever_changing, objection, script_essay
from tests.support.insights_replies import script_insights
from tests.support.model_server import NO_CREDIT, Failure, ModelServer, rate_limit
from tests.support.paper_replies import PAPER_TEXT, cell_answers, script_paper
from tests.support.people import Person, Workspace
from tests.support.processes import Serve
from tests.support.storm_seminar import Seminar
from tests.support.storm_workshop import WORKSHOP, Workshop
from tests.support.studies import HISTORY, TRIAL
from tests.support.web_servers import TavilyServer

SIGNALS = (signal.SIGKILL, signal.SIGINT, signal.SIGTERM)
LIFE = (1, 6)  # seconds of processor time from being ready to being killed, so a busy machine gets as much done
LONGEST_LIFE = 15  # seconds
BACKLOG = 20  # jobs, past which nobody sends more, so that the kills fall on every stage of the work
TROUBLES = ("no credit", "no budget", "no scope", "a revoked token")  # each lasts until the next start
SLACK_FAULTS = ("429", "500", "silence", "hang_up_after")
HTTP_FAULTS = (Failure(429), rate_limit(1), Failure(500), Failure(0), Failure(0, wait=2))
SHARE_OF_FAULTS = 0.15
RETRIES = (0, *[2] * 500)
PATIENCE = 1800  # seconds: catching up reads 40 DMs a minute
MODEL_KEY = "sk-never-in-a-log"
DIFFICULT = "No review of this essay is ever good enough."
FORMS = {"Approve": None, "Edit": "Comment", "Send back": "Guidance", "Reject": "Reason"}
STUDIES = {"walks": TRIAL, "salt": HISTORY}
FAILED = "I could not finish this"


@dataclass
class Sent:
    """An essay, a paper or a matrix. Each has a student of its own, so all that is in their DM is about it."""

    kind: str
    student: Person
    acknowledged: bool = True  # a message is sent again until it is


@dataclass
class Clicks:
    tried: list = field(default_factory=list)  # (button, teacher)
    acknowledged: bool = False


class WatchedModel(ModelServer):
    """Notes to which start of the app each prompt was answered, and when by that process's clock."""

    def __init__(self):
        super().__init__()
        self.life, self.clock, self.answered = 0, lambda: 0, defaultdict(list)
        script_essay(self)
        script_paper(self)
        script_insights(self, Objections="objection")
        self.on("CellAnswers", cell_answers)
        self.on("Synthesis", ever_changing())
        self.on("Critique", lambda prompt: objection() if DIFFICULT in prompt else APPROVAL)

    def reply_to(self, call):
        life, clock, reply = self.life, self.clock, super().reply_to(call)
        time.sleep(0.1)
        if not isinstance(reply, Failure) and call.schema != "_Alive":  # a probe is meant to be sent again
            self.answered[call.schema, call.prompt].append((life, clock()))
        return reply


@contextmanager
def storm(folder, seed, pupils=4):
    with ExitStack() as stack:
        sandbox = stack.enter_context(Sandbox(retry_delays=RETRIES))
        model, web = stack.enter_context(WatchedModel()), stack.enter_context(TavilyServer(a_minute=10_000))
        web.publish("Sleep", "https://example.org/sleep", "Teenagers need between 8 and 10 hours of sleep each night.")
        keys = {"OPENAI_API_KEY": MODEL_KEY, "TAVILY_API_KEY": web.key, "RUBRICATE_TAVILY_URL": web.url}
        serve = stack.enter_context(Serve(sandbox, folder, model, RUBRICATE_SLACK_TIMEOUT="2", **keys))
        yield Storm(serve, model, web, seed, pupils)


class Storm:
    """The seed fixes the moments of the kills and the dice for the rest. Threads still race as they will."""

    def __init__(self, serve, model, web, seed, pupils):
        self.serve, self.sandbox, self.model, self.web = serve, serve.sandbox, model, web
        self.people = Workspace(self.sandbox)
        self.sent, self.clicks, self.retried = [], defaultdict(Clicks), set()
        self.killed_at, self.exits, self.faults = [], [], Counter()
        self.jobs_cut_short, self.stored_replies, self.stored_grades = 0, set(), set()
        self.troubles, self.undelivered, self._trouble = Counter(), 0, None
        self._moments, self._choices, self._dice = (random.Random(f"{seed} {use}") for use in range(3))
        essays = [_with_own_figures(ESSAY, 5000 + number) for number in range(pupils)]
        self.seminar = Seminar(self.people, essays, self._choices)
        essays = [_with_own_figures(ESSAY, 8000 + number) for number in range(pupils)]
        self.workshop = Workshop(self.people, essays, self._choices)
        self._signals, self._rough = cycle(SIGNALS), False
        self.sandbox.fault = lambda method, args: self._fault("Slack", SLACK_FAULTS)
        model.fault = lambda call: NO_CREDIT if self._trouble == "no credit" else self._fault("the model", HTTP_FAULTS)
        web.fault = lambda request: self._fault("Tavily", HTTP_FAULTS)

    def open_a_case(self):
        """And set two assignments, so that teachers have something to decide and to mark from the first moment."""
        self._start()
        self.send_essay(difficult=True)
        self.seminar.announce()
        self.seminar.hand_in()
        self.workshop.announce()
        self.workshop.hand_in()
        self.serve.settle()
        self._turn_desk(self.seminar.teacher, TITLE)
        self._turn_desk(self.workshop.teacher, WORKSHOP)
        self.seminar.mark()
        for _step in ("ask for a copy", "send it back", "save it"):
            self.workshop.mark_in_word()
            self.serve.settle()

    def live_and_die(self, trouble=None):
        """One start of the app, used until it is killed."""
        self._start(trouble)
        killer = threading.Thread(target=self._kill_after, args=[self._moments.uniform(*LIFE)])
        killer.start()
        self._rough, self._trouble = True, trouble
        self.troubles.update([trouble] if trouble else [])
        if trouble == "no scope":
            self.sandbox.scopes.remove("files:read")
        self.act(self.decide)
        while killer.is_alive():
            self.act(self._choices.choices(*zip(*self._habits().items(), strict=True))[0])
            killer.join(self._choices.uniform(0.2, 1))
            if trouble == "a revoked token" and self._dice.random() < 0.5:
                self.sandbox.token_error = "token_revoked"
        self._rough, self._trouble, self.sandbox.token_error = False, None, None
        self.sandbox.scopes.add("files:read")
        self.jobs_cut_short += len(self.serve.jobs("PENDING"))
        self.stored_replies |= self.replies()
        self.stored_grades |= self.grades()

    def stay_down(self):
        """For so long that Slack gives up on every message, and only its history has them."""
        self.sandbox.delivery.retry_delays, before = (), self._messages_sent()
        self.act(self._choices.choice([self.send_essay, self.seminar.hand_in]), self.seminar.hand_in_again)
        self.sandbox.wait_until(lambda: not self.sandbox.delivery.under_way, 30)
        self.sandbox.delivery.retry_delays = RETRIES
        self.undelivered += self._messages_sent() - before

    def die_starting(self):
        self._launch()
        time.sleep(self._moments.uniform(1, 8))
        self._kill()

    def calm(self):
        """One more start, with no faults, in which people press every Try again, and have spoiled reviews run again."""
        self._start().settle(PATIENCE)
        while self.retry():
            self.serve.settle(PATIENCE)
        self.people.teacher.open_home()
        self.act(self.seminar.mend)
        self.serve.settle(PATIENCE)

    def approve_the_rest(self):
        for card in self.cards():
            if card.buttons:
                self._press(card, "Approve", self.people.teacher)
        self.serve.settle()

    def act(self, *actions):
        for action in actions:
            with suppress(AssertionError):  # Slack showed them an error
                action()

    def send_essay(self, difficult=None):
        student, number = self._new_student()
        difficult = self._choices.random() < 0.5 if difficult is None else difficult
        text = f"{_with_own_figures(ESSAY, number)} {DIFFICULT * difficult}"
        self.sent.append(Sent("essay", student))
        name, make = self._choices.choice([("essay.docx", files.docx), ("essay.pdf", files.pdf), ("", None)])
        student.dm(files=[(name, make(text))]) if name else student.dm(text)

    def send_paper(self):
        student, number = self._new_student()
        self.sent.append(sent := Sent("paper", student, acknowledged=False))
        text = _with_own_figures(PAPER_TEXT, number).replace("We propose", f"In report {number} we propose")
        student.command("/paper")
        if student.has_form:
            student.submit({"Papers": [("kestrel.pdf", files.pdf(text))]})
            sent.acknowledged = True

    def send_matrix(self):
        student, number = self._new_student()
        self.sent.append(sent := Sent("matrix", student, acknowledged=False))
        student.command("/paper")
        if student.has_form:
            own = f" in Report {number}\n"  # in the title, or two students' prompts could be the same
            papers = [(f"{name}.txt", text.replace("\n", own, 1).encode()) for name, text in STUDIES.items()]
            student.submit({"Papers": papers})
            sent.acknowledged = True

    def decide(self):
        """Both teachers may act on one card, and not agree."""
        if cards := [card for card in self.cards() if card.buttons]:
            card, teachers = self._choices.choice(cards), [self.people.teacher, self.people.other_teacher]
            for teacher in self._choices.sample(teachers, self._choices.randint(1, 2)):
                self._press(card, self._choices.choice(card.buttons or ["Approve"]), teacher)

    def retry(self):
        pupils = (*self.seminar.pupils, *self.workshop.writers)
        students = [*(sent.student for sent in self.sent), *(pupil.person for pupil in pupils)]
        notices = [(p, m) for p in (*students, self.people.teacher, self.people.other_teacher) for m in p.messages()]
        failures = [(person, m) for person, m in notices if m not in self.retried and FAILED in m.text]
        for person, failure in failures:
            person.click(failure, "Try again")
            self.retried.add(failure)
        return failures

    def drop_socket(self):
        self.faults["the socket"] += 1
        self.sandbox.drop_sockets(self._choices.choice(["warn", "close", "cut"]))

    def cards(self):
        """Those about practice essays and papers."""
        return [m for m in self.people.teacher.messages("CTEACHERS") if not m.files and "from @Student" in m.text]

    def replies(self):
        return set(map(tuple, self.serve.query("records", "SELECT id, created FROM replies")))

    def grades(self):
        return set(map(tuple, self.serve.query("records", "SELECT * FROM grades")))

    def _habits(self):
        seminar, workshop = self.seminar, self.workshop
        sending = {self.send_essay: 3, self.send_paper: 1, seminar.hand_in: 1.5, seminar.hand_in_again: 0.5}
        sending |= {self.send_matrix: 0.4, seminar.ask_for_data: 0.4, workshop.hand_in: 1}
        teaching = {self.decide: 5, seminar.mark: 2, seminar.release: 0.5, seminar.mend: 0.5, seminar.reteach: 0.2}
        teaching |= {workshop.mark_in_word: 1.5, workshop.release: 0.3}
        room = len(self.serve.jobs("ENQUEUED", "PENDING")) < BACKLOG
        return {**(sending if room else {}), **teaching, self.retry: 0.5, self.drop_socket: 0.3}

    def _turn_desk(self, teacher, title):
        """Choose one of the two assignments, so that the desk stays on it. The button opens the other one."""
        for _ in range(2):
            teacher.click(teacher.open_home(), "Open desk")
            self.serve.settle()
            if title in teacher.open_home().text.partition("No due date")[0].splitlines()[-1:]:
                return
        raise self.people.failure(f"The desk does not turn to {title}.", lambda: teacher.open_home().text)

    def _messages_sent(self):
        return len(self.sent) + sum(pupil.drafts for pupil in self.seminar.pupils)

    def _press(self, card, button, teacher):
        self.clicks[card].tried.append((button, teacher.name))
        teacher.click(card, button)
        if FORMS[button] and teacher.has_form:
            teacher.submit({FORMS[button]: f"Note {len(self.clicks[card].tried)} on card {card.ts}."})
        elif FORMS[button]:
            return
        self.clicks[card].acknowledged = True

    def _new_student(self):
        number = 100 + len(self.sent)
        return self.people.add_student(f"Student {number}"), number

    def _start(self, trouble=None):
        return (self.serve if self.serve.alive else self._launch(trouble)).wait_ready()

    def _launch(self, trouble=None):
        self.model.life = len(self.killed_at)
        self.serve.env["RUBRICATE_DAILY_TOKENS"] = str(1 if trouble == "no budget" else 10**9)
        self.model.clock = partial(_processor_seconds, psutil.Process(self.serve.launch().process.pid))
        return self.serve

    def _kill_after(self, seconds):
        spent, latest = self.serve.usage()[0] + seconds, time.monotonic() + LONGEST_LIFE
        while self.serve.usage()[0] < spent and time.monotonic() < latest:
            time.sleep(0.1)
        self._kill()

    def _kill(self):
        how = next(self._signals)
        self.killed_at.append(self.model.clock())
        self.exits.append((how, self.serve.stop(how)))

    def _fault(self, where, kinds):
        if self._rough and self._dice.random() < SHARE_OF_FAULTS:
            self.faults[where] += 1
            return self._dice.choice(kinds)
        return None


def _processor_seconds(process):
    try:
        return sum(process.cpu_times()[:2])
    except psutil.NoSuchProcess:
        return math.inf


def _with_own_figures(text, number):
    """So that no two people's work makes the same prompt."""
    return re.sub(r"\b(?:14|45|34|71)\b", str(number), text)
