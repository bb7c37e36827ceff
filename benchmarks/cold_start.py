"""The processor time of one `rubricate review` in a new process, with no model.

python -m benchmarks.cold_start
python -m benchmarks.cold_start --beside ../0.1.0    in turn with another checkout
"""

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

TARGET = 0.5
CASES = {"text": ["essay.txt"], "Word, with a question": ["essay.docx", "--question", QUESTION]}


def processor_seconds(code: Path, folder: Path, arguments: list[str]) -> float:
    """User and system time. The parser's process outlives the command by an instant, so it is left out."""
    env = {name: value for name, value in os.environ.items() if not name.startswith((*OURS, "PYTHON"))}
    env |= {
        "PYTHONPATH": str(code),
        "PYTHONPYCACHEPREFIX": str(folder / "bytecode"),  # both sides compiled, as after an install
        "RUBRICATE_DATA_DIR": str(folder / f"data-{hash(code)}"),
    }
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "bot", "review", *arguments]
    subprocess.run(command, env=env, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--beside", type=Path, metavar="FOLDER")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    codes, shares = [ROOT, *([options.beside.resolve()] if options.beside else [])], []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "essay.txt").write_text(ESSAY)
        (folder / "essay.docx").write_bytes(files.docx(ESSAY))
        for code in codes:  # which compiles it and makes its data folder
            processor_seconds(code, folder, CASES["Word, with a question"])
        for case, arguments in CASES.items():
            runs = [[processor_seconds(code, folder, arguments) for code in codes] for _ in range(options.runs)]
            ours, *theirs = map(statistics.median, zip(*runs, strict=True))
            shares += [ours / seconds for seconds in theirs]
            print(f"{case}: median {ours:.2f} s", *(f"against {s:.2f} s, or {ours / s:.2f} of it" for s in theirs))
    sys.exit(f"Missed the target of {TARGET}." if max(shares, default=0) > TARGET else 0)


if __name__ == "__main__":
    main()
