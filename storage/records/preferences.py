"""What a person has chosen for themselves."""

from sqlalchemy.orm import Mapped

from storage.records.database import Database, Dated, Row


class Preferences(Dated, Row):
    """Its id is its owner's."""

    __tablename__ = "preferences"

    feedback_language: Mapped[str]  # by its English name, or empty for English


def feedback_language_of(db: Database, user: str) -> str:
    return chosen.feedback_language if (chosen := db.find(Preferences, user)) else ""
