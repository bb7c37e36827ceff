"""Does guidance that was learned from an instructor's comments bring our letters closer to them?

    python -m benchmarks.guidance learn FOLDER       guidance from five drafts of each of three instructors
    python -m benchmarks.guidance guided FOLDER      reviews of four other drafts each, with all of it accepted
    python -m benchmarks.guidance unguided FOLDER    reviews of the same drafts, with none
    python -m benchmarks.guidance pairs FOLDER       a file for a blind judge on each draft, and the key

The first three need a capable model at OPENAI_BASE_URL, and each its own empty data folder. The instructor's comments
are given as additions to a review, with no letter of ours beside them. The checks of facts and for disclosures, which
guidance does not reach, are left out. The drafts are SEFORA's (CC BY 4.0).
"""

import json
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from unittest.mock import patch

import rubricate
from benchmarks.letters import in_the_thread
from benchmarks.letters_drafts import SHORTEST_COMMENT, Draft, sefora
from bot.classroom.assignment_settings import AssignmentSettings
from graphs.guidance.learn import Edit, EditedReview, Learned, learn_guidance
from graphs.rubrics import read_rubrics
from graphs.rubrics.builtin import DEFAULT
from storage.documents import from_text
from storage.records.classwork import Assignment
from storage.records.guidance import VoiceComment

CLASSES = {"b1-c1-c2": "e1", "b1-c3-c1": "e2", "b1-c4-c1": "e1"}  # each with its assignment of the shortest drafts
LEARNED_FROM, REVIEWED = 5, 4
FEWEST_WORDS = 500


def split(name: str) -> tuple[list[Draft], list[Draft]]:
    """Return five first drafts to learn from, at random, and the four shortest whole ones to review."""
    commented = [draft for draft in sefora(name, CLASSES[name]) if len(draft.instructor.split()) >= SHORTEST_COMMENT]
    whole = sorted((d for d in commented if len(d.text.split()) >= FEWEST_WORDS), key=lambda d: len(d.text.split()))
    return random.Random(1).sample(whole[REVIEWED:], LEARNED_FROM), whole[:REVIEWED]


def learn(folder: Path) -> None:
    def one(name: str) -> None:
        drafts = split(name)[0]
        learned = learn_guidance(list(map(as_edited, drafts)), drafts[0].question, "", [], services.session())
        (folder / f"{name}.learned").write_text(json.dumps(asdict(learned), indent=1))

    with rubricate.connect() as services, ThreadPoolExecutor(len(CLASSES)) as pool:
        list(pool.map(one, CLASSES))


def as_edited(draft: Draft) -> EditedReview:
    margin = [Edit("margin comment", after=comment, quote=quote) for quote, comment in draft.margin if comment]
    return EditedReview(
        draft.name, 1, from_text(draft.text), [Edit("overall comment", after=draft.instructor), *margin]
    )


def review(folder: Path, arm: str) -> None:
    def one(name: str, draft: Draft) -> None:
        result = rubricate.review(text=draft.text, assignment=name, services=services)
        (folder / f"{draft.name}.{arm}").write_text(result.model_dump_json())
        print(f"{draft.name}: {result.status}, {[[i.kind for i in r.issues] for r in result.rounds]}", flush=True)

    no_disclosures = patch("graphs.essay.screening.find_disclosures", return_value=[])
    with no_disclosures, rubricate.connect() as services, ThreadPoolExecutor(len(CLASSES) * REVIEWED) as pool:
        reviews = []
        for name in CLASSES:
            learned = Learned(**json.loads((folder / f"{name}.learned").read_text())) if arm == "guided" else None
            drafts = split(name)[1]
            set_assignment(services, name, drafts[0], learned or Learned([], {}))
            reviews += [pool.submit(one, name, draft) for draft in drafts]
        for each in reviews:
            each.result()


def set_assignment(services, name: str, draft: Draft, learned: Learned) -> None:
    has_criteria = len(draft.rubric.splitlines()) > 1
    rubric = read_rubrics("rubric.csv", draft.rubric.encode(), services.session())[0] if has_criteria else DEFAULT
    settings = AssignmentSettings(question=draft.question, check_facts=False, guidance="\n".join(learned.lines))
    services.db.put(
        Assignment(id=name, owner="", name=name, settings=settings.model_dump(), rubric=rubric.model_dump())
    )
    for number, (text, source) in enumerate(learned.comments.items()):
        services.db.put(VoiceComment(id=f"{name}:{number}", owner="", assignment_id=name, draft_id=source, text=text))


def pairs(folder: Path) -> None:
    """Write each draft with its instructor's comments and both letters. Half have the guided one first."""
    (folder / "judge").mkdir(exist_ok=True)
    drafts = [draft for name in CLASSES for draft in split(name)[1]]
    first = set(random.Random(0).sample([draft.name for draft in drafts], len(drafts) // 2))
    for draft in drafts:
        both = [
            in_the_thread((folder / f"{draft.name}.{arm}").read_text(), draft.text) for arm in ("guided", "unguided")
        ]
        a, b = both[:: 1 if draft.name in first else -1]
        margin = "\n".join(f"On “{quote[:120]}”: {comment}" for quote, comment in draft.margin)
        parts = {"ESSAY": draft.text, "INSTRUCTOR": f"{margin}\n\n{draft.instructor}", "LETTER A": a, "LETTER B": b}
        text = "\n\n".join(f"===== {heading}\n{part}" for heading, part in parts.items())
        (folder / "judge" / f"{draft.name}.txt").write_text(text)
    (folder / "key.json").write_text(json.dumps({d.name: "A" if d.name in first else "B" for d in drafts}, indent=1))


if __name__ == "__main__":
    verb, where = sys.argv[1], Path(sys.argv[2])
    where.mkdir(parents=True, exist_ok=True)
    if verb in ("guided", "unguided"):
        review(where, verb)
    else:
        {"learn": learn, "pairs": pairs}[verb](where)
