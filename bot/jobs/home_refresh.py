"""How any feature has someone's Home tab drawn again."""

from uuid import uuid4

from bot.jobs.names import Job, SharedJob, lane_of
from storage.records import Database, new_id
from storage.records.messages import Request


def refresh_home(db: Database, user: str) -> Job:
    """Return the job that redraws this person's Home. A job names nobody, so a request is stored to say whose."""
    request = Request(id=new_id(uuid4().hex), owner=user)
    db.add(request)
    return Job(SharedJob.REFRESH_HOME, request.id, lane_of(user))
