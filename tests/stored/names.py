"""The names that outlive a release, in checkpoints, in queued jobs and in old Slack messages."""

import ast
from pathlib import Path

import bot.features.wiring
from bot.features.intake.ids import Choice
from bot.jobs.durable import APPLICATION_VERSION
from bot.jobs.names import JobName, Queue
from bot.slack.ids import SEPARATOR, Action, Form
from graphs.brief import graph as brief
from graphs.essay import graph as essay
from graphs.facts import graph as facts
from graphs.paper import graph as paper


def stored_names():
    graphs = {
        "essay": essay.build(None),
        "facts": facts.build(),
        "paper": paper.build(None),
        "brief": brief.build(None),
    }
    return {
        f"jobs version {APPLICATION_VERSION}",
        *(f"queue {name}" for name in Queue),
        *(f"job {name}" for name in members_of(JobName)),
        *(f"{kind.__name__.lower()} {name}" for kind in (Action, Form) for name in members_of(kind)),
        *(f"node {workflow} {node}" for workflow, graph in graphs.items() for node in graph.builder.nodes),
        *(f"state {workflow} {key}" for workflow, graph in graphs.items() for key in graph.builder.channels),
        *_button_values(),
        *(f"choice {word}" for word in Choice),
    }


def members_of(kind):
    """Every feature's ids of one kind."""
    return [member for ids in kind.__subclasses__() for member in ids]


def _button_values():
    """Each button's value as a shape: its fixed words, with ? for a part that varies and * for several."""
    enums = {ids.__name__: ids for ids in Action.__subclasses__()}
    for file in Path(bot.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            match node:
                case ast.Call(func=ast.Name("button"), args=[_, ast.Attribute(ast.Name(ids), action), *parts]):
                    yield f"value {enums[ids][action]} {SEPARATOR.join(map(_shape, parts))}"


def _shape(part):
    return str(part.value) if isinstance(part, ast.Constant) else "*" if isinstance(part, ast.Starred) else "?"
