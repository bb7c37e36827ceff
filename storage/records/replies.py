"""The one cache: answers that were paid for, by a digest of what was asked."""

import time
from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from storage.records.database import Row


class Reply(Row):
    __tablename__ = "replies"

    body: Mapped[dict[str, Any]]
    created: Mapped[float] = mapped_column(default_factory=time.time)
