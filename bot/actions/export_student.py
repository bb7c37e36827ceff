"""Gathering all that is stored about one student."""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from typing import Any

from pydantic_core import to_jsonable_python
from sqlalchemy import Table, select

from bot.classroom.draft_grade import DraftGrade
from bot.classroom.groups import groups_draft
from bot.classroom.work import StudentWork
from bot.reports.shown import Shown
from bot.reports.student_data import StudentData
from bot.reports.terminal import letter_lines
from storage.records import Database
from storage.records.classwork import Work
from storage.records.concerns import Concern, concerns_of
from storage.records.database import schema
from storage.records.deletions import Part, Scope
from storage.records.files import File, load_document
from storage.records.messages import Person, Request
from storage.records.preferences import feedback_language_of
from storage.records.runs import Case, CaseKind, Run, RunKind, RunState, cases_of, cases_on, course_holding

WITHHELD = (
    "This leaves out any review that is waiting for a teacher, any mark that they have not released, earlier reviews "
    "of the same draft, and the working records behind a review. A teacher can export those."
)
_POINTS_TO = ("id", "work_id", "draft_id", "run_id", "about")  # the columns by which a row belongs to a course's work
_OF_CLASSWORK = (RunKind.ESSAY, RunKind.QUESTION)
_SHOWN_ALREADY = ("files", "documents")
_MAY_TELL_OF_A_CONCERN = ("requests", "replies")  # a student's messages, and what the model found in them

Json = dict[str, Any]


def own_data(db: Database, student: str, now: float) -> StudentData:
    """Return a student's copy: all that they sent, and all that they have been shown."""
    data = _Gathering(db, student, Scope(now), for_staff=False).readable()
    data.contents["withheld"] = WITHHELD
    return data


def data_for_staff(db: Database, student: str, scope: Scope, reader: str = "") -> StudentData:
    """Return the staff's copy, which also has what is held, and every stored row.

    A `reader` gets only the concerns that they were told of. With none, it is for whoever runs the app.
    """
    gathering = _Gathering(db, student, scope, for_staff=True, may_see=lambda each: not reader or reader in each.cards)
    data = gathering.readable()
    data.contents["records"] = records = gathering.rows()
    for work in records.get(Work.__tablename__, []) if reader else []:
        del work["shielded"]  # which tells of a concern, and not of who was told
    for run in records.get(Run.__tablename__, []) if reader else []:
        run["result"].pop("concern", None)
    return data


