"""What to reteach, for real classes: `python -m benchmarks.insights [CLASS/ASSIGNMENT...]`.

The drafts are SEFORA's (CC BY 4.0), and each one's review is its instructor's own margin comments, praise and all.
The model is the one in the settings. The excerpts and counts are checked here from the prompts and replies alone,
with none of the product's code for either.
"""

import json
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from benchmarks.data_sets import read, sefora_question, sefora_text
from benchmarks.scratch import scratch_services
from bot.actions.find_insights import find_insights
from bot.classroom.assignment_settings import AssignmentSettings
from bot.reports.insights import as_json, as_lines
from bot.services import Services
from bot.settings import load_settings
from graphs.review import Comment, Review
from graphs.rubrics.builtin import DEFAULT
from storage.documents import Document, from_text
from storage.records import Database
from storage.records.classwork import Assignment, AssignmentState, Draft, Work
from storage.records.files import save_document
from storage.records.grades import Grade, Origin
from storage.records.runs import Run, RunKind, RunState

CLASSES = ("b1-c1-c2/e2", "b1-c3-c1")  # the second is both of its assignments, so that it takes two calls


@dataclass(frozen=True)
class Exchange:
    prompt: str
    reply: dict


def first_drafts(*classes: str) -> list[dict]:
    rows = read("sefora/drafts")
    return [
        row for row in rows if row["stage"] == "initial" and f"{row['class']}/{row['assignment']}".startswith(classes)
    ]


def store_class(db: Database, name: str, rows: list[dict]) -> Assignment:
    """Store the drafts as one assignment's, each with a finished review."""
    question = sefora_question(rows[0])
    about = {"settings": AssignmentSettings(question=question).model_dump(), "rubric": DEFAULT.model_dump()}
    db.add(assignment := Assignment(id=name, owner="teacher", name=name, state=AssignmentState.OPEN, **about))
    for number, row in enumerate(rows):
        key, essay = f"{name}-{number}", from_text(sefora_text(row))
        review = Review(status="passed", marks=[], max=DEFAULT.max, comments=list(comments_of(row, essay)))
        own = {"id": key, "owner": key}
        text = {"title": "essay.txt", "document_id": save_document(db, key, essay)}
        db.add(Work(**own, assignment_id=name))
        db.add(Draft(**own, **text, work_id=key, assignment_id=name, number=1, run_id=key, file_ids=[], sent_at=0))
        result = review.model_dump(mode="json")
        db.add(Run(**own, **text, kind=RunKind.ESSAY, state=RunState.DONE, draft_id=key, result=result))
        db.add(Grade(**own, draft_id=key, run_id=key, origin=Origin.MODEL, marks=[], out_of=DEFAULT.max))
    return assignment


def comments_of(row: dict, essay: Document) -> Iterator[Comment]:
    """Yield each comment at its words or, if it has none, at the words before it. One with no place is left out."""
    for comment in row["comments"]:
        before, quote = (r"\s+".join(map(re.escape, comment[key].split())) for key in ("before", "quote"))
        if (before or quote) and (found := re.search(rf"{before}\s*({quote})" if quote else f"({before})", essay.text)):
            place = {"start": found.start(1) if quote else found.end(1) - 1, "end": found.end(1)}
            yield Comment(**place, kind="logic", topic="", quote=found[1], message=comment["comment"], source="teacher")


def faults_in(report: dict, rows: list[dict], exchanges: list[Exchange]) -> list[str]:
    """Return each excerpt that is in no draft word for word, and each count that the replies do not bear out."""
    titles = [theme["title"].strip().rstrip(".") for theme in exchanges[0].reply["themes"]]
    students: dict[str, set[tuple[int, int]]] = {title: set() for title in titles}
    for call, exchange in enumerate(exchanges):
        essays = re.split(r"^Essay \d+$", exchange.prompt, flags=re.MULTILINE)
        essay_of = {int(n): at for at, text in enumerate(essays) for n in re.findall(r"^\[(\d+)] ", text, re.MULTILINE)}
        for at, theme in enumerate(exchange.reply["themes"]):
            numbers = (n for n in theme["findings"] + theme["examples"] if n in essay_of)
            students[titles[theme.get("theme", at + 1) - 1]] |= {(call, essay_of[n]) for n in numbers}
    paragraphs = [" ".join(paragraph.split()) for row in rows for paragraph in row["paragraphs"]]
    faults = []
    for theme in report["themes"]:
        if theme["students"] != len(students[theme["title"]]):
            faults.append(f"{theme['title']}: {theme['students']} students, not {len(students[theme['title']])}")
        if len(theme["excerpts"]) not in (2, 3):
            faults.append(f"{theme['title']}: {len(theme['excerpts'])} excerpts")
        faults += [f"Not exact: {words}" for words in theme["excerpts"] if not any(words in p for p in paragraphs)]
    return faults


def measure(services: Services, name: str, rows: list[dict]) -> tuple[dict, list[str], list[Exchange]]:
    """Return a class's report as JSON and as text, with what the model was asked and answered for it.

    The report is asked for twice, so that a call made when nothing has changed is counted too.
    """
    exchanges, call = [], services.model.call

    def recorded(messages, *rest):
        reply = call(messages, *rest)
        exchanges.append(Exchange(messages[1].content, json.loads(reply.text)))
        return reply

    services.model.call = recorded
    assignment = store_class(services.db, name, rows)
    find_insights(services, assignment)
    insights = find_insights(services, assignment)
    services.model.call = call
    return as_json(insights), list(as_lines(insights)), exchanges


def main() -> None:
    for name in sys.argv[1:] or CLASSES:
        with scratch_services(load_settings()) as services:
            report, lines, exchanges = measure(services, name, rows := first_drafts(name))
        excerpts = sum(len(theme["excerpts"]) for theme in report["themes"])
        print(*lines, sep="\n")
        print(f"\n{len(rows)} drafts, {len(exchanges)} calls, {len(report['themes'])} themes, {excerpts} excerpts")
        print(f"Faults: {faults_in(report, rows, exchanges) or 'none'}\n")


if __name__ == "__main__":
    main()
