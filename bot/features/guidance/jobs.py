"""Saving guidance, proposing it from a teacher's edits, and rewriting held letters by it."""

from contextlib import suppress

from bot.actions.learn_guidance import ALREADY_DECIDED, accept_guidance, is_waiting, propose_guidance
from bot.actions.rewrite_letters import count_rewritten, is_still_wanted, letters_to_rewrite, start_rewrites
from bot.actions.runs import set_aside
from bot.actions.save_guidance import drop_voice_comments, set_guidance, with_lines
from bot.classroom.gradebook import Gradebook
from bot.features.guidance import views
from bot.features.guidance.ids import GuidanceJob
from bot.features.guidance.payloads import Accepting, GuidanceChange
from bot.features.reviews.jobs import review_and_post
from bot.jobs.home_refresh import refresh_home
from bot.jobs.names import Job
from bot.jobs.run_jobs import lane_of_run
from bot.slack.context import Bot, Handlers
from bot.slack.markup import Markup, bold, count, md
from bot.slack.posting import Place
from storage.errors import Refused
from storage.records.guidance import GuidanceProposal, voice_comments
from storage.records.messages import Request
from storage.records.runs import Run, RunState


def save(bot: Bot, job: Job) -> list[Job]:
    """Save what a teacher changed in the Guidance form, or a note that they asked to keep for the class."""
    request = bot.request(job)
    change, assignment = GuidanceChange.of(request), bot.assignment(request)
    text = with_lines(assignment, change.lines) if change.guidance is None else change.guidance
    set_guidance(bot.db, assignment, text)
    drop_voice_comments(bot.db, assignment, change.dropped_comments)
    return _say_saved(bot, request, md("The guidance for {} is saved.", bold(assignment.name)))


def learn(bot: Bot, job: Job) -> list[Job]:
    """Send a teacher the guidance that would explain their edits."""
    request = bot.request(job)
    assignment = bot.assignment(request)
    bot.try_the_model_again()
    bot.people.update_roster(assignment, names=True)  # so that every student's name can be kept out
    proposal = propose_guidance(bot.services, assignment)
    if proposal.decided_in:
        raise Refused(ALREADY_DECIDED)
    said = views.proposed(assignment, proposal, len(voice_comments(bot.db, assignment.id, proposal.id)))
    said = said if is_waiting(bot.db, proposal) else views.nothing_found(assignment)
    bot.poster.post(job.key, Place(request.owner), said)
    return [refresh_home(bot.db, request.owner)]


def accept(bot: Bot, job: Job) -> list[Job]:
    """Keep what a teacher accepted of a proposal."""
    request = bot.request(job)
    answer, name = Accepting.of(request), bold(bot.assignment(request).name)
    proposal = bot.db.get(GuidanceProposal, answer.proposal)
    lines, comments = accept_guidance(bot.db, proposal, answer.lines, answer.comments, request.id)
    if not (lines or comments):
        bot.say(request, md("That left nothing to add, so the guidance for {} is as it was.", name))
        return [refresh_home(bot.db, request.owner)]
    added = " and ".join(count(number, noun) for number, noun in ((lines, "line"), (comments, "comment")) if number)
    return _say_saved(bot, request, md("I have added {} to the guidance for {}.", added, name))


def rewrite_letters(bot: Bot, job: Job) -> list[Job]:
    """Start the rewriting of each held letter that is older than the guidance."""
    request = bot.request(job)
    bot.try_the_model_again()
    runs = start_rewrites(bot.db, Gradebook.of(bot.db, bot.assignment(request)), request)
    started = f"I am rewriting {count(len(runs), 'held letter')}. Wait for my word before you release the feedback."
    bot.say(request, started if runs else "There is nothing more to rewrite: that is done, or under way.")
    each = [Job(GuidanceJob.REWRITE_LETTER, request.id, lane_of_run(run), tag=run.id) for run in runs]
    return [*each, refresh_home(bot.db, request.owner)]


def rewrite_letter(bot: Bot, job: Job) -> list[Job]:
    """Rewrite one letter, and tell the teacher if it was the last.

    The job is on the teacher's request and not on the run, so that they hear of a failure and the student does not.
    """
    request, jobs = bot.request(job), list[Job]()
    if run := bot.db.find(Run, job.tag):
        with suppress(Refused):  # it is then counted among those that were left
            jobs = review_and_post(bot, run, None) if is_still_wanted(bot.db, run) else []
        if run.state == RunState.QUEUED:
            set_aside(bot.services, run)
    if counts := count_rewritten(bot.db, request):
        bot.poster.post(f"{request.id}:done", Place(request.owner), views.rewritten(bot.assignment(request), *counts))
        jobs.append(refresh_home(bot.db, request.owner))
    return jobs


def _say_saved(bot: Bot, request: Request, what: Markup) -> list[Job]:
    assignment = bot.assignment(request)
    to_rewrite = len(letters_to_rewrite(bot.db, Gradebook.of(bot.db, assignment)))
    said = views.saved(assignment, what, to_rewrite, aided=bool(bot.services.model_for()))
    bot.poster.post(f"{request.id}:saved", Place(request.owner), said)
    return [refresh_home(bot.db, request.owner)]


HANDLERS: Handlers = {
    GuidanceJob.SAVE_GUIDANCE: save,
    GuidanceJob.LEARN_GUIDANCE: learn,
    GuidanceJob.ACCEPT_GUIDANCE: accept,
    GuidanceJob.REWRITE_LETTERS: rewrite_letters,
    GuidanceJob.REWRITE_LETTER: rewrite_letter,
}
