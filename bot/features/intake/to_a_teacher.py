"""A question that has no review to be asked about, put to a teacher."""

from bot.actions.allowance import charge_allowance
from bot.actions.cases import open_question_alone
from bot.features.intake.reading import Received
from bot.jobs.names import Job
from bot.jobs.run_jobs import post_cards
from bot.slack.context import Bot
from bot.slack.which_course import course_for


def ask_a_teacher(bot: Bot, received: Received) -> list[Job]:
    """Open a case for a message's words. A disclosure in them has gone to the course's contact instead."""
    request, assignment = received.request, received.assignment
    if received.calls_for_help:
        return []
    course = bot.people.courses.get(assignment.course_id) if assignment else course_for(bot, request)
    charge_allowance(bot.services, request)
    run, case = open_question_alone(bot.db, request, course.id, assignment.name if assignment else course.title)
    bot.say(run, "I have passed on your question. A teacher will answer here.", key="asked")
    return [post_cards(run, case)]
