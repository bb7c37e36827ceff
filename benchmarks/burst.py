"""Deadline night: a class hands in an assignment at once, by DM, to the real `rubricate serve`.

python -m benchmarks.burst                             300 essays in 10 s, under Slack's rate limits
python -m benchmarks.burst --essays 3000 --no-limits   ten times the essays, arriving at the same rate
"""

import argparse
import os
import re
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import count, cycle, islice
from pathlib import Path

from benchmarks.data_sets import read
from bot.sandbox import Sandbox
from bot.sandbox.api import METHODS
from bot.sandbox.rates import POSTS
from bot.sandbox.slack_objects import Upload
from tests.support import files
from tests.support.classroom import announce
from tests.support.essay_replies import EXAMPLES, script_essay
from tests.support.model_server import ModelServer
from tests.support.people import Thread, Workspace
from tests.support.processes import Serve

A_SECOND = 30  # essays
SLOTS = 32
RESULTS = ("Review of draft 1", "A teacher is looking")
SHARE = "files.completeUploadExternal"
MB = 2**20


def texts() -> Iterator[str]:
    """Real essays. Once they run out, each is joined to another's second half, so that no two are the same."""
    real = list(dict.fromkeys(row["text"] for row in read("ellipse")))
    yield from real
    for step in count(1):
        for first, second in zip(real, real[step:], strict=False):
            yield first[: first.find(" ", len(first) // 2)] + second[second.find(" ", len(second) // 2) :]


def essays(number: int) -> list[Upload]:
    makers = cycle([("essay.docx", files.docx), ("essay.pdf", files.pdf), ("essay.txt", str.encode)])
    return [(name, make(text)) for text, (name, make) in zip(islice(texts(), number), makers, strict=False)]


@contextmanager
def classroom(limits: bool = True) -> Iterator[tuple[Serve, ModelServer]]:
    with ExitStack() as stack:
        sandbox = stack.enter_context(Sandbox(rate_limits=limits, retry_delays=(0, 60, 300)))
        model = stack.enter_context(ModelServer(delay=1, slots=SLOTS))
        script_essay(model)
        serve = stack.enter_context(Serve(sandbox, Path(stack.enter_context(tempfile.TemporaryDirectory())), model))
        serve.run("library", "add", str(EXAMPLES / "reading.md")).check_returncode()  # so that facts are checked
        yield serve.start(), model
        sys.stderr.writelines(line for line in serve.log.splitlines(keepends=True) if re.search("WARNING|ERROR", line))


@dataclass
class Night:
    """What was seen from the first essay until the last job ended."""

    started: float = field(default_factory=time.time)
    threads: list[Thread] = field(default_factory=list)
    cpu: float = 0
    memory: int = 0
    disk: int = 0

    def watch(self, serve: Serve) -> None:
        self.cpu, resident = serve.usage()
        self.memory = max(self.memory, resident)


def hand_in(workspace: Workspace, serve: Serve, uploads: Sequence[Upload]) -> Night:
    students = [workspace.add_student(f"Student {number}") for number in range(len(uploads))]
    announce(workspace)
    serve.settle()
    for record in (workspace.sandbox.acks, workspace.sandbox.calls):
        record.clear()
    print(f"Sending {len(uploads)} essays to process {serve.process.pid}.", file=sys.stderr, flush=True)
    night, cpu, disk = Night(), serve.usage()[0], size_of(serve.data_dir)
    for number, (student, upload) in enumerate(zip(students, uploads, strict=True)):
        time.sleep(max(night.started + number / A_SECOND - time.time(), 0))
        night.threads.append(student.dm(files=[upload]))
        if not number % A_SECOND:
            night.watch(serve)
    while serve.ready and not serve.idle:
        night.watch(serve)
        time.sleep(0.5)
    night.cpu, night.disk = night.cpu - cpu, size_of(serve.data_dir) - disk
    return night


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


def report(night: Night, serve: Serve, model: ModelServer, limits: bool) -> dict[str, bool]:
    """Print the figures, and return whether each target was met."""
    sandbox, number = serve.sandbox, len(night.threads)
    said = [[(message, message.text) for message in thread.bot_messages] for thread in night.threads]
    results = [[m for m, text in thread if any(words in text for words in RESULTS)] for thread in said]
    reviewed = [float(m.ts) - night.started for thread in results for m in thread]
    received = [float(thread[0][0].ts) - night.started for thread in said]
    uploaded = [float(m.ts) - night.started for thread in said for m, _ in thread if m.files]
    told = sum(
        bool(re.search("essays? (is|are) waiting|ahead of yours", str(c.args))) for c in sandbox.calls if not c.error
    )
    acks = sorted(ack.seconds for ack in sandbox.acks)
    theirs = sorted(ack.seconds for ack in sandbox.acks if not ack.payload["event"].get("bot_id"))
    most = max(each[len(each) * 99 // 100] for each in (acks, theirs))
    made = Counter(call.method for call in sandbox.calls if not call.error)
    refused = Counter(call.method for call in sandbox.calls if call.error == "ratelimited")
    asked = sum(call.method in METHODS for call in sandbox.calls)
    floors = {
        "the model": len(model.calls) * model.delay / SLOTS,
        "the CPU": night.cpu / len(os.sched_getaffinity(0)),
        "posts": POSTS.floor(made["chat.postMessage"]) * limits,
    }
    floor = max(floors.values())
    files_floor = max(floor, METHODS[SHARE].rate.floor(made[SHARE]) * limits)
    checkpoints = serve.query("checkpoints", "SELECT count(DISTINCT thread_id) FROM checkpoints")[0][0]
    paused = serve.query("records", "SELECT count(*) FROM runs WHERE state = 'paused'")[0][0]

    print(f"{number} essays; {len(model.calls)} model calls; Slack calls: {dict(made)}")
    print(f"calls turned away by a rate limit: {refused.total()} of {asked}, {dict(refused)}")
    print(f"{len(acks)} acknowledgements: 99% within {most:.2f} s, the slowest {acks[-1]:.2f} s")
    print(f"students by their number of reviews: {dict(Counter(map(len, results)))}; told of the wait: {told}")
    print("floors: " + ", ".join(f"{name} {seconds:.0f} s" for name, seconds in floors.items()))
    print(f"receipts: half {sorted(received)[number // 2]:.0f} s, all {max(received):.0f} s")
    for name, times, least in (("reviews posted", reviewed, floor), ("files uploaded", uploaded, files_floor)):
        first, half, last = min(times), sorted(times)[len(times) // 2], max(times)
        print(f"{name}: first {first:.0f} s, half {half:.0f} s, all {last:.0f} s", end=", ")
        print(f"{last / least:.2f} times the floor of {least:.0f} s")
    print(f"an essay: {max(uploaded) / number:.3f} s, {night.cpu / number:.3f} s of CPU,", end=" ")
    print(f"{night.disk / number / 1024:.0f} kB of disk")
    print(f"memory: {night.memory / MB:.0f} MB; runs with checkpoints: {checkpoints}, of which paused: {paused}")
    return {
        "acknowledgements": acks[-1] < 3 and most < 1,
        "one review each": all(len(thread) == 1 for thread in results),
        "calls turned away": refused.total() < 0.05 * asked,
        "memory": night.memory < 1.5e9,
        "checkpoints": checkpoints == paused,
        "reviews' time": not limits or max(reviewed) < 1.5 * floor,
        "files' time": not limits or max(uploaded) < 1.5 * files_floor,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--essays", type=int, default=300)
    parser.add_argument("--limits", action=argparse.BooleanOptionalAction, default=True, help="Slack's rate limits")
    options = parser.parse_args()
    uploads = essays(options.essays)
    with classroom(options.limits) as (serve, model):
        night = hand_in(Workspace(serve.sandbox), serve, uploads)
        missed = [target for target, met in report(night, serve, model, options.limits).items() if not met]
    sys.exit(f"Missed: {', '.join(missed)}." if missed else 0)


if __name__ == "__main__":
    main()
