"""The rules of the source that import-linter cannot state."""

import ast
from pathlib import Path

import pytest

from bot.features.wiring import HANDLERS
from bot.jobs.names import JobName
from bot.slack.ids import Action, Form
from tests.stored.names import members_of

ROOT = Path(__file__).parents[1]
SOURCE = ("bot", "graphs", "rubricate", "storage")
GUARDED = {"Draft", "Run", "Case"}
# The functions of `storage` that write those rows, and the methods of `Database` that write any row.
STORAGE_WRITERS = {"close_case"}
WRITES = {"add", "put", "change", "delete"}


def files_in(*folders):
    return sorted(file for folder in folders for file in (ROOT / folder).rglob("*.py"))


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def private_imports(tree):
    """Yield each private name that is imported, or reached through a name that was imported from the project."""
    imported = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and (node.level or node.module.split(".")[0] in (*SOURCE, "tests")):
            imported |= {alias.asname or alias.name for alias in node.names if alias.name.islower()}
            yield from (alias.name for alias in node.names if is_private(alias.name))
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(ast.Name(owner), name) if owner in imported and is_private(name):
                yield f"{owner}.{name}"


def guarded_writes(tree):
    """Yield each call that makes or writes a draft, a run or a case.

    With no types to go by, a row is known by how it is named: `run`, `case`, `draft`, `old_run`, `work.draft`.
    """
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Name(name)) if name in GUARDED | STORAGE_WRITERS:
                yield ast.unparse(node)
            case ast.Call(ast.Name("update" | "delete" | "insert"), [ast.Name(table)]) if table in GUARDED:
                yield ast.unparse(node)
            case ast.Call(ast.Attribute(ast.Name("db") | ast.Attribute(attr="db"), method), [row, *_]):
                if method in WRITES and names_a_guarded_row(row):
                    yield ast.unparse(node)


def names_a_guarded_row(node):
    match node:
        case ast.Name(name) | ast.Attribute(attr=name):
            return name.rpartition("_")[2].capitalize() in GUARDED
        case ast.Call(func, args):
            return names_a_guarded_row(func) or any(isinstance(a, ast.Name) and a.id in GUARDED for a in args)
    return False


def found_by(check, files):
    return [f"{file.relative_to(ROOT)}: {what}" for file in files for what in check(ast.parse(file.read_bytes()))]


def test_no_modules_name_starts_with_an_underscore():
    paths = (file.relative_to(ROOT).with_suffix("") for file in files_in(*SOURCE, "tests", "benchmarks"))

    assert [path for path in paths if any(map(is_private, path.parts))] == []


def test_no_module_imports_anothers_private_name():
    assert found_by(private_imports, files_in(*SOURCE, "benchmarks")) == []


def test_only_the_classroom_and_actions_write_drafts_runs_and_cases():
    others = set(files_in("bot", "rubricate")) - set(files_in("bot/classroom", "bot/actions"))

    assert found_by(guarded_writes, sorted(others)) == []


@pytest.mark.parametrize(
    ("check", "breach"),
    [
        (private_imports, "from bot.slack.blocks import _fitted"),
        (private_imports, "from bot.slack import blocks\nblocks._fitted([])"),
        (guarded_writes, "Run(id='1')"),
        (guarded_writes, "bot.db.change(run, state='done')"),
        (guarded_writes, "db.change(work.draft, withdrawn=True)"),
        (guarded_writes, "bot.db.add(pause_case(run))"),
        (guarded_writes, "bot.db.change(bot.db.get(Run, job.id), loop=1)"),
        (guarded_writes, "session.execute(update(Case).values(state='open'))"),
    ],
)
def test_the_checks_above_notice_a_breach(check, breach):
    assert list(check(ast.parse(breach)))


@pytest.mark.parametrize("kind", [Action, Form, JobName])
def test_no_two_features_declare_the_same_id(kind):
    ids = members_of(kind)

    assert len(ids) == len(set(ids))


def test_every_job_has_a_handler():
    assert set(members_of(JobName)) == set(HANDLERS)
