"""An assignment's announcement in each class channel."""

from sqlalchemy import select

from bot.classroom.assignment_settings import settings_of
from bot.features.assignments import views
from bot.slack.context import Bot
from bot.slack.failures import NOT_A_MEMBER, SlackRefused
from bot.slack.markup import channel, escape, md
from bot.slack.posting import Place, Posted
from storage.records.classwork import OF_AN_ASSIGNMENT, Assignment, AssignmentState
from storage.records.messages import Post


def announce(bot: Bot, assignment: Assignment) -> list[object]:
    """Post or correct each, take back those in channels that it has left, and say where that could not be done."""
    owner, channels, notes = OF_AN_ASSIGNMENT + assignment.id, settings_of(assignment).channels, list[object]()
    for post in bot.db.all(select(Post).filter_by(owner=owner).where(Post.ts != "", Post.channel.not_in(channels))):
        bot.poster.edit(Posted(post.channel, post.ts), views.moved(assignment))
    for where in channels:
        key, announcement = f"{assignment.id}:announcement:{where}", views.announcement(assignment)
        try:
            if posted := bot.poster.find(key):
                bot.poster.edit(posted, announcement)
            elif assignment.state == AssignmentState.OPEN:
                bot.poster.post(key, Place(owner, where), announcement)
        except SlackRefused as error:
            advice = "Type /invite @Rubricate there, then edit and save the assignment."
            cure = advice if error.code in NOT_A_MEMBER else escape(error)
            notes.append(md("I could not post in {}. {}", channel(where), cure))
    return notes
