"""Importing a Canvas zip of Word files, with no model: `python -m benchmarks.lms [ESSAYS...]`."""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.data_sets import read
from storage.documents import from_text
from tests.support import files
from tests.support.processes import OURS

PARAGRAPHS, SENTENCES = 5, 5


def essays(count: int) -> list[str]:
    """Students' sentences, drawn afresh for each essay: the public sets have too few whole essays of this length."""
    documents = (from_text(row["text"]) for row in read("argrewrite"))
    pool = sorted({document.quote(sentence) for document in documents for sentence in document.body_sentences})
    dice = random.Random(0)
    return ["\n\n".join(" ".join(dice.sample(pool, SENTENCES)) for _ in range(PARAGRAPHS)) for _ in range(count)]


def measure(folder: Path, count: int) -> None:
    texts = essays(count)
    members = {f"student_{1000 + n}_{90000 + n}_essay.docx": files.docx(text) for n, text in enumerate(texts)}
    (folder / "all.zip").write_bytes(files.zipped(members))
    environment = {name: value for name, value in os.environ.items() if not name.startswith(OURS)}
    environment |= {"RUBRICATE_DATA_DIR": str(folder / "data"), "PYTHONPATH": str(Path.cwd())}
    command = [sys.executable, "-m", "bot"]
    subprocess.run([*command, "assignment", "add", "Cars"], cwd=folder, env=environment, check=True)
    print(f"{count} essays of {sum(len(text.split()) for text in texts) / count:.0f} words")
    for which in ("first", "second"):
        started, memory, seconds = time.perf_counter(), 0, {}
        job = psutil.Popen([*command, "submissions", "import", "Cars", "all.zip"], cwd=folder, env=environment)
        while job.poll() is None:
            try:
                family = [job, *job.children(recursive=True)]
                memory = max(memory, sum(process.memory_info().rss for process in family))
                seconds |= {process.pid: sum(process.cpu_times()[:2]) for process in family}
            except psutil.Error:  # one has just ended
                continue
            time.sleep(0.2)
        print(
            f"The {which} import: {sum(seconds.values()):.1f} s of processor time, "
            f"{time.perf_counter() - started:.1f} s in all, {memory / 2**20:.0f} MB with the parsers' processes",
            flush=True,
        )


if __name__ == "__main__":
    for size in map(int, sys.argv[1:] or (30, 300)):
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch), size)
