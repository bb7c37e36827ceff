"""Damaged essays, rubrics and sheets through their readers: `python -m benchmarks.fuzz [--first SEED] [--cases N]`.

Parsers keep their own caps. What runs outside them gets 5 s of processor time a file, and 2 GB. Linux only.
"""

import argparse
import resource
import signal
import sys
import tempfile
import traceback
from collections import Counter

from graphs.clients.model import ModelSession
from storage.errors import Refused
from storage.records import Database
from tests.support.fuzz import SEEDS, attempt, case

SECONDS, MEMORY = 5, 2 * 1024**3


def too_slow(*_: object) -> None:
    raise RuntimeError(f"over {SECONDS} s")


def outcome(kind: str, seed: int, session: ModelSession) -> str:
    name, data = case(SEEDS[kind], seed)
    signal.setitimer(signal.ITIMER_PROF, SECONDS)
    try:
        attempt(kind, name, data, session)
    except Refused as refusal:
        return (
            "stopped by a parser's cap" if " it took over " in str(refusal) or "memory" in str(refusal) else "refused"
        )
    except Exception:
        print(f"{kind} {seed}, {name}: {traceback.format_exc(limit=-3)[:900]}", flush=True)
        return "failed"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return "read"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--cases", type=int, default=2000, help="of each kind")
    options, failed = parser.parse_args(), 0
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    signal.signal(signal.SIGPROF, too_slow)
    with tempfile.TemporaryDirectory() as folder:
        session = ModelSession(None, Database(f"sqlite:///{folder}/records.sqlite"), owner="fuzz")
        for kind in SEEDS:
            counts = Counter(outcome(kind, options.first + n, session) for n in range(options.cases))
            print(f"{kind}: {', '.join(f'{count} {name}' for name, count in counts.most_common())}", flush=True)
            failed += counts["failed"]
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
