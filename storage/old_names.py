"""Names of earlier releases that have moved, or whose job is gone, and the one mechanism that keeps them working.

A module with an entry here ends with `old_names.serve(__name__)`. Nothing is imported until an old name is used.
"""

import sys
from pkgutil import resolve_name
from typing import Any

# Each old name, and what stands for it now. An attribute of a class is served by a function of the instance.
MOVED: dict[str, str] = {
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
        owner, _, attribute = old.rpartition(".")
        if owner.startswith(f"{module_name}:"):
            setattr(resolve_name(owner), attribute, _computed(home))


def _computed(home: str) -> property:
    return property(lambda instance: resolve_name(home)(instance))
