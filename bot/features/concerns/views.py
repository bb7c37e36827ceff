"""A disclosure of harm: what the course's contact sees, and what the student is told."""

import re
from collections.abc import Sequence

from bot.features.concerns.ids import ConcernAction
from bot.slack.blocks import (
    DIVIDER,
    Block,
    Message,
    actions,
    button,
    context,
    header,
    link_button,
    message,
    notice,
    section,
    sections,
)
from bot.slack.markup import Markup, count, joined, lines, link, md, person, quoted, waited
from storage.records.concerns import Concern
from storage.records.courses import in_slack

USUAL_HELP = "If you are in danger now, call your local emergency number. You can also talk to any adult you trust."
STILL_KEPT = (
    "One thing stays for now: the words that I passed on out of concern for you, until a person has followed them up."
)
_TITLE = "A student may be at risk of harm"
_KNOWS = "The student knows that you have been told, and I have given them no advice."
_UNTOLD = "The student is not in Slack, so they have had no word from me, and no offer of help."
_ADDRESS = re.compile(r"(https?://\S*[^\s.,;:!?)])")
_LONGEST_QUOTE, _MOST_ON_HOME = 1500, 10


def card(concern: Concern, course: str) -> Message:
    """Return a contact's card. Its notification can show on a locked screen, so it names and quotes nobody."""
    closing = "This closes it for everyone who was told, and stops the reminders."
    return message(
        f"{_TITLE}. Please read this now.",
        header(_TITLE),
        section(md("{} wrote this in {}{}:", person(concern.owner), concern.found_in, course and f" ({course})")),
        *_quotes(concern.sentences),
        *(
            [section(md("✓ Followed up by {}.", person(concern.followed_up_by)))]
            if concern.followed_up_by
            else [
                context(
                    f"I can be wrong. {_KNOWS if in_slack(concern.owner) else _UNTOLD} "
                    "Follow your school's own procedure. I will remind you until someone has."
                ),
                actions(button("I have followed this up", ConcernAction.FOLLOW_UP, concern.id, confirm=closing)),
            ]
        ),
    )


def to_the_student(told: Sequence[str], help_text: str) -> Message:
    """Return the message that says who has been told, if anyone has, and where to get help."""
    passed_on = (
        md(
            "I am only a program, so I have passed those words on to {}, in private. You are not in trouble, and it "
            "changes no mark. If I have misunderstood, you can tell them so.",
            joined(" and ", map(person, told)),
        )
        if told
        else "I am only a program, and I have not been able to tell anyone yet. Please talk to an adult you trust."
    )
    noticed = "Something that you wrote makes me think that you may be hurt or unsafe. I am sorry if that is so."
    return _in_private(joined(" ", [noticed, passed_on]), help_text)


def reply_passed_on(told: Sequence[str], help_text: str) -> Message:
    """Return the answer to whatever a student says next, such as "who did you tell?" or "I'm fine"."""
    said = md(
        "Thank you for telling me. What you wrote before is with {}, in private, and I cannot take it back or keep it "
        "secret. I have passed this on too, so they know how you feel. They decide what happens next, and you can "
        "talk to them about it. You are not in trouble.",
        joined(" and ", map(person, told)),
    )
    alone = "Thank you for telling me. I could not pass this on to anyone. Please talk to an adult you trust."
    return _in_private(said if told else alone, help_text)


def reply(student: str, words: str) -> Message:
    """Return what a student has said since, for under a contact's card. Its notification names and quotes nobody."""
    lead = md("{} has written since, and knows that you will read this:", person(student))
    return message("The student has replied. Please read this now.", section(lead), *_quotes(words.splitlines()))


def to_staff(sentences: Sequence[str]) -> Message:
    """Return the warning for a member of staff, who may be trying a student's essay and alone knows whose."""
    said = "The writer of this may be at risk of harm. As it came from a member of staff, I have told nobody else."
    return message("The writer of this may be at risk of harm", section(said), *_quotes(sentences))


def declined_photos(student: str) -> Message:
    said = "The model, or its content filter, would not read photos that {} sent me. Please ask them for the essay."
    return notice(md(said, person(student)))


def handed_over() -> Message:
    return notice("This has gone to others, since your part in its course has changed.")


def reminder(url: str) -> Message:
    return notice(
        "Nobody has said yet that they have followed up a concern about a student.", link_button("Open it", url)
    )


def on_home(waiting: Sequence[tuple[Concern, str]]) -> list[Block | None]:
    """Return the open concerns for Home, with no name or quotation, since Home gets shown on a classroom's screen."""
    rows = (section(_raised(concern), link_button("Open", url)) for concern, url in waiting[:_MOST_ON_HOME])
    return [header(f"{count(len(waiting), 'concern')} to follow up"), *rows, DIVIDER]


def _in_private(said: object, help_text: str) -> Message:
    parts = _ADDRESS.split(help_text)
    school = joined("", (link(part, part) if number % 2 else part for number, part in enumerate(parts)))
    return message("A private message for you", section(said), section(school))


def _raised(concern: Concern) -> Markup:
    return lines(_TITLE, f"Waiting {waited(concern.created)}")


def _quotes(sentences: Sequence[str]) -> list[Block | None]:
    return list(sections((quoted(sentence, _LONGEST_QUOTE) for sentence in sentences), "\n\n"))
