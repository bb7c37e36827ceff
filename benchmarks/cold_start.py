"""The processor time of one `rubricate review` in a new process, with no model: `python -m benchmarks.cold_start`."""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support import files
from tests.support.essay_replies import ESSAY, QUESTION
from tests.support.processes import OURS, ROOT

CASES = {"text": ["essay.txt"], "Word, with a question": ["essay.docx", "--question", QUESTION]}


def processor_seconds(folder: Path, arguments: list[str]) -> float:
    """User and system time. The parser's process outlives the command by an instant, so it is left out."""
    env = {name: value for name, value in os.environ.items() if not name.startswith((*OURS, "PYTHON"))}
    env |= {
        "PYTHONPATH": str(ROOT),
        "PYTHONPYCACHEPREFIX": str(folder / "bytecode"),  # compiled, as after an install
        "RUBRICATE_DATA_DIR": str(folder / "data"),
    }
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "bot", "review", *arguments]
    subprocess.run(command, env=env, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "essay.txt").write_text(ESSAY)
        (folder / "essay.docx").write_bytes(files.docx(ESSAY))
        processor_seconds(folder, CASES["Word, with a question"])  # which compiles the code and makes the data folder
        for case, arguments in CASES.items():
            runs = [processor_seconds(folder, arguments) for _ in range(options.runs)]
            print(f"{case}: median {statistics.median(runs):.2f} s")


if __name__ == "__main__":
    main()
