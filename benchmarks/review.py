"""One review, from the upload until it is in the thread: `python -m benchmarks.review`."""

import random
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import pytest

from benchmarks.marks_data import read
from bot.classroom.loop_statistics import loop_health
from bot.sandbox import Sandbox
from bot.services import TERMINAL, Services, connect
from tests.support import files
from tests.support.app import App
from tests.support.essay_replies import GOOD_ESSAY, script_essay
from tests.support.model_server import ModelServer
from tests.support.people import Workspace
from tests.support.processes import Serve

WORDS, RUNS, CLAIM_RUNS = 700, 20, 3
THINGS = (
    "library books, school pupils, bridge rivets, orchard trees, harbour boats, museum paintings, theatre seats, "
    "hospital beds, tower steps, market stalls, farm sheep, hotel rooms, choir singers, zoo animals, mill workers, "
    "cathedral windows"
)
FACTS = ["The town {} has {{}} {}.".format(*pair.split()) for pair in THINGS.split(",")]


def timed(workspace: Workspace, name: str, data: bytes) -> float:
    started = time.perf_counter()
    thread = workspace.add_student("Student").dm(files=[(name, data)])
    thread.wait_for("Your review", timeout=120)
    seconds = time.perf_counter() - started
    thread.wait_for_file(".docx")
    return seconds


def with_no_model(folder: Path) -> None:
    """Real essays that the process has not seen, against the real `rubricate serve` with a reading in its library."""
    texts = sorted({row["text"] for row in read("argrewrite")}, key=lambda text: abs(len(text.split()) - WORDS))
    with Sandbox() as sandbox, Serve(sandbox, folder) as serve:
        (folder / "cars.txt").write_text(texts.pop())
        serve.run("library", "add", "cars.txt").check_returncode()
        serve.start()
        workspace, memory = Workspace(sandbox), []
        timed(workspace, "warm.docx", files.docx(texts.pop()))
        for kind, essays in (("docx", texts[0 : 2 * RUNS : 2]), ("pdf", texts[1 : 2 * RUNS : 2])):
            seconds = []
            for text in essays:
                seconds.append(timed(workspace, f"essay.{kind}", getattr(files, kind)(text)))
                memory.append(serve.usage()[1])
            words = statistics.mean(len(text.split()) for text in essays)
            times = f"median {statistics.median(seconds):.2f} s, most {max(seconds):.2f} s"
            print(f"No model, {words:.0f} words, {kind}: {times}")
    print(f"Memory with the parsers' processes: at most {max(memory) / 2**20:.0f} MB")


def with_a_model(folder: Path, claims: int, parallel: int) -> tuple[float, float, float]:
    """Median seconds, and the calls and tokens of a review. Every fourth claim is false."""
    research, dice, seconds = Services.research, random.Random(0), []
    with Sandbox() as sandbox, ModelServer(delay=1, slots=32) as model, pytest.MonkeyPatch.context() as patch:
        patch.setattr(Services, "research", lambda *a, **k: replace(research(*a, **k), parallel=parallel))
        script_essay(model)
        app, workspace = App(sandbox, folder, patch), Workspace(sandbox)
        app.start(model)
        for run in range(CLAIM_RUNS + 1):
            figures = dice.sample(range(100, 999), claims)  # new each time, so that no reply is cached
            with connect(app.settings) as services:
                for number, (fact, figure) in enumerate(zip(FACTS, figures, strict=False)):
                    services.library.add_file(f"{number}.txt", fact.format(figure).encode(), owner=TERMINAL)
            stated = (
                fact.format(figure + (n % 4 == 0)) for n, (fact, figure) in enumerate(zip(FACTS, figures, strict=False))
            )
            essay = f"{GOOD_ESSAY}\n\n{' '.join(stated)}"
            seconds.append(timed(workspace, f"essay {run}.docx", files.docx(essay)))
        app.settle()
        [health] = loop_health(app.db)
        app.stop()
        checked_again = sum(prompt.count("<claim>") for prompt in model.prompts("SecondOpinions"))
        assert (health["attempts_a_run"], checked_again) == (1, len(seconds) * claims)
    return statistics.median(seconds[1:]), len(model.calls) / len(seconds), health["tokens_a_run"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        with_no_model(Path(folder, "none"))
        for claims in (8, 16):
            seconds, calls, tokens = with_a_model(Path(folder, f"{claims}"), claims, parallel=32)
            in_turn, *_ = with_a_model(Path(folder, f"{claims} in turn"), claims, parallel=1)
            print(
                f"{claims} claims: {seconds:.1f} s, {calls:.0f} calls, {tokens:,} tokens; "
                f"one after another {in_turn:.1f} s, so {in_turn / seconds:.1f} times as fast"
            )


if __name__ == "__main__":
    main()
