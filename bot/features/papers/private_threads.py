"""Taking a paper or a matrix out of a channel before it can quote a disclosure there."""

from bot.actions.runs import give_thread
from bot.slack.blocks import notice
from bot.slack.context import Bot, place_of
from bot.slack.markup import bold, md
from bot.slack.posting import Place
from storage.records.runs import Run


def move_to_dm(bot: Bot, run: Run) -> None:
    """Give a run in a channel a private thread."""
    if not place_of(run).private:
        root = notice(md("This thread is for {}, and only you see it.", bold(run.title)))
        private = bot.poster.post(f"{run.id}:private", Place(run.owner), root)
        bot.say(run, "This goes on in your direct messages from me.", key="sent by DM")
        bot.services.saver.delete_thread(run.checkpoint)  # which goes by its thread
        give_thread(bot.db, run, private.channel, private.ts)
