"""What other features show of guidance: its line on the desk, and the offer to learn from a teacher's edits."""

from bot.actions.learn_guidance import is_waiting, newly_edited
from bot.actions.rewrite_letters import count_under_way, letters_to_rewrite
from bot.classroom.gradebook import Gradebook
from bot.features.guidance import views
from bot.slack.blocks import Block, section
from bot.slack.context import Bot
from bot.slack.markup import bold, count
from bot.slack.posting import Place
from storage.records.classwork import Assignment, AssignmentState
from storage.records.guidance import proposals_for


def guidance_on_the_desk(bot: Bot, book: Gradebook) -> Block | None:
    """Return the one step with guidance that comes next for a whole class, while there are letters to write."""
    db, assignment = bot.db, book.assignment
    if not bot.services.model_for() or not (assignment.state == AssignmentState.OPEN or book.held_feedback):
        return None
    for proposal in proposals_for(db, assignment.id)[-1:]:
        if is_waiting(db, proposal):
            return _step("I have proposed guidance from your edits.", views.proposal_button(proposal))
    if letters := count_under_way(db, book):
        return section(bold(f"I am rewriting {count(letters, 'held letter')}. Wait before you release the feedback."))
    if letters := len(letters_to_rewrite(db, book)):
        return _step("Some held letters are older than your guidance.", views.rewrite_button(assignment, letters))
    if edited := newly_edited(db, book):
        return _step(f"You have edited {edited} reviews. I can write like you.", views.learn_button(assignment))
    return None


def offer_to_learn(bot: Bot, assignment: Assignment, teacher: str) -> None:
    """Offer a teacher to learn from their edits, once there are enough. Later offers are only on the desk."""
    if bot.services.model_for() and (edited := newly_edited(bot.db, Gradebook.of(bot.db, assignment))):
        bot.poster.post(f"{assignment.id}:offer to learn:{teacher}", Place(teacher), views.offer(assignment, edited))


def _step(text: str, control: Block) -> Block | None:
    return section(bold(text), control | {"style": "primary"})
