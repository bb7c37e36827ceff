"""Every public Python name of every release can still be called as it was."""

from pathlib import Path
from pkgutil import resolve_name

import pytest

from storage.old_names import MOVED
from tests.stored.public_names import parameters

LISTS = sorted((Path(__file__).parent / "public").glob("*.txt"))


def fault_of(line):
    name, _, signature = line.partition(" ")
    try:
        thing = resolve_name(name)
    except (AttributeError, ImportError):
        return None if is_a_field(name) else "gone"
    return signature and difference(signature.strip("()").split(), parameters(thing))


def is_a_field(name):
    """A field with no default is no attribute of its class."""
    owner, _, field = name.rpartition(".")
    return ":" in owner and any(field in getattr(c, "__annotations__", {}) for c in resolve_name(owner).__mro__)


def difference(old, new):
    def by_position(written):
        end = next((n for n, name in enumerate(written) if name.startswith("*")), len(written))
        return [name.rstrip("=") for name in written[:end]]

    if by_position(new)[: len(by_position(old))] != by_position(old):
        return f"its positional arguments are now {by_position(new)}"
    lost = [name for name in old if name != "*" and name not in new and f"{name}=" not in new]
    required = [name for name in new if not name.startswith("*") and not name.endswith("=") and name not in old]
    return (lost and f"it no longer takes {lost}") or (required and f"it now needs {required}")


@pytest.mark.parametrize("names", LISTS, ids=lambda file: file.stem)
def test_every_name_and_signature_still_works(names):
    faults = {line: fault for line in names.read_text().splitlines() if (fault := fault_of(line))}

    assert faults == {}, "leave the name working, or add it to storage/old_names.py"


@pytest.mark.parametrize(
    "line",
    [
        "storage.records:vanished",
        "storage.records.runs:Run.vanished",
        "storage.records.runs:cases_of (run_id db)",
        "storage.records.runs:cases_of (db run_id=)",
        "storage.records.runs:cases_of (db run_id * state=)",
    ],
)
def test_a_broken_promise_would_be_noticed(line):
    assert fault_of(line)


def test_the_table_holds_only_names_that_were_released():
    released = {line.partition(" ")[0] for names in LISTS for line in names.read_text().splitlines()}

    assert MOVED.keys() <= released
    assert all(map(resolve_name, MOVED.values()))
