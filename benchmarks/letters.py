"""Our letter against one plain prompt, on real drafts. It needs a capable model at OPENAI_BASE_URL.

    python -m benchmarks.letters review SET FOLDER    our reviews, with their calls and tokens
    python -m benchmarks.letters plain SET FOLDER     one plain prompt's feedback from the same material
    python -m benchmarks.letters pairs SET FOLDER     a file for a blind judge on each draft, and the key

SET is "tuning" or "held-out". A turn, such as 2, may follow FOLDER: each turn draws drafts that no earlier one had.
"""

import json
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pydantic import BaseModel

import rubricate
from benchmarks.letters_drafts import Draft, drafts_in
from bot.features.concerns.views import USUAL_HELP, to_the_student
from bot.features.reviews.views import body
from bot.reports.shown import Shown
from bot.sandbox import Sandbox
from bot.sandbox.transcript import blocks_text
from bot.services import Services
from graphs.review import Heading, Review
from graphs.rubrics import as_text
from graphs.rubrics.builtin import DEFAULT
from storage.documents import from_text

READING = Path(__file__).parents[1] / "examples/reading.md"  # so that facts are checked, as in a course with a library
PLAIN = "You are this student's writing teacher. Give them feedback on their essay, and mark it by the rubric."


class Feedback(BaseModel):
    feedback: str


def review_of(draft: Draft, folder: Path, services: Services) -> Review:
    """Review a draft against its own question and rubric. The API takes a file, so that is saved in `folder`."""
    (rubric := folder / f"{draft.name}.csv").write_text(draft.rubric)
    return rubricate.review(
        text=draft.text, question=draft.question, rubric=rubric if draft.rubric else None, services=services
    )


def review(drafts: list[Draft], folder: Path) -> None:
    subprocess.run([sys.executable, "-m", "bot", "library", "add", READING], check=True, capture_output=True)

    def one(draft: Draft) -> None:
        result = review_of(draft, folder, services)
        (folder / f"{draft.name}.json").write_text(result.model_dump_json())
        calls, tokens = sum(r.calls for r in result.rounds), sum(r.tokens for r in result.rounds)
        print(f"{draft.name}: {result.status}, {len(result.rounds)} rounds, {calls} calls, {tokens} tokens", flush=True)

    with rubricate.connect() as services, ThreadPoolExecutor(len(drafts)) as pool:
        list(pool.map(one, drafts))


def plain(drafts: list[Draft], folder: Path) -> None:
    def one(draft: Draft) -> None:
        session = services.session()
        (folder / f"{draft.name}.plain").write_text(session.ask(Feedback, PLAIN, material(draft)).feedback)
        print(f"{draft.name}: {session.tokens} tokens", flush=True)

    with rubricate.connect() as services, ThreadPoolExecutor(len(drafts)) as pool:
        list(pool.map(one, drafts))


def pairs(drafts: list[Draft], folder: Path) -> None:
    """Half of the files have ours first. The instructor's comment is in a file apart, to be read after the choice."""
    (folder / "judge").mkdir(exist_ok=True)
    first = set(random.Random(0).sample([draft.name for draft in drafts], len(drafts) // 2))
    for draft in drafts:
        ours = in_the_thread((folder / f"{draft.name}.json").read_text(), draft.text)
        a, b = (ours, (folder / f"{draft.name}.plain").read_text())[:: 1 if draft.name in first else -1]
        text = f"{material(draft)}\n\n===== FEEDBACK A\n{a}\n\n===== FEEDBACK B\n{b}\n"
        (folder / "judge" / f"{draft.name}.txt").write_text(text)
        (folder / "judge" / f"{draft.name}.instructor").write_text(draft.instructor)
    (folder / "key.json").write_text(json.dumps({d.name: "A" if d.name in first else "B" for d in drafts}, indent=1))


def material(draft: Draft) -> str:
    parts = {"assignment": draft.question, "rubric": draft.rubric or as_text(DEFAULT), "essay": draft.text}
    return "\n\n".join(f"<{tag}>\n{text}\n</{tag}>" for tag, text in parts.items())


def in_the_thread(stored: str, text: str) -> str:
    """Any message about a concern, the review, and its Word file's margin, less the line that says whose they are."""
    shown = Shown(Review.model_validate_json(stored), from_text(text))
    help_given = to_the_student(["UTEACHER1"], USUAL_HELP).blocks if shown.review.concern else []
    message = "\n\n".join(blocks_text(Sandbox(), [block]) for block in (*help_given, *body(shown)) if block)
    margin = "\n".join(f"- At “{c.excerpt(60)}” {c.topic}: {c.message}" for c in shown.comments)
    return f"{message.replace(Heading.BY_AI, '')}\n\n[Attached: the draft as a Word file. Its margin has:]\n{margin}"


if __name__ == "__main__":
    verb, name, where, *turn = sys.argv[1:]
    Path(where).mkdir(parents=True, exist_ok=True)
    {"review": review, "plain": plain, "pairs": pairs}[verb](drafts_in(name, int(turn[0]) if turn else 1), Path(where))
