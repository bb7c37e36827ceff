"""The ids of this feature's buttons, forms and jobs. Their values are stored data, and never change."""

from bot.jobs.names import JobName, Queue
from bot.slack.ids import Action, Form


class GuidanceAction(Action):
    EDIT_GUIDANCE = "edit_guidance"
    LEARN_GUIDANCE = "learn_guidance"
    READ_PROPOSAL = "read_proposal"
    REWRITE_LETTERS = "rewrite_letters"


class GuidanceForm(Form):
    GUIDANCE = "guidance"
    PROPOSAL = "proposal"


class GuidanceJob(JobName):
    SAVE_GUIDANCE = "save_guidance"
    LEARN_GUIDANCE = "learn_guidance", Queue.PAPERS
    ACCEPT_GUIDANCE = "accept_guidance"
    REWRITE_LETTERS = "rewrite_letters"
    REWRITE_LETTER = "rewrite_letter", Queue.REVIEWS
