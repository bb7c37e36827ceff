"""How text is drawn, and the one rule for whether a reader could see it."""

import re
from dataclasses import dataclass, replace
from typing import Any

from storage.documents.document import BlockKind

SMALLEST_SIZE = 4  # in points
LEAST_CONTRAST = 0.1
TYPEWRITER = re.compile(r"(?i)mono(?!type)|courier|consol|menlo|monaco|code|cmtt|sftt|txtt|nimbusmon|typewriter")


@dataclass(frozen=True)
class Look:
    """How text is drawn. Shades run from 0 (black) to 1 (white), and are None where they are automatic or unknown."""

    ink: float | None = None
    paper: float | None = 1
    size: float = 12
    hidden: bool = False
    rise: int = 0  # 1 if raised, -1 if lowered
    font: str = ""
    style: str = ""  # the paragraph's, with those that it is based on
    indent: float = 0  # of the whole paragraph, in points
    hanging: bool = False
    kind: BlockKind | None = None  # what an element around the text says that it is

    @property
    def unseen(self) -> bool:
        faint = self.ink is not None and self.paper is not None and abs(self.ink - self.paper) < LEAST_CONTRAST
        return self.hidden or faint or self.size < SMALLEST_SIZE

    def but(self, **changes: Any) -> "Look":
        return replace(self, **changes) if changes else self


def shade(red: float, green: float, blue: float) -> float:
    """How light a colour is, from 0 to 1."""
    return (0.3 * red + 0.59 * green + 0.11 * blue) / 255


def shade_of(colour: str) -> float | None:
    """The shade of a colour as CSS writes it, or None if it is not one."""
    from PIL.ImageColor import getrgb

    try:
        return shade(*getrgb(colour.strip())[:3])
    except ValueError:
        return None
