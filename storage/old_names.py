"""Names of earlier releases that have moved, or whose job is gone, and the one mechanism that keeps them working.

A module with an entry here ends with `old_names.serve(__name__)`. Nothing is imported until an old name is used.
"""

import sys
from collections.abc import Iterable
from functools import wraps
from inspect import Parameter, signature
from pkgutil import resolve_name
from typing import Any

# Each old name, and what stands for it now. A former field of a class is read by a function of the
# instance, and written by that function's `set`.
MOVED: dict[str, str] = {
    "bot.classroom.standing:marked_review": "bot.old_names:marked_review",
    "bot.classroom.standing:summarise": "bot.old_names:summarise",
    "bot.listeners.cases:edit": "bot.listeners.marking:edit",
    "bot.listeners.cases:open_edit": "bot.listeners.marking:open_edit",
    "bot.turns.cases:next_case_id": "bot.old_names:next_case_id",
    "bot.turns.reviews:LAST_DRAFT": "bot.old_names:LAST_DRAFT",
    "bot.views.cases:edit_form": "bot.old_names:edit_form",
    "storage.records.classwork:Draft.summary": "bot.old_names:summary",
    "storage.records.classwork:Draft.teacher_marks": "bot.old_names:teacher_marks",
    "storage.records.classwork:Draft.teacher_comment": "bot.old_names:teacher_comment",
    "storage.records.classwork:Draft.approved_by": "bot.old_names:approved_by",
    "graphs.brief.writer:ANSWERS": "graphs.brief.finder:ANSWERS",
    "graphs.facts.rules:LIKELY": "graphs.facts._nearest:LIKELY",
    "graphs.facts.rules:NEAR": "graphs.facts._nearest:NEAR",
    "graphs.facts.verdicts:SecondOpinion": "bot.old_names:SecondOpinion",
    "graphs.essay.marking.estimators:from_model": "graphs.essay.marking.scale:from_model",
}


def serve(module_name: str) -> None:
    module = sys.modules[module_name]

    def moved(name: str) -> Any:
        if (home := MOVED.get(f"{module_name}:{name}")) is None:
            raise AttributeError(f"module {module_name!r} has no attribute {name!r}")
        return resolve_name(home)

    vars(module)["__getattr__"] = moved
    for old, home in MOVED.items():
        owner, _, field = old.rpartition(".")
        if owner.startswith(f"{module_name}:"):
            _restore_field(resolve_name(owner), field, home)


def former_field_among(instance: object, names: Iterable[str]) -> bool:
    kind = type(instance)
    return any(f"{kind.__module__}:{kind.__name__}.{name}" in MOVED for name in names)


def _restore_field(owner: Any, field: str, home: str) -> None:
    initialise, taken = owner.__init__, signature(owner.__init__)

    @wraps(initialise)
    def with_the_field(instance: object, *args: Any, **kwargs: Any) -> None:
        given = [kwargs.pop(field)] if field in kwargs else []
        initialise(instance, *args, **kwargs)
        for value in given:
            setattr(instance, field, value)

    parameters = [*taken.parameters.values(), Parameter(field, Parameter.KEYWORD_ONLY, default=None)]
    vars(with_the_field)["__signature__"] = taken.replace(parameters=parameters)
    owner.__init__ = with_the_field
    setattr(owner, field, property(lambda it: resolve_name(home)(it), lambda it, to: resolve_name(home).set(it, to)))
