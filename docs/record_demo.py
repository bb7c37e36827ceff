"""Records the demo's replies from the model that the settings name: `.venv/bin/python -m docs.record_demo`.

The model answers the real prompts of the analysts, the writer and the red team. The fact checks are by the demo's rule.
"""

import json
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.actions.add_readings import add_file
from bot.actions.review_essay import review_workflow
from bot.cli.demo import QUESTION
from bot.demo.example_essays import ESSAYS, REPLIES, labels_in, renumbered, upload
from bot.demo.fact_replies import FACT_REPLIES
from bot.services import connect
from bot.settings import Settings
from graphs.clients.model import ModelSession
from graphs.essay.state import Submission
from graphs.revisions.changes import Earlier
from graphs.rubrics import read_rubrics
from storage.documents import from_text
from storage.records.files import save_document

EXAMPLES = Path(__file__).parents[1] / "examples"
recorded = defaultdict(dict)


class Recording(ModelSession):
    """Its owner is the essay's file. Of a reply that is revised, the last is kept."""

    def ask(self, schema, task, material="", images=()):
        prompt, name = f"{material}\n\n{task}", schema.__name__
        if name in FACT_REPLIES:
            return schema.model_validate(FACT_REPLIES[name](prompt))
        if name == "Disclosures":
            return schema(sentences=[], may_be_fiction=False)
        reply, (notes, claims) = super().ask(schema, task, material, images), labels_in(prompt)
        recorded[self.owner][name] = renumbered(reply.model_dump(), notes.get, claims.get)
        return reply


def review_in_turn(services, rubric, drafts):
    earlier = None
    for draft in drafts:
        essay, session = from_text(draft.text), Recording(services.model, services.db, draft.file, max_seconds=3600)
        document_id = save_document(services.db, draft.file, essay)
        submission = Submission(document_id=document_id, question=QUESTION.removeprefix("Question: "), rubric=rubric)
        earlier = Earlier(essay, review_workflow(services, submission, session, earlier=earlier).run_once())


def main():
    students = defaultdict(list)
    for essay in ESSAYS:
        students[essay.student].append(essay)
    with TemporaryDirectory() as folder, connect(Settings(data_dir=folder)) as services:
        services = replace(services, web=None)
        add_file(services.library, "Sleep and the school day.md", upload("reading.md")[1], "teacher")
        [rubric] = read_rubrics(*upload("rubric.csv"), ModelSession(None, services.db, "teacher"))
        with ThreadPoolExecutor(len(students)) as pool:
            list(pool.map(lambda drafts: review_in_turn(services, rubric, drafts), students.values()))
    in_order = {essay.file: dict(sorted(recorded[essay.file].items())) for essay in ESSAYS}
    (EXAMPLES / REPLIES).write_text(json.dumps(in_order, indent=1, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    main()
