"""A class hands in while `rubricate serve` is stopped. Slack gives up on every message, and the deadline passes.

python -m benchmarks.catching_up [--messages N]
"""

import argparse
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from benchmarks.burst import essays
from bot.sandbox import Sandbox
from tests.support.classroom import announce
from tests.support.people import Thread, Workspace
from tests.support.processes import Serve

LATE = 5  # of the messages, which are sent after the deadline
HISTORY = ("conversations.history", "conversations.replies", "users.conversations")


def set_a_deadline(workspace: Workspace) -> float:
    """An assignment that closes in 15 to 75 s, and when that is. Work is on time to the end of its due minute."""
    minute = (time.time() + 15) // 60 * 60
    due = datetime.fromtimestamp(minute, ZoneInfo(workspace.sandbox.users[workspace.teacher.id].tz))
    announce(workspace, **{"Due date": f"{due:%Y-%m-%d}", "Due time": f"{due:%H:%M}"})
    return minute + 60


def seconds_for(action: Callable[[], object]) -> float:
    started = time.time()
    action()
    return time.time() - started


def receipts(thread: Thread) -> list[float]:
    return [float(message.ts) for message in thread.bot_messages if message.text.startswith("Got ")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--messages", type=int, default=50)
    options = parser.parse_args()
    *uploads, fresh = essays(options.messages + 1)
    with (
        tempfile.TemporaryDirectory() as folder,
        Sandbox(rate_limits=True, retry_delays=()) as sandbox,
        Serve(sandbox, Path(folder)) as serve,
    ):
        workspace = Workspace(sandbox)
        students = [workspace.add_student(f"Student {number}") for number in range(len(uploads))]
        serve.start()
        deadline = set_a_deadline(workspace)
        serve.settle()
        serve.stop()
        threads = []
        for number, (student, upload) in enumerate(zip(students, uploads, strict=True)):
            time.sleep(max(deadline - time.time(), 0) if number == len(uploads) - LATE else 0)
            threads.append(student.dm(files=[upload]))
        sandbox.wait_delivered()
        sandbox.delivery.retry_delays = (0, 60, 300)
        serve.start()
        started = time.time()
        time.sleep(10)  # by when history is being read no faster than its limit allows
        home = seconds_for(workspace.teacher.open_home)
        live = seconds_for(lambda: workspace.student.dm(files=[fresh]).wait_for("Got ", timeout=600))
        unread = sum(not receipts(thread) for thread in threads)
        serve.settle(timeout=1800)
        serve.stop()
        serve.start()  # which reads the same minutes again
        time.sleep(2)
        serve.settle(timeout=1800)

    counts = Counter(len(receipts(thread)) for thread in threads)
    late = [("marked late" in thread.text, float(thread.ts) >= deadline) for thread in threads]
    wrong = sum(marked != truly for marked, truly in late)
    reads = [call for call in sandbox.calls if call.method in HISTORY]
    refused = sum(call.error == "ratelimited" for call in reads)
    last = max((at for thread in threads for at in receipts(thread)), default=started) - started
    print(f"messages by their number of receipts: {dict(counts)}; the last {last:.0f} s after the start")
    print(f"sent late: {sum(truly for _, truly in late)}; marked late or on time wrongly: {wrong}")
    print(f"calls that read history, over two starts: {len(reads)}; turned away by a rate limit: {refused}")
    print(f"with {unread} still unread: Home in {home:.1f} s, and a new essay's receipt in {live:.1f} s")
    sys.exit(set(counts) != {1} or bool(wrong or refused))


if __name__ == "__main__":
    main()
