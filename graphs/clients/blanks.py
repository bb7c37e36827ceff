"""A prompt with markers in the place of what says who wrote it, and filling them in again in the reply."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

_MARKER = re.compile(r"\[?\b((?:NAME|NUMBER|EMAIL)\d+)\b]?")
_EXPLAINED = (
    "A marker in square brackets that starts NAME, NUMBER or EMAIL hides words that could identify the writer, who did "
    "not type it. Copy one as it is if you quote it. Never remark on one, or guess what it hides."
)


@dataclass(frozen=True)
class Blanked:
    text: str
    hidden: Mapping[str, str] = field(default_factory=dict)  # by marker

    @property
    def explained(self) -> str:
        """The text, and what its markers are if it has any."""
        return f"{self.text}\n\n{_EXPLAINED}" if self.hidden else self.text

    def restored(self, value: Any) -> Any:
        """Return a JSON value with each marker's words back, so that a quotation is found where the writer put it."""
        match value:
            case str() if self.hidden:
                return _MARKER.sub(lambda found: self.hidden.get(f"[{found[1]}]", found[0]), value)
            case list():
                return [self.restored(item) for item in value]
            case dict():
                return {key: self.restored(item) for key, item in value.items()}
        return value
