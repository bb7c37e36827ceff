"""How near a matrix comes to the time that its calls need: `python -m benchmarks.matrix_speed [--delay S --slots N]`.

The papers are the trials' HTML files, each copy made different. The model is scripted, and fills five columns.
"""

import argparse
import math
import tempfile
import time
from pathlib import Path

from benchmarks.data_sets import read
from benchmarks.papers_speed import cpu_seconds
from benchmarks.scratch import scratch_services
from bot.actions.fill_matrix import fill_matrix, listed
from bot.reports.matrix_files import matrix_files
from bot.settings import Settings
from tests.support.model_server import ModelServer
from tests.support.paper_replies import script_paper


def timed(papers: int, delay: float, slots: int) -> tuple[float, float, float]:
    """Returns the seconds from files to the sheet, the least that the calls allow, and the processor's seconds."""
    trials = [row["html"] for row in read("trials")[:20]]
    with ModelServer(delay, slots) as server, tempfile.TemporaryDirectory() as folder:
        script_paper(server)
        files = [Path(folder, f"{number}.html") for number in range(papers)]
        for number, file in enumerate(files):
            file.write_text(f"<p>This is copy {number}.</p>{trials[number % len(trials)]}", "utf-8")
        with scratch_services(
            Settings.model_construct(openai_base_url=server.url, model_concurrency=slots)
        ) as services:
            started, cpu = time.perf_counter(), cpu_seconds()
            rows = list(fill_matrix(services, listed(services, [*map(str, files)]), []))
            assert all(build() for build in matrix_files(rows).values())
            seconds, cpu = time.perf_counter() - started, cpu_seconds() - cpu
        assert all(len(row.cells) == 5 and all(cell.answer for cell in row.cells) for row in rows)
        return seconds, math.ceil(len(server.calls) / slots) * delay, cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--delay", type=float, default=5, help="seconds that a call takes")
    parser.add_argument("--slots", type=int, default=4, help="calls at once")
    options = parser.parse_args()
    timed(4, 0, options.slots)  # warms the imports and the parsers' processes
    times = []
    for papers in (20, 200):
        seconds, floor, cpu = timed(papers, options.delay, options.slots)
        print(
            f"{papers} papers: {seconds:.1f} s, {seconds / floor:.2f} times the floor of {floor:g} s; CPU {cpu:.1f} s"
        )
        times.append(seconds)
    print(f"ten times the papers took {times[1] / times[0]:.1f} times as long")


if __name__ == "__main__":
    main()
