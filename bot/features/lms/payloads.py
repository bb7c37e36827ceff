"""What this feature's jobs carry. These are stored as JSON, so a new field needs a default."""

from bot.lms.questions import NO_ANSWERS, Answers, Questions
from bot.payloads import OnAssignment, SlackFile


class FromLms(OnAssignment, frozen=True):
    zip: SlackFile | None = None
    sheet: SlackFile | None = None
    provisional: bool = False
    feedback: bool = False
    column: str = ""  # Canvas's id of it, once the teacher has been asked
    questions: Questions = Questions()  # that its files left open
    answers: Answers = NO_ANSWERS
    runs: list[str] | None = None  # that the import left to review
