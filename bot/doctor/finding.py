"""The result of one check."""

from dataclasses import dataclass
from typing import Literal

Status = Literal["ok", "off", "warning", "failed"]


@dataclass(frozen=True)
class Finding:
    """`off` is an optional part that is not set up. No finding holds a secret, so the list is safe to share."""

    check: str
    status: Status
    detail: str
    fix: str = ""
