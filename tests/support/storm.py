"""People use the real `rubricate serve` while it is killed, and while Slack, the model and Tavily misbehave."""

import random
import re
import signal
import threading
import time
from collections import Counter, defaultdict
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from itertools import cycle

from bot.sandbox import Sandbox
from tests.support import files
from tests.support.essay_replies import APPROVAL, ESSAY, ever_changing, objection, script_essay
from tests.support.model_server import Failure, ModelServer
from tests.support.paper_replies import PAPER_TEXT, script_paper
from tests.support.people import Person, Workspace
from tests.support.processes import Serve
from tests.support.web_servers import TavilyServer

SIGNALS = (signal.SIGKILL, signal.SIGINT, signal.SIGTERM)
LIFE = (1, 6)  # seconds from being ready to being killed
SLACK_FAULTS = ("429", "500", "silence", "hang_up_after")
HTTP_FAULTS = (Failure(429), Failure(500), Failure(0), Failure(0, wait=2))
SHARE_OF_FAULTS = 0.15
MODEL_KEY = "sk-never-in-a-log"
DIFFICULT = "No review of this essay is ever good enough."
FORMS = {"Approve": None, "Edit": "Comment", "Send back": "Guidance", "Reject": "Reason"}
FAILED = "I could not finish this"


@dataclass
class Sent:
    """An essay or a paper. Each has a student of its own, so all that is in their DM is about it."""

    kind: str
    student: Person
    acknowledged: bool = True  # a message is sent again until it is


@dataclass
class Clicks:
    tried: list = field(default_factory=list)  # (button, teacher)
    acknowledged: bool = False


class WatchedModel(ModelServer):
    """Notes when each prompt was answered, and to which start of the app."""

    def __init__(self):
        super().__init__()
        self.life, self.answered = 0, defaultdict(list)
        script_essay(self)
        script_paper(self)
        self.on("Synthesis", ever_changing())
        self.on("Critique", lambda prompt: objection() if DIFFICULT in prompt else APPROVAL)

    def reply_to(self, call):
        life, reply = self.life, super().reply_to(call)
        time.sleep(0.1)
        if not isinstance(reply, Failure):
            self.answered[call.schema, call.prompt].append((life, time.time()))
        return reply


@contextmanager
def storm(folder, seed):
    with ExitStack() as stack:
        sandbox = stack.enter_context(Sandbox(retry_delays=(0, *[2] * 500)))
        model, web = stack.enter_context(WatchedModel()), stack.enter_context(TavilyServer(a_minute=10_000))
        web.publish("Sleep", "https://example.org/sleep", "Teenagers need between 8 and 10 hours of sleep each night.")
        keys = {"OPENAI_API_KEY": MODEL_KEY, "TAVILY_API_KEY": web.key, "RUBRICATE_TAVILY_URL": web.url}
        serve = stack.enter_context(Serve(sandbox, folder, model, RUBRICATE_SLACK_TIMEOUT="2", **keys))
        yield Storm(serve, model, web, seed)


class Storm:
    """The seed fixes the moments of the kills and the dice for the rest. Threads still race as they will."""

    def __init__(self, serve, model, web, seed):
        self.serve, self.sandbox, self.model, self.web = serve, serve.sandbox, model, web
        self.people = Workspace(self.sandbox)
        self.sent, self.clicks, self.retried = [], defaultdict(Clicks), set()
        self.killed_at, self.exits, self.faults = [], [], Counter()
        self.jobs_cut_short, self.stored_replies = 0, set()
        self._moments, self._choices, self._dice = (random.Random(f"{seed} {use}") for use in range(3))
        self._signals, self._rough = cycle(SIGNALS), False
        self.sandbox.fault = lambda method, args: self._fault("Slack", SLACK_FAULTS)
        model.fault = lambda call: self._fault("the model", HTTP_FAULTS)
        web.fault = lambda request: self._fault("Tavily", HTTP_FAULTS)

    def open_a_case(self):
        """So that teachers have something to decide from the first moment."""
        self._start()
        self.send_essay(difficult=True)
        self.sandbox.wait_until(self.cards, 120)

    def live_and_die(self):
        """One start of the app, used until it is killed."""
        self._start()
        killer = threading.Timer(self._moments.uniform(*LIFE), self._kill)
        killer.start()
        self._rough = True
        self.act(self.decide, self.send_essay, self.send_paper)
        while killer.is_alive():
            self.act(self._choices.choices(*zip(*self._habits().items(), strict=True))[0])
            killer.join(self._choices.uniform(0.2, 1))
        self._rough = False
        self.jobs_cut_short += len(self.serve.jobs("PENDING"))
        self.stored_replies |= self.replies()

    def die_starting(self):
        self._launch()
        time.sleep(self._moments.uniform(1, 8))
        self._kill()

    def calm(self):
        """One more start, with no faults, in which people press every Try again."""
        self._start().settle()
        while self.retry():
            self.serve.settle()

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

    def decide(self):
        """Both teachers may act on one card, and not agree."""
        if cards := [card for card in self.cards() if card.buttons]:
            card, teachers = self._choices.choice(cards), [self.people.teacher, self.people.other_teacher]
            for teacher in self._choices.sample(teachers, self._choices.randint(1, 2)):
                self._press(card, self._choices.choice(card.buttons or ["Approve"]), teacher)

    def retry(self):
        notices = [(s.student, m) for s in self.sent for m in s.student.messages() if m not in self.retried]
        notices += [(t, m) for t in (self.people.teacher, self.people.other_teacher) for m in t.messages()]
        failures = [(person, m) for person, m in notices if m not in self.retried and FAILED in m.text]
        for person, failure in failures:
            person.click(failure, "Try again")
            self.retried.add(failure)
        return failures

    def drop_socket(self):
        self.faults["the socket"] += 1
        self.sandbox.drop_sockets(self._choices.choice(["warn", "close", "cut"]))

    def cards(self):
        return [message for message in self.people.teacher.messages("CTEACHERS") if not message.files]

    def replies(self):
        return set(map(tuple, self.serve.query("records", "SELECT id, created FROM replies")))

    def _habits(self):
        return {self.send_essay: 3, self.send_paper: 1, self.decide: 6, self.retry: 1, self.drop_socket: 0.5}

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

    def _start(self):
        return (self.serve if self.serve.alive else self._launch()).wait_ready()

    def _launch(self):
        self.model.life = len(self.killed_at)
        return self.serve.launch()

    def _kill(self):
        how = next(self._signals)
        self.killed_at.append(time.time())
        self.exits.append((how, self.serve.stop(how)))

    def _fault(self, where, kinds):
        if self._rough and self._dice.random() < SHARE_OF_FAULTS:
            self.faults[where] += 1
            return self._dice.choice(kinds)
        return None


def _with_own_figures(text, number):
    """So that no two people's work makes the same prompt."""
    return re.sub(r"\b(?:14|45|34|71)\b", str(number), text)
