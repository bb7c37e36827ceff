"""Keep courses and grades. What was there becomes the first course, and each draft's marks become its grades."""

from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

from storage.records.database import digest

revision = "0003"
down_revision = "0002"

_FIRST = "first"
_BATCH = 200
_LAST_MINUTE = 60
_OLD_COLUMNS = ("summary", "teacher_marks", "teacher_comment", "approved_by")


def upgrade() -> None:
    _add_tables()
    _add_columns()
    tables = sa.MetaData()
    tables.reflect(op.get_bind())
    approved_at = _link_requests(tables.tables)
    _grade_drafts(tables.tables, approved_at)
    _settle_works(tables.tables)
    _enrol(tables.tables)
    with op.batch_alter_table("drafts") as drafts:
        for name in _OLD_COLUMNS:
            drafts.drop_column(name)


def _add_tables() -> None:
    text, data, real = sa.String, sa.JSON, sa.Double
    texts = dict.fromkeys(("name", "cases_channel", "help_text"), text)
    _create("courses", ["created"], **texts, channels=data, sections=data, contacts=data, archived=sa.Boolean)
    texts = dict.fromkeys(("course_id", "found_in", "followed_up_by"), text)
    _create("concerns", ["created", "followed_up_by"], **texts, sentences=data, cards=data, forgotten=sa.Boolean)
    _create("enrolments", ["course_id", "role"], course_id=text, role=text, section=text, slack_id=text, lms_ids=data)
    _create("desks", [], assignment_id=text, section=text, page=sa.Integer)
    _create("adjustments", ["created", "work_id"], work_id=text, kind=text, by=text, draft_id=text)
    op.add_column("adjustments", sa.Column("due", real()))
    texts = dict.fromkeys(("draft_id", "run_id", "origin", "by", "comment"), text)
    _create("grades", ["created", "draft_id"], **texts, marks=data, out_of=real, margin=data, gist=data)
    texts = dict.fromkeys(("service", "cause", "cure", "about", "worker"), text)
    _create("troubles", ["created"], **texts, tried=real, told=sa.Boolean)
    _create("parked_jobs", ["created"], **dict.fromkeys(("trouble_id", "job", "record_id", "lane", "tag"), text))
    _create("spending", ["day"], day=sa.Integer, assignment_id=text, tokens=sa.Integer)
    _create("practice", ["created", "lane"], lane=text)


def _create(table: str, indexed: list[str], /, **kinds: Any) -> None:
    kinds = {"owner": sa.String, **kinds, **({"created": sa.Double} if "created" in indexed else {})}
    columns = (sa.Column(name, kind(), nullable=False) for name, kind in kinds.items())
    op.create_table(table, sa.Column("id", sa.String(), primary_key=True), *columns)
    for name in ("owner", *indexed):
        op.create_index(f"ix_{table}_{name}", table, [name])


def _add_columns() -> None:
    added: list[tuple[str, str, Any, Any]] = [
        *((table, "course_id", sa.String, _FIRST) for table in ("assignments", "readings", "runs", "works")),
        ("readings", "assignment_id", sa.String, ""),
        ("requests", "course_id", sa.String, ""),
        ("requests", "about", sa.String, ""),
        ("runs", "setback", sa.String, ""),
        ("people", "human", sa.Boolean, sa.true()),
        ("assignments", "asked_for_marks", sa.Boolean, sa.false()),
        ("grades", "blind", sa.Boolean, sa.false()),
        ("works", "excused", sa.Boolean, sa.false()),
        ("works", "chosen", sa.String, ""),
        ("works", "let_in", sa.Integer, "0"),
    ]
    for table, name, kind, default in added:
        op.add_column(table, sa.Column(name, kind(), nullable=False, server_default=default))
    op.add_column("works", sa.Column("extension", sa.Double()))
    op.create_index("ix_runs_setback", "runs", ["setback"])
    op.create_index("ix_works_assignment_id", "works", ["assignment_id"])


def _link_requests(tables: Any) -> dict[tuple[str, str], float]:
    """Tie each decision to the run that it is about. Returns when each teacher last approved each draft."""
    db, requests, runs = op.get_bind(), tables["requests"], tables["runs"]
    draft_of: dict[str, str] = dict(db.execute(sa.select(runs.c.id, runs.c.draft_id)).all())
    approved_at: dict[tuple[str, str], float] = {}
    for request in db.execute(sa.select(*requests.c["id", "owner", "fields", "created"]).order_by("created")).all():
        drafts = request.fields.get("drafts") if "title" not in request.fields else None  # of a release
        if decision := request.fields.get("decision"):
            run_id = request.fields["case"].rpartition("/")[0]
            db.execute(requests.update().filter_by(id=request.id).values(about=run_id))
            drafts = [draft_of.get(run_id)] if decision["action"] in ("approve", "edit") else None
        approved_at |= {(request.owner, draft): request.created for draft in drafts or ()}
    return approved_at


