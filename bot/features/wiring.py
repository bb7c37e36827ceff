"""Gathers every feature's listeners and job handlers."""

import bot.features.assignments.export_jobs
import bot.features.assignments.jobs
import bot.features.assignments.listeners
import bot.features.concerns.jobs
import bot.features.concerns.listeners
import bot.features.courses.jobs
import bot.features.courses.listeners
import bot.features.home.desk_listeners
import bot.features.home.jobs
import bot.features.home.shared_wording_listeners
import bot.features.housekeeping.jobs
import bot.features.intake.events
import bot.features.intake.jobs
import bot.features.intake.listeners
import bot.features.library.briefs
import bot.features.library.jobs
import bot.features.library.listeners
import bot.features.lms.jobs
import bot.features.lms.listeners
import bot.features.marking.adjustments
import bot.features.marking.announcements
import bot.features.marking.calibration
import bot.features.marking.cards
import bot.features.marking.form_listeners
import bot.features.marking.jobs
import bot.features.marking.listeners
import bot.features.marking.student_listeners
import bot.features.outages.jobs
import bot.features.outages.listeners
import bot.features.papers.jobs
import bot.features.papers.listeners
import bot.features.papers.questions
import bot.features.privacy.jobs
import bot.features.privacy.listeners
import bot.features.reviews.jobs
import bot.features.reviews.listeners
import bot.features.reviews.look_ups
import bot.features.reviews.questions
import bot.features.reviews.retries
import bot.features.reviews.withdrawal
from bot.features.intake.pipeline import behind_the_pipeline
from bot.slack.context import Handlers
from bot.slack.router import Router

_OF_EACH_FEATURE: Handlers = {
    **bot.features.concerns.jobs.HANDLERS,
    **bot.features.library.jobs.HANDLERS,
    **bot.features.library.briefs.HANDLERS,
    **bot.features.papers.jobs.HANDLERS,
    **bot.features.papers.questions.HANDLERS,
    **bot.features.reviews.jobs.HANDLERS,
    **bot.features.reviews.look_ups.HANDLERS,
    **bot.features.reviews.questions.HANDLERS,
    **bot.features.reviews.retries.HANDLERS,
    **bot.features.reviews.withdrawal.HANDLERS,
    **bot.features.marking.cards.HANDLERS,
    **bot.features.marking.announcements.HANDLERS,
    **bot.features.marking.jobs.HANDLERS,
    **bot.features.marking.calibration.HANDLERS,
    **bot.features.marking.adjustments.HANDLERS,
    **bot.features.intake.jobs.HANDLERS,
    **bot.features.assignments.jobs.HANDLERS,
    **bot.features.assignments.export_jobs.HANDLERS,
    **bot.features.lms.jobs.HANDLERS,
    **bot.features.courses.jobs.HANDLERS,
    **bot.features.privacy.jobs.HANDLERS,
    **bot.features.outages.jobs.HANDLERS,
    **bot.features.home.jobs.HANDLERS,
    **bot.features.housekeeping.jobs.HANDLERS,
}
HANDLERS = behind_the_pipeline(_OF_EACH_FEATURE)


def register(router: Router) -> None:
    """Connect every command, button, form and event to its listener."""
    bot.features.intake.events.register(router)
    bot.features.intake.listeners.register(router)
    bot.features.marking.listeners.register(router)
    bot.features.marking.form_listeners.register(router)
    bot.features.marking.student_listeners.register(router)
    bot.features.home.shared_wording_listeners.register(router)
    bot.features.assignments.listeners.register(router)
    bot.features.concerns.listeners.register(router)
    bot.features.reviews.listeners.register(router)
    bot.features.privacy.listeners.register(router)
    bot.features.outages.listeners.register(router)
    bot.features.home.desk_listeners.register(router)
    bot.features.courses.listeners.register(router)
    bot.features.lms.listeners.register(router)
    bot.features.library.listeners.register(router)
    bot.features.papers.listeners.register(router)
