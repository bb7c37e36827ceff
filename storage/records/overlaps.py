"""The index of hand-ins' wording, with what each was found to share."""

from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from storage.records.database import Row


class Indexed(Row):
    """One draft's wording, under the draft's id. It holds none of any student's words, only hashes and offsets."""

    __tablename__ = "wordings"

    phrases: Mapped[bytes]
    against: Mapped[str] = mapped_column(default="")  # a digest of all that it was last compared with
    flagged: Mapped[bool] = mapped_column(default=False)
    found: Mapped[dict[str, Any]] = mapped_column(default_factory=dict)
