"""A class hands in at once, to the real `rubricate serve`, and the model cannot keep up.

python -m benchmarks.model_limits tokens                   200 essays under a limit on tokens a minute
python -m benchmarks.model_limits slot                     12 essays on a server that takes one call at a time
python -m benchmarks.model_limits slot --code ../0.1.0     the same for another checkout
"""

import argparse
import json
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.burst import RESULTS, essays, hand_in, script_any_release
from bot.sandbox import Sandbox
from tests.support.essay_replies import EXAMPLES
from tests.support.model_server import ModelServer, TokenLimit
from tests.support.people import Workspace
from tests.support.processes import ROOT, Serve

TARGET = 1.2  # times the floor


def review_all(model: ModelServer, number: int, code: Path, **settings: str) -> tuple[int, float]:
    """How many essays got all that the model gives, and the seconds until the last review was posted."""
    script_any_release(model)
    with (
        Sandbox(retry_delays=[5] * 100) as sandbox,
        tempfile.TemporaryDirectory() as folder,
        Serve(sandbox, Path(folder), model, **settings) as serve,
    ):
        serve.env["PYTHONPATH"] = str(code.resolve())
        serve.run("library", "add", str(EXAMPLES / "reading.md")).check_returncode()  # so that facts are checked
        night = hand_in(Workspace(sandbox), serve.start(), essays(number))
        reviews = [json.loads(row) for (row,) in serve.query("records", "SELECT result FROM runs WHERE kind = 'essay'")]
        posted = [m for thread in night.threads for m in thread.bot_messages if any(w in m.text for w in RESULTS)]
        for notes, count in Counter(str(r and r["notes"]) for r in reviews if not is_whole(r)).items():
            print(f"{count} fell short, with the notes {notes}")
        return sum(map(is_whole, reviews)), max(float(message.ts) for message in posted) - night.started


def is_whole(review: dict) -> bool:
    marks = (review or {}).get("marks")
    return bool(marks) and not review["can_retry"] and all(mark["model_score"] is not None for mark in marks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("limit", choices=["tokens", "slot"])
    parser.add_argument("--essays", type=int)
    parser.add_argument("--a-minute", type=int, default=300_000, metavar="TOKENS")
    parser.add_argument("--call-seconds", type=float, default=0.5, help="of a call, on the server with one slot")
    parser.add_argument("--run-seconds", default="8", help="RUBRICATE_RUN_SECONDS, on that server")
    parser.add_argument("--code", type=Path, default=ROOT, metavar="FOLDER", help="the checkout to measure")
    options = parser.parse_args()
    if options.limit == "tokens":
        with ModelServer(delay=1) as model:
            number, model.limit = options.essays or 200, (limit := TokenLimit(options.a_minute))
            whole, seconds = review_all(model, number, options.code)
        floor = (limit.spent - limit.size) / limit.a_second
        print(f"{limit.spent:,} tokens at {options.a_minute:,} a minute; {limit.refused} calls got 429")
        if floor <= 0:
            sys.exit("The limit was never reached. Send more essays, or lower it.")
    else:
        with ModelServer(delay=options.call_seconds, slots=1) as model:
            number = options.essays or 12
            whole, seconds = review_all(model, number, options.code, RUBRICATE_RUN_SECONDS=options.run_seconds)
        floor = len(model.calls) * model.delay
    print(f"{whole} of {number} essays got the model's marks and notes, from {len(model.calls)} calls")
    print(f"all posted in {seconds:.0f} s, {seconds / floor:.2f} times the floor of {floor:.0f} s")
    sys.exit("Missed the target." if whole < number or (options.limit == "tokens" and seconds > TARGET * floor) else 0)


if __name__ == "__main__":
    main()
