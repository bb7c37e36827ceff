"""Who is who: a course's staff, and the members of its channels."""

import math
import re
import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from itertools import islice
from typing import Any

from cachetools.func import ttl_cache
from sqlalchemy import select

from bot.classroom.assignment_settings import settings_of
from bot.classroom.courses import Courses, sections_of
from bot.slack.api import Api
from bot.slack.failures import NOT_A_MEMBER, SlackRefused
from storage import clock
from storage.downloads import Unreachable
from storage.errors import Refused
from storage.records import Database
from storage.records.classwork import Assignment, AssignmentState, Work
from storage.records.courses import Course, Enrolment, Role, in_slack
from storage.records.messages import Person

FRESH, STALE = 5, 300  # seconds for which a list of members is trusted: about a stranger, and about a member
NOT_YOURS = "Only the person who sent this can do that."
ONLY_A_TEACHER = "Only a teacher can do that."
_A_USER = re.compile(r"[UW][A-Z0-9]+")
OWN_WORK = "You have work of your own on that assignment, so its marking is for the rest of the staff."
OWN_REQUEST = "This is your own request, so another teacher of the course decides it."
OWN_CLASS = (
    "Their data covers an assignment on which you have work of your own. "
    "Another teacher of the course can export or delete it, and so can whoever runs the app."
)
_LISTED_IN_A_LOOK_UP = 20  # Slack lists this many of its directory in half the time that it allows for one person


