"""Who is who: teachers, assistants and the members of a class."""

import threading
import time
from collections.abc import Collection, Iterable
from typing import Any

from bot.classroom.terms import terms_of
from bot.slack.api import NOT_A_MEMBER, Api, SlackRefused
from storage.errors import Refused
from storage.records import Database
from storage.records.classwork import Assignment
from storage.records.messages import Person

FRESH, STALE = 5, 300  # seconds for which a list of members is trusted: about a stranger, and about a member


class People:
    def __init__(self, api: Api, db: Database, teachers: Collection[str]) -> None:
        self._api, self._db, self.teachers = api, db, tuple(teachers)
        self._members: dict[str, tuple[float, frozenset[str]]] = {}
        self._seen: set[str] = set()
        self._not_students: set[str] = set()
        self._lock = threading.Lock()

    def teaches(self, user: str, assignment: Assignment | None = None) -> bool:
        return user in self.teachers or user == terms_of(assignment).assistant

    def require_teacher(self, user: str, assignment: Assignment | None = None) -> None:
        if not self.teaches(user, assignment):
            raise Refused("Only a teacher can do that.")

    def members(self, channel: str, within: float = FRESH) -> frozenset[str]:
        with self._lock:
            if channel not in self._members or time.monotonic() - self._members[channel][0] > within:
                self._members[channel] = (time.monotonic(), self._fetch_members(channel))
            return self._members[channel][1]

    def is_in(self, user: str, channels: Iterable[str]) -> bool:
        """A miss is looked up again, so that a student who has only just joined is not turned away."""
        return any(user in self.members(channel, within) for within in (STALE, FRESH) for channel in channels)

    def time_zone(self, user: str) -> str:
        return str(self._api.call("users.info", user=user)["user"].get("tz") or "UTC")

    def update_roster(self, assignment: Assignment, *, names: bool = False) -> None:
        """Store who is in the class. The whole directory is slow to read, so only when it has something new to say."""
        terms = terms_of(assignment)
        members = {user for channel in terms.channels for user in self.members(channel)}
        staff = {*self.teachers, terms.assistant}
        unknown = members - staff - self._seen
        if names or unknown:
            for user in self._api.pages("users.list", "members"):
                self._note(user, wanted=user["id"] in members | staff)
            self._seen |= members
        self._db.change(assignment, roster=sorted(members - staff - self._not_students))

    def _note(self, user: dict[str, Any], wanted: bool) -> None:
        if user.get("is_bot") or user.get("deleted") or user["id"] == "USLACKBOT":
            self._not_students.add(user["id"])
        elif wanted:
            profile = user.get("profile", {})
            name = profile.get("real_name") or user.get("real_name") or user.get("name") or user["id"]
            person = Person(id=user["id"], owner=user["id"], name=name, email=profile.get("email", ""))
            if self._db.find(Person, person.id) != person:
                self._db.put(person)

    def _fetch_members(self, channel: str) -> frozenset[str]:
        try:
            return frozenset(self._api.pages("conversations.members", "members", channel=channel))
        except SlackRefused as error:
            if error.code in NOT_A_MEMBER:
                return frozenset()
            raise
