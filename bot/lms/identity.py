"""How an LMS says who someone is."""

import re
import unicodedata
from dataclasses import dataclass
from enum import StrEnum


class Scheme(StrEnum):
    CANVAS = "canvas"  # the user's id, which holds for every assignment
    ANONYMOUS = "canvas-anonymous"
    CANVAS_GROUP = "canvas-group"  # the id of the member under whom its work first came
    MOODLE = "moodle"  # a participant's number or a group's id, which may well be equal


@dataclass(frozen=True)
class Identity:
    scheme: Scheme
    number: str
    name: str = ""  # none under anonymous marking

    @property
    def label(self) -> str:
        nameless = "Participant" if self.scheme == Scheme.MOODLE else "Student"
        return self.name or f"{nameless} {self.number}"

    def __str__(self) -> str:
        """Return the name with the number, since two can share a name."""
        return f"{self.name} ({self.number})" if self.name and self.number else self.label


def folded_group(name: str) -> str:
    """Return what is left of a group's name in Moodle's zip. Its other signs count, as in 1.1 and 11."""
    return re.sub(r"""[\s_&<>"`|':\\/*?\u0300-\u036f]""", "", unicodedata.normalize("NFKD", name.casefold()))


def folded(name: str) -> str:
    """Return what is left of a name in a file's name, on any system."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))
