"""Moodle numbers its students afresh for each assignment, so with no email only a teacher can say who is who."""

from collections import Counter
from collections.abc import Sequence

from bot.lms.identity import Identity
from bot.lms.questions import Answers, NeedsAnswers, Questions
from bot.lms.sheet import SheetRow
from bot.lms.students import Students
from storage.errors import Refused


def settle_namesakes(
    students: Students, everyone: Sequence[Identity], lines: Sequence[SheetRow], answers: Answers
) -> list[Identity]:
    """Give a zip's numbers to the earlier students of those names, once a teacher has said so. Raises `NeedsAnswers`.

    Return those whose name is that of several, and who are therefore taken for new students.
    """
    namesakes, new = students.namesakes(everyone, lines), answers.new_people
    if namesakes and not (answers.same_people or new):
        raise NeedsAnswers(Questions(namesakes={who.number or who.name: str(who) for who in namesakes}))
    if unknown := set(new).difference(who.number or who.name for who in everyone):
        raise Refused(f"Nobody in the zip has the number {min(unknown)}.")
    same = {who: earlier for who, earlier in namesakes.items() if (who.number or who.name) not in new}
    claims = Counter(student for earlier in same.values() for student in earlier)
    unclear = [who for who, earlier in same.items() if len(earlier) > 1 or claims[earlier[0]] > 1]
    for who in same.keys() - unclear:
        if (anonymous := students.find(who)) and anonymous != same[who][0]:
            students.unite(anonymous, same[who][0])
        students.identify(same[who][0], who)
    return unclear
