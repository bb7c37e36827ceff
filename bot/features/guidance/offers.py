"""What other features show of guidance: its line on the desk, and the offer to learn from a teacher's edits."""

from bot.actions.learn_guidance import is_waiting, newly_edited
from bot.actions.rewrite_letters import letters_to_rewrite
from bot.classroom.gradebook import Gradebook
from bot.features.guidance import views
from bot.slack.blocks import Block, section
from bot.slack.context import Bot
from bot.slack.posting import Place
from storage.records.classwork import Assignment
from storage.records.guidance import proposals_for


def guidance_on_the_desk(bot: Bot, book: Gradebook) -> Block | None:
    """Return the one step with guidance that comes next for a whole class, if there is one. Each needs a model."""
    db, assignment = bot.db, book.assignment
    if not bot.services.model:
        return None
    for proposal in proposals_for(db, assignment.id)[-1:]:
        if is_waiting(db, proposal):
            return section("I have proposed guidance from your edits.", views.proposal_button(proposal))
    if letters := len(letters_to_rewrite(db, book)):
        return section("Some held letters are older than your guidance.", views.rewrite_button(assignment, letters))
    if edited := newly_edited(db, book):
        return section(f"You have edited {edited} reviews. The rest can follow.", views.learn_button(assignment))
    return None


def offer_to_learn(bot: Bot, assignment: Assignment, teacher: str) -> None:
    """Offer a teacher to learn from their edits, once there are enough. Later offers are only on the desk."""
    if bot.services.model and (edited := newly_edited(bot.db, Gradebook.of(bot.db, assignment))):
        bot.poster.post(f"{assignment.id}:offer to learn:{teacher}", Place(teacher), views.offer(assignment, edited))
