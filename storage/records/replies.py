"""The one cache: answers that were paid for, by a digest of what was asked."""

from typing import Any

from sqlalchemy.orm import Mapped

from storage.records.database import Dated, Row


class Reply(Dated, Row):
    __tablename__ = "replies"

    body: Mapped[dict[str, Any]]
