"""Digests of 26 papers with no model, and their speed: `python -m benchmarks.digests`.

`digest_labels.json` says of each finding, by a hash of its text, whether it is the paper's own result. It is
model-labelled. A finding with no label is printed, and counted wrong until it has one.
"""

import json
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from benchmarks.papers_qasper import document_of, half
from benchmarks.papers_speed import pdf_of
from bot.actions.ask_paper import ask_paper
from bot.services import Services, connect
from bot.settings import Settings
from graphs.paper.digest import digest_of
from graphs.paper.paper_text import PaperText
from graphs.paper.questions import Inquiry
from graphs.paper.result import Point
from storage.documents import PAPER, Document, read
from storage.records import digest
from storage.records.files import load_document, save_document
from tests.support.shared import DATA

LABELS = Path(__file__).with_name("digest_labels.json")
QUESTIONS = ["Which baselines are compared?", "How large is the corpus?", "How is it trained?", "What did they find?"]


def pdf(data: bytes) -> Document:
    document = read("paper.pdf", data, PAPER)
    assert isinstance(document, Document)
    return document


def judge(name: str, documents: Sequence[Document]) -> None:
    labels = json.loads(LABELS.read_text("utf-8"))
    roles: Counter[str] = Counter()
    exact, own = [], []
    for document in documents:
        points, _ = digest_of(PaperText(document))
        roles.update({point.role for point in points})
        exact += [document.quote(point) == point.text for point in points]
        for point in (point for point in points if point.role == "finding"):
            own.append(labels.get(key := digest(point.text)[:8], False))
            if key not in labels:
                print(f"  {key} ({document.title[:30]}) {point.text}")
    print(f"{name}: {len(documents)} papers, of which so many have a {dict(sorted(roles.items()))}")
    print(f"  exactly their span: {sum(exact)} of {len(exact)}; the paper's own result: {sum(own)} of {len(own)}")


def cpu(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def ask(services: Services, document_id: str, points: Sequence[Point], question: str) -> None:
    """As a reply in Slack is answered: nothing is kept from the last one."""
    inquiry = Inquiry(load_document(services.db, document_id), points)
    ask_paper(services, inquiry, question, services.session())


def speed(services: Services, document: Document) -> None:
    document_id = save_document(services.db, "benchmark", document)
    points, _ = digest_of(PaperText(document))
    ask(services, document_id, points, QUESTIONS[0])
    digesting = statistics.median(cpu(lambda: digest_of(PaperText(document))) for _ in range(3))
    asking = [cpu(partial(ask, services, document_id, points, question)) for question in QUESTIONS * 2]
    print(
        f"{len(document.pages)} pages: the digest {digesting:.2f} s; "
        f"a further question {statistics.median(asking):.2f} s, at most {max(asking):.2f} s"
    )


def main() -> None:
    judge("PDFs", [pdf(file.read_bytes()) for file in sorted((DATA / "papers").glob("*.pdf"))])
    judge("QASPER, held out", [document_of(row) for row in half(held_out=True)[::2]])
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data_dir=Path(folder), database_url=None, openai_api_key=None, openai_base_url=None)
        with connect(settings) as services:
            for repeats in (1, 10):
                speed(services, pdf(pdf_of(repeats)))


if __name__ == "__main__":
    main()
