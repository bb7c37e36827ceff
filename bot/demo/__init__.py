"""The example class that `rubricate demo` opens on, and the scripted server that plays its model."""

from importlib.resources import files

EXAMPLES = files("bot") / "examples"