def _grade_drafts(tables: Any, approved_at: dict[tuple[str, str], float]) -> None:
    db, drafts, runs = op.get_bind(), tables["drafts"], tables["runs"]
    ids = db.scalars(sa.select(drafts.c.id)).all()
    reviewed = sa.select(drafts, runs.c.result, runs.c.state, runs.c.loop, runs.c.created.label("reviewed_at"))
    for start in range(0, len(ids), _BATCH):
        batch = reviewed.join(runs, runs.c.id == drafts.c.run_id).where(drafts.c.id.in_(ids[start : start + _BATCH]))
        grades = [
            grade
            for draft in db.execute(batch).all()
            if draft.summary
            for grade in _grades(draft, approved_at.get((draft.approved_by, draft.id), 0))
        ]
        if grades:
            db.execute(tables["grades"].insert(), grades)


def _grades(draft: Any, approved_at: float) -> Iterator[dict[str, Any]]:
    bots = [_mark(m["name"], m["score"], m["max"], m["weight"], m["source"]) for m in draft.result["marks"]]
    marks = [_with_teachers(mark, draft.teacher_marks) for mark in bots]
    gist = {name: draft.summary[name] for name in ("rubric_version", "faults", "flagged", "waiting")}
    sources = {mark["source"] for mark in bots}
    grade = {
        # The id that a job would give it, so that one which is run again adds no second grade.
        "id": f"{draft.run_id}:{draft.loop}:{'paused' if gist['waiting'] else 'done'}",
        "owner": draft.owner,
        "draft_id": draft.id,
        "run_id": draft.run_id,
        "origin": next((source for source in ("measured", "model", "calibrated") if source in sources), "measured"),
        "marks": marks,
        "out_of": draft.result["max"],
        "by": "",
        "comment": draft.teacher_comment,
        "margin": {},
        "gist": gist | {"failed": draft.result["can_retry"]},
        "created": draft.reviewed_at,
    }
    if draft.teacher_marks.keys() - {mark["name"] for mark in bots}:  # under names since changed; kept as history
        earlier = [_mark(name, score, top, top, "teacher") for name, (score, top) in draft.teacher_marks.items()]
        yield grade | {"id": f"{draft.id}:earlier", "marks": earlier, "created": 0}
    if not draft.approved_by:
        yield grade
        return
    yield grade | {"marks": bots, "comment": ""}
    changed = draft.teacher_comment or [m["score"] for m in marks] != [m["score"] for m in bots]
    origin = "edited" if changed else "approved" if draft.teacher_marks else "released"
    yield grade | {"id": f"{draft.id}:0", "origin": origin, "by": draft.approved_by, "gist": {}, "created": approved_at}


def _mark(name: str, score: float | None, top: float, weight: float, source: str | None) -> dict[str, Any]:
    return {"criterion": name, "name": name, "score": score, "max": top, "weight": weight, "source": source}


def _with_teachers(mark: dict[str, Any], teachers: dict[str, Any]) -> dict[str, Any]:
    if mark["name"] not in teachers:
        return mark
    score, top = teachers[mark["name"]]
    return mark | {"score": round(score * mark["max"] / (top or 1), 2), "source": "teacher"}


def _settle_works(tables: Any) -> None:
    """An approved draft that counted goes on counting, and a draft that was allowed is taken after closing."""
    db, drafts, works = op.get_bind(), tables["drafts"], tables["works"]
    terms: dict[str, Any] = dict(db.execute(sa.select(*tables["assignments"].c["id", "terms"])).all())
    live: dict[str, list[Any]] = {}
    for draft in db.execute(sa.select(drafts).where(~drafts.c.withdrawn).order_by("created", "id")):
        live.setdefault(draft.work_id, []).append(draft)
    for work in db.execute(sa.select(works).where(works.c.assignment_id.in_(terms))).all():
        own, values = terms[work.assignment_id], dict[str, Any]()
        if work.id in live and (counting := _counted(live[work.id], own)).approved_by:
            values["chosen"] = counting.id
        if work.extra_drafts:
            values["let_in"] = own.get("drafts", 3) + len(work.extra_drafts)
        if values:
            db.execute(works.update().filter_by(id=work.id).values(values))


def _counted(drafts: list[Any], terms: dict[str, Any]) -> Any:
    def worth(draft: Any) -> tuple[bool, float]:
        total, top = draft.summary.get("total"), draft.summary.get("max")
        return (True, total / top) if total is not None and top else (False, draft.summary.get("subtotal", 0))

    on_time = [d for d in drafts if terms.get("due") is None or d.sent_at < terms["due"] + _LAST_MINUTE] or drafts
    return max(reversed(on_time), key=worth) if terms.get("counts") == "best" else on_time[-1]


def _enrol(tables: Any) -> None:
    db = op.get_bind()
    students = {student for roster in db.scalars(sa.select(tables["assignments"].c.roster)) for student in roster}
    place = {"course_id": _FIRST, "role": "student", "section": "", "lms_ids": {}}
    if rows := [{"id": digest(_FIRST, s), "owner": s, "slack_id": s, **place} for s in sorted(students)]:
        db.execute(tables["enrolments"].insert(), rows)
