"""Proposing guidance that explains a teacher's edits, and keeping what they accept of it. Safe to do again."""

from collections.abc import Collection, Sequence
from itertools import islice

from sqlalchemy import delete, select, update

from bot.actions.save_guidance import lines_lacking, set_guidance, with_lines
from bot.classroom.assignment_settings import settings_of
from bot.classroom.courses import sections_of
from bot.classroom.edits import edited_drafts, edits_to
from bot.classroom.gradebook import Gradebook
from bot.classroom.guidance import guidance_for
from bot.services import Services
from graphs.clients.model_errors import ModelError
from graphs.guidance.learn import EditedReview, Learned, learn_guidance
from storage.erasure import erase_leftovers
from storage.errors import Refused
from storage.records import Database, digest
from storage.records.classwork import OF_AN_ASSIGNMENT, Assignment, Draft, drafts_of
from storage.records.files import load_document
from storage.records.guidance import GuidanceProposal, VoiceComment, proposals_for, voice_comments
from storage.records.messages import Person

FEWEST_EDITED = 3  # reviews, before a habit can be told from a whim
MOST_EDITED = 8  # the latest, which one call can hold
MOST_VOICE_COMMENTS = 8  # that the writer is shown; the oldest give way
ALREADY_DECIDED = "That proposal has been answered. Guidance, in the More menu on Home, shows what was kept."


def newly_edited(db: Database, book: Gradebook) -> int:
    """Return how many reviews were edited since the last proposal, or 0 while they are too few to learn from."""
    edited = {each.draft.id for each in edited_drafts(book)}
    if len(edited) >= FEWEST_EDITED:
        edited.difference_update(*(proposal.draft_ids for proposal in proposals_for(db, book.assignment.id)))
    return len(edited) if len(edited) >= FEWEST_EDITED else 0


def propose_guidance(services: Services, assignment: Assignment) -> GuidanceProposal:
    """Return a proposal that explains the latest edits. It takes one model call, and none if it was made before."""
    db, book = services.db, Gradebook.of(services.db, assignment)
    edited = edited_drafts(book)
    draft_ids = sorted(each.draft.id for each in edited)
    for earlier in proposals_for(db, assignment.id)[-1:]:
        if set(draft_ids) <= set(earlier.draft_ids):
            return earlier
    if len(edited) < FEWEST_EDITED:
        raise Refused(f"Edit the feedback on at least {FEWEST_EDITED} essays first, so that I can see a habit.")
    proposal_id = digest(assignment.id, *draft_ids)
    reviews = list(islice(filter(None, (edits_to(db, each) for each in edited)), MOST_EDITED))
    learned = _learn(services, book, reviews, proposal_id) if reviews else Learned([], {})
    for number, (text, draft_id) in enumerate(learned.comments.items()):
        if draft := db.find(Draft, draft_id):  # unless it was deleted while the model read
            comment = VoiceComment(
                id=f"{proposal_id}:{number}",
                owner=draft.owner,
                assignment_id=assignment.id,
                draft_id=draft_id,
                text=text,
                proposal_id=proposal_id,
            )
            db.add(comment)
    owner = OF_AN_ASSIGNMENT + assignment.id
    db.add(
        GuidanceProposal(
            id=proposal_id, owner=owner, assignment_id=assignment.id, lines=learned.lines, draft_ids=draft_ids
        )
    )
    erase_leftovers(db, proposal_id, since=0)  # the cached reply may hold a student's words
    return db.get(GuidanceProposal, proposal_id)


def is_waiting(db: Database, proposal: GuidanceProposal) -> bool:
    """Say whether a proposal holds something that no teacher has accepted or dropped yet."""
    return not proposal.decided_in and bool(proposal.lines or voice_comments(db, proposal.assignment_id, proposal.id))


def accept_guidance(
    db: Database, proposal: GuidanceProposal, lines: Sequence[str], comment_ids: Collection[str], cause: str
) -> tuple[int, int]:
    """Add the lines, as the teacher worded them, and the comments that they chose, and return how many of each.

    A line may be there already, and a comment may have gone since it was shown. The first answer stands.
    """
    assignment = db.get(Assignment, proposal.assignment_id)
    text = with_lines(assignment, lines)
    with db.write() as session:
        undecided = update(GuidanceProposal).filter_by(id=proposal.id, decided_in="")
        session.execute(undecided.values(decided_in=cause, lines=lines_lacking(assignment, lines)))
    if (decided := db.get(GuidanceProposal, proposal.id)).decided_in != cause:
        raise Refused(ALREADY_DECIDED)
    set_guidance(db, assignment, text)
    chosen = [comment.id for comment in voice_comments(db, assignment.id, proposal.id) if comment.id in comment_ids]
    with db.write() as session:
        session.execute(update(VoiceComment).where(VoiceComment.id.in_(chosen)).values(proposal_id=""))
        session.execute(delete(VoiceComment).filter_by(proposal_id=proposal.id))
    for oldest in voice_comments(db, assignment.id)[:-MOST_VOICE_COMMENTS]:
        db.delete(VoiceComment, oldest.id)
    return len(decided.lines), sum(comment.id in comment_ids for comment in voice_comments(db, assignment.id))


def _learn(services: Services, book: Gradebook, reviews: Sequence[EditedReview], proposal_id: str) -> Learned:
    """Ask the model, and return what it found that the assignment does not have already."""
    db, assignment = services.db, book.assignment
    students = {*assignment.roster, *book.drafts, *sections_of(db, assignment.course_id)}
    names = [person.name for person in db.all(select(Person)) if person.id in students]
    shown = {review.draft_id for review in reviews}
    drafts = drafts_of(db, assignment_id=assignment.id)
    others = [load_document(db, draft.document_id) for draft in drafts if draft.id not in shown]
    today = guidance_for(db, assignment, assignment.course_id)
    session = services.session(proposal_id, assignment_id=assignment.id)
    session.model, session.before_call = services.model_for(), services.require_budget
    standing = f"{today.course}\n{today.assignment}".strip()
    try:
        learned = learn_guidance(reviews, settings_of(assignment).question, standing, names, session, others)
    except ModelError as error:
        raise Refused(f"I could not learn from your edits, because {error}. Nothing has changed.") from None
    known = {comment.text for comment in voice_comments(db, assignment.id)}
    return Learned(learned.lines, {text: draft for text, draft in learned.comments.items() if text not in known})
