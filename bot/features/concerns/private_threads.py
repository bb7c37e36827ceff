"""Taking a paper or a matrix out of a channel, since what is made from it would quote a disclosure."""

from bot.actions.cases import close_every_case
from bot.actions.runs import give_thread
from bot.jobs.names import Job
from bot.jobs.run_jobs import close_cards
from bot.slack.blocks import notice
from bot.slack.context import Bot, place_of
from bot.slack.markup import bold, md
from bot.slack.posting import Place
from storage.records.runs import Run


def move_to_dm(bot: Bot, run: Run) -> list[Job]:
    """Give a run in a channel a private thread. Return the jobs that close any card which it leaves there."""
    if place_of(run).private:
        return []
    root = notice(md("This thread is for {}, and only you see it.", bold(run.title)))
    private = bot.poster.post(f"{run.id}:private", Place(run.owner), root)
    bot.say(run, "This goes on in your direct messages from me.", key="sent by DM")
    closed = close_every_case(bot.services, run.id, f"{run.id}:moved")
    bot.services.saver.delete_thread(run.checkpoint)  # which goes by its thread
    give_thread(bot.db, run, private.channel, private.ts)
    return close_cards(run, closed)
