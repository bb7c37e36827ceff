"""A program written against 0.1.0. It fills a database with a class, and prints each assignment's export as JSON."""

import json
import random
import sys

from bot.classroom.standing import marked_review, summarise
from bot.classroom.terms import Terms
from graphs.essay.review import Mark, Review
from graphs.essay.rubric.builtin import DEFAULT

from bot.classroom.gradebook import Gradebook
from storage.records import Database
from storage.records.classwork import Assignment, Draft, Work
from storage.records.messages import Person
from storage.records.runs import Run

DUE = 1_000_000
TERMS = {"Latest": Terms(due=DUE, hold=True), "Best": Terms(due=DUE, counts="best", total=100)}


def hand_in(db, chance, assignment, student, number):
    own = {"id": f"{assignment.id}{student}{number}", "owner": student, "title": "essay.txt", "document_id": ""}
    source, unmarked = chance.choice(["model", "calibrated", "measured"]), chance.random() < 0.05
    marks = [
        Mark(name=c.name, score=chance.randint(0, 2 * int(c.max)) / 2, max=c.max, weight=c.weight, source=source)
        for c in DEFAULT.criteria
    ]
    marks[0] = marks[0].model_copy(update={"score": None, "source": None}) if unmarked else marks[0]
    review = Review(status="passed", marks=marks, max=assignment.terms["total"] or DEFAULT.max, rubric=DEFAULT)
    run = Run(**own, kind="essay", state="done", draft_id=own["id"], result=review.model_dump(mode="json"))
    place = {"work_id": assignment.id + student, "assignment_id": assignment.id, "number": number, "run_id": run.id}
    draft = Draft(**own, **place, file_ids=[], sent_at=DUE + 1000 * (number - chance.choice([2, 4])), created=number)
    db.add(run)
    db.add(draft)
    summarise(db, draft, run)
    return draft, run


def fill(db, size):
    chance, students = random.Random(7), [f"U{number:03}" for number in range(size)]
    for person in (*students, "UT"):
        db.add(Person(id=person, owner=person, name=f"Zoë {person}", email=f"{person}@example.org"))
    for half, (name, terms) in enumerate(TERMS.items()):
        about = {"terms": terms.model_dump(), "rubric": DEFAULT.model_dump(), "state": "open", "roster": students}
        db.add(assignment := Assignment(id=name, owner="UT", name=name, **about))
        for student in students[half::2]:
            db.add(Work(id=name + student, owner=student, assignment_id=name))
            drafts = [hand_in(db, chance, assignment, student, n + 1) for n in range(chance.randint(1, 3))]
            draft, run = chance.choice(drafts)
            if (luck := chance.random()) < 0.5:
                review = marked_review(run, draft).with_teachers_marks({DEFAULT.criteria[0].name: 1})
                own = {mark.name: [mark.score, mark.max] for mark in review.marked}
                db.change(draft, teacher_marks=own, teacher_comment='Good, but "why"?', approved_by="UT")
                summarise(db, draft, run)
            elif luck < 0.7:
                db.change(draft, approved_by="UT")  # a release


def exports(db):
    return {name: Gradebook.of(db, db.get(Assignment, name)).rows(db) for name in TERMS}


if __name__ == "__main__":
    fill(database := Database(sys.argv[1]), int(sys.argv[2]))
    print(json.dumps(exports(database)))
