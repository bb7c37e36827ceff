"""One review with no model, from the upload until it is in the thread: `python -m benchmarks.review`."""

import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.data_sets import read
from bot.sandbox import Sandbox
from tests.support import files
from tests.support.people import Workspace
from tests.support.processes import Serve

WORDS, RUNS = 700, 20


def timed(workspace: Workspace, name: str, data: bytes) -> float:
    started = time.perf_counter()
    thread = workspace.add_student("Student").dm(files=[(name, data)])
    thread.wait_for("Your review", timeout=120)
    seconds = time.perf_counter() - started
    thread.wait_for_file(".docx")
    return seconds


def measure(folder: Path) -> None:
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


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        measure(Path(folder))
