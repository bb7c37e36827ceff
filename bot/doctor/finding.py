"""The result of one check."""

from dataclasses import dataclass
from typing import Literal

Status = Literal["ok", "off", "warning", "failed"]


@dataclass(frozen=True)
class Finding:
    """One check's result.

    `off` is an optional part that is not set up. None holds a secret, so they are safe to share.
    """

    check: str
    status: Status
    detail: str
    fix: str = ""
