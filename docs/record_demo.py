"""Records the demo's replies from the model that the settings name: `.venv/bin/python -m docs.record_demo`.

It follows the guide, and asks only for what has no recording. To record everything again, leave `{}` in replies.json.
"""

import json
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from bot import app, transports
from bot.demo.examples import COLUMN, CORRECTION, NEXT_ESSAY, PAPERS, SECOND_DRAFT, TO_CORRECT, upload
from bot.demo.playback import Playback
from bot.demo.recording import REPLIES, key_of, with_labels
from bot.demo.term import Term
from bot.sandbox import Sandbox
from bot.services import model_of
from bot.settings import Settings
from graphs.clients.replies import parse_reply
from graphs.clients.timing import RunTimer
from tests.support.people import Workspace

EXAMPLES = Path(__file__).parents[1] / "examples"
PATIENCE = 3600


class Recorder(Playback):
    """Asks the real model for whatever was not recorded by the last `save`. Of a letter's rounds, the last is kept."""

    def __init__(self):
        super().__init__()
        self._model, self._new = model_of(Settings()), {}

    def recorded(self, schema, messages):
        prompt = messages[1].text
        if (key := key_of(schema.__name__, prompt)) in self.replies:
            return self.replies[key]
        reply = parse_reply(schema, self._model.call(messages, schema, lambda: None, RunTimer()).text)
        self._new[key] = with_labels(reply.model_dump(), prompt)
        return self._new[key]

    def save(self):
        self.replies |= self._new
        (EXAMPLES / REPLIES).write_text(json.dumps(self.replies, indent=1, sort_keys=True, ensure_ascii=False) + "\n")


def second_draft(term, teacher):
    term.hand_in({"Student One": SECOND_DRAFT})


def correct_and_learn(term, teacher):
    term.correct(TO_CORRECT, CORRECTION)
    teacher.click(teacher.wait_for("You have edited the feedback"), "Learn from my edits")
    teacher.click(teacher.wait_for("I propose this", timeout=PATIENCE), "Accept or change")
    teacher.submit()
    teacher.wait_for("New reviews follow it")


def next_essay(term, teacher):
    term.hand_in({"Student Two": NEXT_ESSAY})


def reteach(term, teacher):
    def reports():
        return sum("What to reteach:" in message.text for message in teacher.messages())

    before = reports()
    teacher.click(teacher.open_home(), "What to reteach")
    teacher.workspace.wait_until(lambda: reports() > before, PATIENCE)


def compare_papers(term, teacher):
    teacher.command("/paper")
    teacher.submit({"Papers": [upload(path) for path in PAPERS]})
    thread = teacher.wait_for("Literature matrix of", timeout=PATIENCE).thread
    teacher.reply(thread, COLUMN)
    thread.wait_for("Added to the matrix", PATIENCE)


# The guide's own order, and then that of a visitor who puts the second draft off.
ROUTES = [
    [reteach, second_draft, reteach, correct_and_learn, next_essay, reteach, compare_papers],
    [correct_and_learn, next_essay, reteach, second_draft, reteach],
]


@contextmanager
def running(playback):
    """The app in this process with no model but `playback`, as its sandbox and a term that is yet to be set up."""
    with TemporaryDirectory() as folder, Sandbox(port=0) as sandbox:
        term = Term(sandbox, PATIENCE)
        settings = term.settings(Settings(openai_api_key=None, openai_base_url=None), Path(folder))
        with (
            app.running(settings, stand_in=playback.model_for) as bolt,
            transports.socket_mode(bolt, sandbox.app_token),
        ):
            yield sandbox, term


def record(route, recorder):
    with running(recorder) as (sandbox, term):
        term.set_up()
        recorder.save()
        for step in route:
            step(term, Workspace(sandbox).teacher)
            recorder.save()
            print(f"Recorded: {step.__name__}", flush=True)


if __name__ == "__main__":
    for route in ROUTES:
        record(route, Recorder())
