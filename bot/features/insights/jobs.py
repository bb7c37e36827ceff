"""Sends a teacher what to reteach."""

from bot.actions.find_insights import find_insights
from bot.features.insights import views
from bot.features.insights.ids import InsightsJob
from bot.features.insights.payloads import Reteach, SentTheme
from bot.jobs.names import Job
from bot.slack.context import Bot, Handlers
from bot.slack.posting import Place
from storage.records.classwork import OF_A_CLASS


def send_insights(bot: Bot, job: Job) -> list[Job]:
    """Send the themes by DM, and then the chart and the page for the class."""
    request = bot.request(job)
    asked, assignment, teacher = Reteach.of(request), bot.assignment(request), request.owner
    bot.people.update_roster(assignment, names=True)  # so that an excerpt with any of them is passed over
    insights = find_insights(bot.services, assignment, asked.section)
    bot.people.require_teacher(teacher, assignment)
    if bot.poster.find(job.key) is None:
        themes = [
            SentTheme(title=theme.title, notes={finding.essay_id: finding.note for finding in theme.students})
            for theme in insights.grouping.themes
        ]
        bot.db.change(request, fields=asked.stored(themes=themes), about=OF_A_CLASS + assignment.id)
        bot.poster.post(job.key, Place(teacher), views.what_to_reteach(insights, request.id))
    if insights.files:
        bot.poster.upload(f"{job.key}:files", Place(teacher), insights.files, views.about_the_files(insights))
    return []


HANDLERS: Handlers = {InsightsJob.RETEACH: send_insights}