class People:
    def __init__(self, api: Api, db: Database, teachers: Collection[str], cases_channel: str | None = None) -> None:
        self._api, self._db, self.teachers = api, db, tuple(teachers)
        self.courses = Courses(db, teachers, cases_channel)
        self._members: dict[str, tuple[float, frozenset[str]]] = {}
        self._last_listed: dict[str, frozenset[str]] = {}
        self._profile = ttl_cache(1024, STALE)(lambda user: _person(api.call("users.info", user=user)["user"]))
        self._listing: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)  # by channel
        self._classes: dict[str, frozenset[str]] = {}  # by course: who was last listed in its channels

    def teaches(self, user: str, assignment: Assignment | None = None) -> bool:
        """Whether they are one of the assignment's markers or, with none, a teacher of any course."""
        if assignment is None:
            return user in self.courses.every_teacher()
        return user in self.courses.markers(assignment)

    def require_teacher(self, user: str, assignment: Assignment | None = None) -> None:
        if not self.teaches(user, assignment):
            is_their_own = assignment is not None and user in self.courses.staff_on(assignment)
            raise Refused(OWN_WORK if is_their_own else ONLY_A_TEACHER)

    def require_setter(self, user: str, assignment: Assignment) -> None:
        """Refuse all but those who may change an assignment: its course's teachers, and its own assistant."""
        self.require_teacher(user, assignment)
        if user != settings_of(assignment).assistant:
            self.course_led_by(user, assignment.course_id)

    def course_led_by(self, user: str, course_id: str) -> Course:
        """The course, if they are its teacher. An assistant is not."""
        if self.courses.staff(course_id).get(user) != Role.TEACHER:
            raise Refused(ONLY_A_TEACHER)
        return self.courses.get(course_id)

    def course_to_decide_in(self, user: str, course_id: str, student: str) -> Course:
        """The course, if they may answer this student's request to be forgotten in it."""
        course = self.course_led_by(user, course_id)
        if user not in self.courses.deciders(course_id, student):
            raise Refused(OWN_REQUEST)
        return course

    def course_with_data_of(self, user: str, course_id: str, student: str) -> Course:
        """The course, if they may export or delete all that it holds of this student."""
        course = self.course_led_by(user, course_id)
        if self.courses.were_classmates(user, student, course_id):
            raise Refused(OWN_CLASS)
        return course

    def led_by(self, user: str, channel: str = "") -> list[Course]:
        """The running courses that they teach, and could mean from that channel."""
        self.require_teacher(user)
        roles = self.courses.roles(user)
        if not (courses := [course for course in self.courses.running() if roles.get(course.id) == Role.TEACHER]):
            raise Refused("You teach no course that is running. Type /course to set one up.")
        return self.courses.meeting_in(channel, courses)

    def may_hand_in(self, user: str, assignment: Assignment) -> bool:
        return not self.teaches(user) and user not in self.courses.staff_on(assignment)

    def courses_of(self, user: str, channel: str) -> list[Course]:
        """The running courses that they could mean, from that channel. With one course, everybody is in it."""
        courses = self.courses.running()
        if len(self.courses.all()) > 1:  # an archived course's people do not fall into the one that is left
            roles = self.courses.roles(user)
            courses = [c for c in self.likely_courses(user) if c.id in roles or self._studies(user, c)]
        if not courses:
            raise Refused("You are in no course that is running. Ask your teacher to add you to the class's channel.")
        return self.courses.meeting_in(channel, courses)

    def studied_by(self, user: str, channel: str) -> list[Course]:
        """The running courses that they take, and could mean from that channel, or else those that they once took."""
        roles = self.courses.roles(user)
        others = [course for course in self.courses.all() if course.id not in roles]
        taken = [c for c in self.likely_courses(user) if c.id not in roles and self._studies(user, c)]
        once = (c for c in reversed(others) if user in sections_of(self._db, c.id) or self._studies(user, c))
        return self.courses.meeting_in(channel, taken) or list(once)

    def likely_courses(self, user: str) -> list[Course]:
        """Return the running courses that someone is known to be in or, if they are in none of those, all of them.

        So other courses' channels are listed only for a stranger.
        """
        running, roles = self.courses.running(), self.courses.roles(user)
        if len(running) < 2:
            return running
        enrolled = {*roles, *self._db.all(select(Enrolment.course_id).filter_by(owner=user))}
        known = [course for course in running if course.id in enrolled or user in self._classes.get(course.id, ())]
        return known if any(course.id in roles or self._studies(user, course) for course in known) else running

    def set_for(self, student: str, among: Iterable[Assignment]) -> list[Assignment]:
        """Return those of these assignments that this student may hand work in to."""
        own = {course.id for course in self.likely_courses(student)}
        theirs = (assignment for assignment in among if assignment.course_id in own)
        return [a for a in theirs if self.may_hand_in(student, a) and self.in_class(student, a)]

    def members(self, channel: str, within: float = FRESH) -> frozenset[str]:
        """Return a channel's members, by a list that is at most so many seconds old."""
        if not self._is_listed(channel, within):
            with self._listing[channel]:
                if not self._is_listed(channel, within):
                    listed = self._fetch_members(channel)
                    self._members[channel] = (clock.monotonic(), listed)
        return self._members[channel][1]

    def list_again(self, course: Course) -> None:
        """List a course's channels before their lists go stale, so that nobody who writes has to wait for that."""
        lists = (self.members(channel, STALE / 2) for channel in self.courses.channels(course))
        self._classes[course.id] = frozenset[str]().union(*lists)

    def note_change(self, channel: str) -> None:
        """Stop trusting a channel's list, since someone has joined or left it."""
        if channel in self._members:
            self._members[channel] = (-math.inf, self._members[channel][1])

    def enrol_newcomer(self, user: str, channel: str) -> None:
        """Store that someone who has joined a course's channel is in that course, for every process to see."""
        for course in self.courses.running():
            is_a_student = user not in self.courses.staff(course.id) and not self.teaches(user)
            if is_a_student and channel in self.courses.channels(course) and self.humans([user]):
                section = channel if channel in course.sections else sections_of(self._db, course.id).get(user, "")
                self.courses.enrol(course.id, {user: section})

    def enrol_in_own_courses(self, user: str) -> None:
        """Store that a student is in each running course whose channels they are in."""
        for course in self.courses.running():
            is_known = user in self.courses.staff(course.id) or user in sections_of(self._db, course.id)
            if not is_known and self.is_in(user, self.courses.channels(course)):
                self.courses.enrol(course.id, {user: ""})

    def is_in(self, user: str, channels: Iterable[str]) -> bool:
        """Say whether someone is in any of these channels.

        A miss is looked up again, so that a student who has only just joined is not turned away.
        """
        return any(user in self.members(channel, within) for within in (STALE, FRESH) for channel in channels)

    def in_class(self, user: str, assignment: Assignment) -> bool:
        channels = settings_of(assignment).channels
        return self.is_in(user, channels) or self._was_in(user, channels, lambda: assignment.roster)

    def lost(self, channels: Iterable[str]) -> list[str]:
        """Those whose members Slack will not list."""
        return [channel for channel in channels if not self.members(channel, STALE)]

    def time_zone(self, user: str) -> str:
        return str(self._api.call("users.info", user=user)["user"].get("tz") or "UTC")

    def look_up(self, user: str) -> list[str]:
        """Return someone's name and email, if Slack gives them. They are held in memory for a while, and not stored."""
        if not _A_USER.fullmatch(user):
            return []
        with suppress(SlackRefused, Unreachable):
            person = self._profile(user)
            return list(filter(None, (person.name, person.email)))
        return []

    def humans(self, users: Collection[str]) -> set[str]:
        """Return those who are people, and not bots or deleted accounts.

        Each is looked up once, and stored. The directory is quicker for many, but can be huge, and omits guests.
        """
        unknown = set(filter(in_slack, users)).difference(self._db.all(select(Person.id)))
        if len(unknown) > _LISTED_IN_A_LOOK_UP:
            for listed in islice(self._api.pages("users.list", "members"), _LISTED_IN_A_LOOK_UP * len(unknown)):
                if listed["id"] in unknown:
                    unknown.remove(self._note(listed))
        for user in sorted(unknown):
            with suppress(SlackRefused):
                self._note(self._api.call("users.info", user=user)["user"])
        return set(users).difference(self._db.all(select(Person.id).where(~Person.human)))

    def update_roster(self, assignment: Assignment, *, names: bool = False) -> None:
        """Store who is in the class. With `names`, also those of its staff and of students who have left."""
        settings, course = settings_of(assignment), self.courses.get(assignment.course_id)
        staff = {*self.courses.staff(course.id), *filter(None, [settings.assistant])}
        if names:
            owners = self._db.all(select(Work.owner).filter_by(assignment_id=assignment.id))
            self.humans({*staff, *owners, *assignment.roster})
        if course.archived:  # its channels may hold next year's class by now
            return
        channels = [self.members(channel) for channel in settings.channels]
        # A channel with no members is one that the bot has lost, which does not empty the class.
        members = set[str]().union(*channels, () if all(channels) else assignment.roster)
        students = self.humans(members - staff - self.courses.every_teacher())
        sections = {student: channel for channel in reversed(course.sections) for student in self.members(channel)}
        self.courses.enrol(course.id, {student: sections.get(student, "") for student in students})
        if assignment.state == AssignmentState.CLOSED and any(map(in_slack, assignment.roster)):
            return  # its list is the class as it was then
        imported = (student for student in self._db.get(Assignment, assignment.id).roster if not in_slack(student))
        self._db.change(assignment, roster=sorted({*students, *imported}))

    def _is_listed(self, channel: str, within: float) -> bool:
        return channel in self._members and clock.monotonic() - self._members[channel][0] <= within

    def _studies(self, user: str, course: Course) -> bool:
        channels = self.courses.channels(course)
        return self.is_in(user, channels) or self._was_in(user, channels, lambda: sections_of(self._db, course.id))

    def _was_in(self, user: str, channels: Iterable[str], stored: Callable[[], Collection[str]]) -> bool:
        """Say whether someone was in a channel that the bot has lost, by its last list or else the stored class."""
        return any(user in (self._last_listed.get(channel) or stored()) for channel in self.lost(channels))

    def _note(self, user: dict[str, Any]) -> str:
        self._db.put(_person(user))
        return str(user["id"])

    def _fetch_members(self, channel: str) -> frozenset[str]:
        try:
            members = frozenset(self._api.pages("conversations.members", "members", channel=channel))
        except SlackRefused as error:
            if error.code in NOT_A_MEMBER:
                return frozenset()
            raise
        self._last_listed[channel] = members
        return members


def _person(user: dict[str, Any]) -> Person:
    profile, is_an_app = user.get("profile", {}), user.get("is_bot") or user["id"] == "USLACKBOT"
    name = profile.get("real_name") or user.get("real_name") or user.get("name") or user["id"]
    human = not (is_an_app or user.get("deleted"))
    return Person(id=user["id"], owner=user["id"], name=name, email=profile.get("email", ""), human=human)
