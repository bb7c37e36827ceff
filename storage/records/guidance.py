"""What was learned from a teacher's edits: guidance that is proposed to them, and comments that show their voice."""

from sqlalchemy import select
from sqlalchemy.orm import Mapped, mapped_column

from storage.records.concerns import shielded_among
from storage.records.database import Database, Dated, Row


class GuidanceProposal(Dated, Row):
    """Lines that explain some edits. They guide nothing until a teacher accepts them into the assignment's guidance."""

    __tablename__ = "guidance_proposals"

    assignment_id: Mapped[str] = mapped_column(index=True)
    lines: Mapped[list[str]]  # once it is decided, those that it added
    draft_ids: Mapped[list[str]]  # whose edits had been made by then
    decided_in: Mapped[str] = mapped_column(default="")  # the request in which a teacher accepted or dropped them


class VoiceComment(Dated, Row):
    """A teacher's comment that shows the writer their voice. It is deleted with the draft that it was written on."""

    __tablename__ = "voice_comments"

    assignment_id: Mapped[str] = mapped_column(index=True)
    draft_id: Mapped[str] = mapped_column(index=True)
    text: Mapped[str]
    proposal_id: Mapped[str] = mapped_column(default="")  # that it waits in; none once a teacher has accepted it


def voice_comments(db: Database, assignment_id: str, proposal_id: str = "") -> list[VoiceComment]:
    """Return the comments that a teacher has accepted for an assignment, or those that wait in a proposal.

    One is left out once its student has raised a concern, since it may have been written with that in mind.
    """
    query = select(VoiceComment).filter_by(assignment_id=assignment_id, proposal_id=proposal_id)
    comments = db.all(query.order_by(VoiceComment.created, VoiceComment.id))
    shielded = shielded_among(db, {comment.owner for comment in comments}) if comments else set()
    return [comment for comment in comments if comment.owner not in shielded]


def proposals_for(db: Database, assignment_id: str) -> list[GuidanceProposal]:
    """Return an assignment's proposals, the oldest first."""
    return db.all(select(GuidanceProposal).filter_by(assignment_id=assignment_id).order_by(GuidanceProposal.created))
