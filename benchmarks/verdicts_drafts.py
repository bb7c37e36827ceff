"""Model calls for a second draft with one paragraph in five changed: `python -m benchmarks.verdicts_drafts`.

The model is scripted, and its cache is off, so that the saving is the fact checker's own.
"""

import random

from benchmarks.retrieval import climate_library, options, rows
from graphs.clients.model import ModelSession
from graphs.facts import Research, check_facts
from graphs.facts.figures import figures
from storage.documents import from_text
from storage.records.files import save_document
from tests.support.fact_replies import script_facts
from tests.support.model_server import ModelServer

ESSAYS = 20


def main() -> None:
    arguments, dice = options(__doc__).parse_args(), random.Random(0)
    facts = [row["text"] for row in rows("passages") if figures(row["text"])]
    calls, tokens = [0, 0], [0, 0]
    with climate_library(arguments.folder) as (db, library), ModelServer() as server:
        script_facts(server)
        model = server.model()
        for _ in range(ESSAYS):
            *first, new = (" ".join(dice.sample(facts, 2)) for _ in range(6))
            second = first.copy()
            second[dice.randrange(5)] = new
            report = None
            for draft, paragraphs in enumerate((first, second)):
                session = ModelSession(model, db, "benchmark", fresh_since=float("inf"))
                document_id = save_document(db, "benchmark", from_text("\n\n".join(paragraphs)))
                report = check_facts(document_id, Research(session, library), report)
                calls[draft] += session.calls
                tokens[draft] += session.tokens
    for name, (before, after) in (("Calls", calls), ("Tokens", tokens)):
        print(f"{name}: {before / ESSAYS:,.1f} for a first draft, {after / ESSAYS:,.1f} for a second")


if __name__ == "__main__":
    main()
