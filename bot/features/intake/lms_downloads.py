"""Telling an LMS's download of submissions, sent by a teacher, from a student's own zip."""

from bot.lms.archive import ZIP, open_download
from bot.slack.context import Bot, place_of
from bot.slack.files import fetch, name_of
from storage.documents.limits import MB
from storage.errors import Refused
from storage.records.messages import Request


def brings_a_class(bot: Bot, request: Request) -> bool:
    """Say whether a direct message is from a teacher and holds a zip from Canvas or Moodle."""
    zips = [file for file in request.files if name_of(file).casefold().endswith(".zip")]
    if not (zips and place_of(request).private and bot.people.courses.taught_by(request.owner)):
        return False
    try:
        return bool(open_download(*fetch(bot.api, zips[0], ZIP)).submissions)
    except Refused:  # importing one that is too large will say how to split it
        return bool(zips[0].get("size", 0) > ZIP.megabytes * MB)
