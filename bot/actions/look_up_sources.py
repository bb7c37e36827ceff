"""Adding to a finished review what Crossref says of the essay's sources."""

from bot.services import Services
from graphs.citations.look_ups import look_up, wants_looking_up, with_look_ups
from graphs.review import Review
from storage.documents import Document
from storage.erasure import erase_leftovers
from storage.records.files import load_document
from storage.records.runs import Run, RunState


def has_sources_to_look_up(services: Services, run: Run) -> bool:
    """Say whether look-ups are on, and the run's essay cites anything that could be looked up."""
    return services.registry is not None and wants_looking_up(load_document(services.db, run.document_id))


def with_sources_looked_up(services: Services, essay: Document, review: Review, owner: str) -> Review:
    """Return the review with what the look-ups found, or as it is if they are off."""
    if services.registry is None:
        return review
    return with_look_ups(review, essay, services.db, look_up(essay, services.registry, services.db, owner))


def look_up_sources(services: Services, run: Run) -> Review | None:
    """Return a run's review with its sources looked up, for `store_look_ups`, or nothing if it no longer stands.

    Look-ups are slow, so the run is read again after them: it may have been sent back, moved or deleted meanwhile.
    """
    db = services.db
    if services.registry is None:
        return None
    essay = load_document(db, run.document_id)
    failure = look_up(essay, services.registry, db, run.owner)
    if (now := db.find(Run, run.id)) is None:
        erase_leftovers(db, run.owner, since=run.created)
        return None
    return with_look_ups(Review.model_validate(now.result), essay, db, failure) if now.state == RunState.DONE else None


def store_look_ups(services: Services, run: Run, review: Review) -> None:
    """Store the review that `look_up_sources` gave. Tell the student first, or a second try would find nothing new."""
    services.db.change(run, result=review.model_dump(mode="json"))
