"""What an LMS's files leave open, and a teacher's answers. A student is named by their number in the LMS."""

from collections.abc import Iterable, Iterator

from pydantic import BaseModel

from storage.errors import Refused

_MOST_NAMED = 30


class Group(BaseModel):
    """Work that Canvas's zip gives under a name that is not its student's own."""

    label: str
    members: list[str] | None = None  # the others, once a teacher has said


class Questions(BaseModel):
    """Each entry is a number and a name. These are stored, so a new field needs a default."""

    namesakes: dict[str, str] = {}  # in Moodle's zip, with the name of someone in another assignment
    days_late: dict[str, str] = {}
    penalised: dict[str, str] = {}  # in a rubric's sheet, which has no place for a penalty
    groups: dict[str, Group] = {}
    without_work: dict[str, str] = {}  # of their own, so that they may be in a group

    def __bool__(self) -> bool:
        return any(self.asked())

    def asked(self) -> Iterator[tuple[str, str]]:
        """Yield each question that is open, and how to answer it in a terminal."""
        if self.namesakes:
            yield (
                "Moodle numbers its students afresh for each assignment. Are these the same people as those of the "
                f"same names in earlier ones? {_listed(self.namesakes.values())}.",
                "Give --same-people, with --new-person NUMBER for each who is not.",
            )
        if self.days_late:
            yield (
                f"How many days late is this work, after any extension? {_listed(self.days_late.values())}.",
                f"Give --days-late NUMBER=DAYS for each, as in --days-late {next(iter(self.days_late))}=2.",
            )
        if self.penalised:
            yield (
                "A rubric's points have no place for the late penalty. Are these to go without it? "
                f"{_listed(self.penalised.values())}.",
                "Give --without-penalty, or fill in the gradebook instead.",
            )
        if groups := {number: group.label for number, group in self.groups.items() if group.members is None}:
            first = next(iter(groups))
            yield (
                f"This may be a group's work. Who else is in it? {_listed(groups.values())}.",
                f"Give --group {first}=NUMBER,NUMBER for each, or --group {first}= for nobody else. "
                f"These have no work of their own: {_listed(self.without_work.values())}.",
            )


class Answers(BaseModel, frozen=True):
    same_people: bool = False  # but for the new ones
    new_people: list[str] = []
    days_late: dict[str, int] = {}
    without_penalty: bool = False
    groups: dict[str, list[str]] = {}


NO_ANSWERS = Answers()


class NeedsAnswers(Refused):
    """Slack asks the questions. In a terminal this is a refusal that says what to give."""

    def __init__(self, questions: Questions) -> None:
        self.questions = questions
        super().__init__("\n".join(f"{question} {how}" for question, how in questions.asked()))


def _listed(names: Iterable[str]) -> str:
    names = list(names)
    return "; ".join(names[:_MOST_NAMED]) + f" and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)
