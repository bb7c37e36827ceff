"""Kill the real `rubricate serve` again and again while people use it: `python -m benchmarks.kills`."""

import argparse
import signal
import sys
import tempfile
from collections import Counter
from itertools import cycle
from pathlib import Path

from tests.support.storm import TROUBLES, Storm, storm
from tests.support.storm_checks import breaches
from tests.support.storm_seminar import MARKED, OVERTAKEN
from tests.support.storm_workshop import LET_GO

STARTING = 7  # one kill in this many comes while the app starts
TROUBLED = 5  # one start in this many meets a failure that needs a person
LONG = 3  # one stop in this many outlasts Slack's retries


def report(weather: Storm) -> None:
    sent = Counter(sent.kind for sent in weather.sent if sent.acknowledged)
    decided = sum(clicks.acknowledged for clicks in weather.clicks.values())
    answers = sum(map(len, weather.model.answered.values()))
    print(f"kills: {dict(Counter(how.name for how, _ in weather.exits))}; jobs cut short: {weather.jobs_cut_short}")
    print(f"faults: {dict(weather.faults)}")
    print(f"troubles: {dict(weather.troubles)}; messages that Slack never delivered: {weather.undelivered}")
    pupils, grades = weather.seminar.pupils, "SELECT origin, count(*) FROM grades GROUP BY origin"
    print(f"drafts handed in: {sum(p.drafts for p in pupils)}, by {sum(bool(p.drafts) for p in pupils)} students")
    print(f"second drafts that the third overtook: {sum(pupil.times_told(OVERTAKEN) for pupil in pupils)}")
    print(f"grades: {dict(weather.serve.query('records', grades))}")
    print(f"acknowledged: {dict(sent)}, and decisions on {decided} cards before the last start")
    print(f"exports: {sum((p.exports for p in pupils), Counter())}; what to reteach: {weather.seminar.reteachings}")
    writers = [writer for writer in weather.workshop.writers if writer.drafts]
    released, in_word = (sum(writer.times_told(words) for writer in writers) for words in (LET_GO, MARKED))
    print(f"drafts with held feedback: {len(writers)}; released: {released}; marked in Word: {in_word}")
    print(f"model calls answered: {answers}, of which again after a kill: {answers - len(weather.model.answered)}")
    print(f"jobs that failed for good and were retried: {len(weather.retried)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="a new folder in which to keep the data, log and messages"
    )
    options = parser.parse_args()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it, and so would `serve`
    with (
        tempfile.TemporaryDirectory() as folder,
        storm(options.keep or Path(folder), options.seed, pupils=options.kills) as weather,
    ):
        troubles = cycle(TROUBLES)
        weather.open_a_case()
        for number in range(1, options.kills + 1):
            if number % STARTING:
                weather.live_and_die(None if number % TROUBLED else next(troubles))
            else:
                weather.die_starting()
            if not number % LONG:
                weather.stay_down()
            print(f"kill {number}", end="\r", file=sys.stderr)
        found = breaches(weather)
        report(weather)
        if options.keep:
            (options.keep / "slack.txt").write_text(weather.people.transcript(list(weather.sandbox.channels)))
    print(*found, f"breaches: {len(found)}", sep="\n")
    sys.exit(bool(found))


if __name__ == "__main__":
    main()