class _Gathering:
    def __init__(
        self, db: Database, student: str, scope: Scope, *, for_staff: bool, may_see: Callable[[Concern], bool] = bool
    ) -> None:
        self._db, self._student, self._scope, self._for_staff = db, student, scope, for_staff
        works, runs = self._theirs(Work), db.all(select(Run).filter_by(owner=student).order_by(Run.created))
        self._runs = [
            run for run in runs if scope.holds(run.created, course_holding(run.kind, run.channel, run.course_id))
        ]
        self._works = [StudentWork.of(db, work) for work in works]
        self._ids = {student, *(row.id for row in (*works, *self._runs))}
        self._ids |= {each.draft.id for work in self._works for each in work.drafts}
        self._concerns = [concern for concern in self._theirs(Concern) if may_see(concern)]
        self._has_unseen_concerns = len(self._concerns) < len(concerns_of(db, student))
        self._files: dict[str, bytes] = {}

    def readable(self) -> StudentData:
        db, person = self._db, self._db.find(Person, self._student)
        alone = (run for run in self._runs if run.kind == RunKind.QUESTION)
        contents = {
            "id": self._student,
            "name": person and person.name,
            "email": person and person.email,
            "feedback_language": feedback_language_of(db, self._student),
            "work": [self._work(work) for work in self._works],
            "papers_and_briefs": [self._research(run) for run in self._runs if run.kind not in _OF_CLASSWORK],
            "other_questions_to_a_teacher": _questions(case for run in alone for case in cases_of(db, run.id)),
            "messages": [
                {"sent": _date(request.sent_at), "text": request.text, "answer": _answer_to(request)}
                for request in self._messages()
                if request.text
            ],
            "concerns": [
                {
                    "raised": _date(each.created),
                    "sentences": each.sentences,
                    "replies": list(each.replies.values()),
                    "followed_up": bool(each.followed_up_by),
                }
                for each in self._concerns
            ],
        }
        return StudentData(person.name if person else self._student, contents, self._files)

    def rows(self) -> dict[str, list[Json]]:
        """Return their rows of every table, so that a table that is added later is exported too."""
        tables = (table for table in schema().sorted_tables if table.name not in _SHOWN_ALREADY)
        return {table.name: rows for table in tables if (rows := list(self._rows_of(table)))}

    def _rows_of(self, table: Table) -> Iterator[Json]:
        with self._db.read() as session:
            rows = session.execute(select(table).where(table.c.owner == self._student)).mappings().all()
        for row in map(dict, rows):
            if self._is_meant(row) and self._may_be_read(table, row):
                yield {
                    column: to_jsonable_python(value) for column, value in row.items() if not isinstance(value, bytes)
                }

    def _theirs(self, table: Any) -> list[Any]:
        rows = self._db.all(select(table).filter_by(owner=self._student).order_by(table.created))
        return [row for row in rows if self._scope.holds(row.created, row.course_id)]

    def _messages(self) -> list[Request]:
        """Return their messages, or none if one could be a disclosure that is not for this reader."""
        requests = self._db.all(select(Request).filter_by(owner=self._student).order_by(Request.created))
        return [] if self._has_unseen_concerns else [each for each in requests if self._is_meant(vars(each))]

    def _is_meant(self, row: Json) -> bool:
        return self._scope.part == Part.ALL or row.get("course_id") == self._scope.of or self._is_about_work(row)

    def _may_be_read(self, table: Table, row: Json) -> bool:
        if table.name == Concern.__tablename__:
            return any(concern.id == row["id"] for concern in self._concerns)
        if table.name == Request.__tablename__ and row["about"] not in ("", *self._ids):
            return False  # they made it as staff, and it holds someone else's work
        if table.name == Run.__tablename__:
            return row["id"] in self._ids
        return not (self._has_unseen_concerns and table.name in _MAY_TELL_OF_A_CONCERN)

    def _is_about_work(self, row: Json) -> bool:
        return any(row.get(column) in self._ids for column in _POINTS_TO)

    def _work(self, work: StudentWork) -> Json:
        shared = groups_draft(self._db, work)
        return {
            "assignment": work.assignment.name if work.assignment else "Practice",
            "question": work.work.question or work.settings.question,
            "own_rubric": self._attach(work.work.rubric_file) if work.work.rubric_file else None,
            "extension": work.work.extension and _date(work.work.extension),
            "excused": work.excused,
            "drafts": [self._draft(each) for each in work.drafts],
            "groups_feedback": self._groups_feedback(shared) if shared and shared.shows_feedback else None,
            "groups_marks": _marks(shared) if shared and (shared.shows_marks or self._for_staff) else None,
        }

    def _groups_feedback(self, shared: DraftGrade) -> Json:
        run = self._db.get(Run, shared.draft.run_id)
        essay = load_document(self._db, run.document_id)
        return _feedback(shared, Shown(shared.review(run), essay, marks=shared.shows_marks))

    def _draft(self, draft_grade: DraftGrade) -> Json:
        db, draft = self._db, draft_grade.draft
        essay, run = load_document(db, draft.document_id), db.get(Run, draft.run_id)
        # A review that a teacher rejected is gone. One whose draft its writer withdrew was still given to them.
        has_review = draft_grade.reviewed or (draft.grades and run.state == RunState.DONE)
        is_released = has_review and not (draft_grade.feedback_held or draft_grade.summary.waiting)
        has_feedback = has_review and run.result and (self._for_staff or (is_released and run.channel))
        has_marks = draft_grade.marks and ((is_released and not draft_grade.held) or (self._for_staff and has_feedback))
        shown = Shown(draft_grade.review(run), essay, marks=bool(has_marks)) if has_feedback else None
        return {
            "number": draft.number,
            "title": draft.title,
            "sent": _date(draft.sent_at),
            "withdrawn": draft.withdrawn,
            "files": [self._attach(file_id) for file_id in draft.file_ids],
            "text": essay.text,
            "other_text_in_the_file": "\n".join(filter(None, (essay.hidden_text, essay.left_out))),
            "feedback": _feedback(draft_grade, shown) if shown else None,
            "marks": _marks(draft_grade, shown) if has_marks else None,
            "questions_to_a_teacher": _questions(cases_on(db, draft.id)),
        }

    def _research(self, run: Run) -> Json:
        text = load_document(self._db, run.document_id).text if run.document_id else None
        result = run.result if self._for_staff or run.state == RunState.DONE else None
        return {"kind": run.kind, "title": run.title, "sent": _date(run.created), "text": text, "result": result}

    def _attach(self, file_id: str) -> str:
        file = self._db.get(File, file_id)
        name = StudentData.file_name(len(self._files) + 1, file.name)
        self._files[name] = file.data
        return name


def _feedback(draft_grade: DraftGrade, shown: Shown) -> Json:
    """Return the letter as it is read, so that it leaves out what the thread does and shows whose words it has."""
    return {
        "letter": "\n".join(letter_lines(shown)).strip(),
        "notes": shown.notes,
        "comments": [{"on": comment.quote, "comment": comment.message} for comment in shown.comments],
        "teachers_comment": draft_grade.comment,
    }


def _marks(draft_grade: DraftGrade, shown: Shown | None = None) -> Json:
    reasons = {each.mark.name: each.reason for each in shown.criteria} if shown else {}
    return {
        "criteria": [
            {"name": mark.name, "score": mark.score, "max": mark.max, "reason": reasons.get(mark.name, "")}
            for mark in draft_grade.marks
        ],
        "total": draft_grade.final,
        "letter": draft_grade.letter,
        "max": draft_grade.summary.max,
        "late_penalty": draft_grade.penalty,
        "approved": bool(draft_grade.approved_by),
    }


def _answer_to(request: Request) -> str | None:
    """Return the bot's answer to a question about a review or, from its turn, about a paper."""
    answer: str | None = (request.fields.get("turn") or request.fields).get("answer")
    return answer


def _questions(cases: Iterable[Case]) -> list[Json]:
    asked = (case for case in cases if case.kind == CaseKind.QUESTION)
    return [
        {"question": case.reason, "reply": case.decision.get("note") if _is_answered(case) else None} for case in asked
    ]


def _is_answered(case: Case) -> bool:
    return case.decision.get("action") in ("reply", "edit")


def _date(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")
