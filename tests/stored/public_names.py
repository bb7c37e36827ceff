"""Lists the public Python names with their signatures: `python -m tests.stored.public_names`, once for each release."""

import ast
import importlib
import inspect
from enum import Enum
from pathlib import Path

PACKAGES = ("bot", "graphs", "storage", "rubricate")
STARS = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}


def parameters(thing):
    """As they are written, with `=` after one that has a default."""
    written = []
    for parameter in inspect.signature(thing).parameters.values():
        if parameter.kind == parameter.KEYWORD_ONLY and not any(name.startswith("*") for name in written):
            written.append("*")
        optional = "=" * (parameter.default is not parameter.empty)
        written.append(STARS.get(parameter.kind, "") + parameter.name + optional)
    return written


def public_names(root):
    for file in sorted(file for package in PACKAGES for file in (root / package).rglob("*.py")):
        parts = file.relative_to(root).with_suffix("").parts
        named = [part for part in parts if part != "__init__"]
        if "migrations" in named[:-1] or any(part.startswith("_") for part in named):
            continue
        module = importlib.import_module(".".join(named))
        tree = ast.parse(file.read_bytes())
        for name in dict.fromkeys([*_defined(tree), *getattr(module, "__all__", ())]):
            yield _line(f"{module.__name__}:{name}", getattr(module, name))
        for node in tree.body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                owner = getattr(module, node.name)
                for name in _defined(node):
                    yield _line(f"{module.__name__}:{node.name}.{name}", getattr(owner, name, None))


def _defined(parent):
    for node in parent.body:
        targets = getattr(node, "targets", [getattr(node, "target", None)])
        assigned = [name.id for target in targets if target for name in ast.walk(target) if isinstance(name, ast.Name)]
        names = assigned if isinstance(node, ast.Assign | ast.AnnAssign) else [getattr(node, "name", "_")]
        yield from (name for name in names if not name.startswith("_"))


def _line(name, thing):
    ours = getattr(thing, "__module__", "").startswith(PACKAGES)
    if ours and callable(thing) and not (inspect.isclass(thing) and issubclass(thing, Enum)):
        try:
            return f"{name} ({' '.join(parameters(thing))})"
        except ValueError:  # an exception or a typed dictionary, which takes anything
            pass
    return name


if __name__ == "__main__":
    print(*public_names(Path.cwd()), sep="\n")
