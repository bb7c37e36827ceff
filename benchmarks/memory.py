"""The memory of one `rubricate serve` as it reviews essay after essay, each of them different.

python -m benchmarks.memory    after 3,000 essays, against that after 300
"""

import argparse
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import psutil

from benchmarks.burst import MB, RESULTS, essays
from bot.sandbox import Sandbox
from bot.sandbox.slack_objects import Upload
from tests.support.classroom import announce
from tests.support.essay_replies import EXAMPLES, script_essay
from tests.support.model_server import ModelServer
from tests.support.people import Workspace
from tests.support.processes import Serve

WAVE = 30  # essays sent at once, which is enough to keep every reviewer busy
TARGET = 1.1


def waves(serve: Serve, model: ModelServer, uploads: Sequence[Upload]) -> Iterator[tuple[int, float, float]]:
    """After each wave: the essays reviewed so far, and the megabytes of the process, alone and with its parsers."""
    workspace = Workspace(serve.sandbox)
    students = [workspace.add_student(f"Student {number}") for number in range(len(uploads))]
    announce(workspace)
    for done in range(WAVE, len(uploads) + 1, WAVE):
        threads = [students[number].dm(files=[uploads[number]]) for number in range(done - WAVE, done)]
        serve.settle(timeout=1800)
        if unreviewed := [thread for thread in threads if not any(words in thread.text for words in RESULTS)]:
            print(f"{len(unreviewed)} essays got no review, as in:\n{unreviewed[0].text[-300:]}", file=sys.stderr)
        for record in (serve.sandbox.acks, serve.sandbox.calls, model.calls):
            record.clear()
        yield done, psutil.Process(serve.process.pid).memory_info().rss / MB, serve.usage()[1] / MB


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--essays", type=int, default=3000, help=f"a multiple of {10 * WAVE}")
    options = parser.parse_args()
    if options.essays % (10 * WAVE) or options.essays < 1:
        parser.error(f"--essays must be a multiple of {10 * WAVE}")
    seen = {}
    with ExitStack() as stack:
        sandbox, model = stack.enter_context(Sandbox(retry_delays=[5] * 100)), stack.enter_context(ModelServer())
        script_essay(model)
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        serve = stack.enter_context(Serve(sandbox, folder, model))
        serve.run("library", "add", str(EXAMPLES / "reading.md")).check_returncode()  # so that facts are checked
        for done, alone, in_all in waves(serve.start(), model, essays(options.essays)):
            seen[done] = alone
            print(f"{done} essays: {alone:.0f} MB, {in_all:.0f} MB with the parsers; {serve.usage()[0]:.0f} s of CPU")
            sys.stdout.flush()
        [(reviews,)] = serve.query("records", "SELECT count(*) FROM runs WHERE state IN ('done', 'paused')")
    early, late = seen[options.essays // 10], seen[options.essays]
    print(f"{reviews} reviews. After {options.essays}: {late / early:.2f} times that after {options.essays // 10}.")
    sys.exit(f"Missed the target of {TARGET} times." if late > TARGET * early else 0)


if __name__ == "__main__":
    main()
