"""What a request for insights stores."""

from pydantic import BaseModel

from bot.payloads import OnAssignment


class SentTheme(BaseModel, frozen=True):
    title: str
    notes: dict[str, str]  # what each student's review said of it, by their draft's id


class Reteach(OnAssignment, frozen=True):
    themes: list[SentTheme] = []  # as they were sent, so that each opens to the students who were counted
