"""Thirty questions and seven digests with the model that is set up: `python -m benchmarks.questions_model`.

Twenty answerable questions are drawn from QASPER's held-out papers. Those have too few unanswerable ones, so ten are
drawn from all. Each answer and digest is printed, to be read.
"""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from benchmarks.data_sets import PAPERS
from benchmarks.papers_qasper import document_of, half
from benchmarks.questions import evidence_in
from bot.actions.ask_paper import ask_paper
from bot.actions.read_paper import read_paper
from bot.services import Services, connect
from bot.settings import Settings
from graphs.paper.digest import digest_of
from graphs.paper.paper_text import PaperText
from graphs.paper.questions import Inquiry
from storage.documents import Document

Asked = tuple[dict[str, Any], dict[str, Any]]  # a paper, and a question about it


def drawn() -> list[Asked]:
    chance, held_out = random.Random(24), half(held_out=True)
    answerable = [(row, asked) for row in held_out for asked in row["questions"] if asked["evidence"]]
    every = held_out + half(held_out=False)
    unanswerable = [(row, asked) for row in every for asked in row["questions"] if not asked["evidence"]]
    return chance.sample(answerable, 20) + chance.sample(unanswerable, 10)


def outcome(services: Services, row: dict[str, Any], asked: dict[str, Any]) -> str:
    document, session = document_of(row), services.session()
    answer, _ = ask_paper(services, Inquiry(document), asked["question"], session)
    evidence = evidence_in(document, asked["evidence"])
    cited = [answer.passages[number - 1] for sentence in answer.sentences for number in sentence.sources]
    said = {True: "answered in part" if answer.left_open else "answered", False: "told so", None: "no claim"}
    result = f"{'answerable' if asked['evidence'] else 'unanswerable'}, {said[answer.answered]}"
    if any(passage.overlaps(paragraph) for passage in cited for paragraph in evidence):
        result += ", citing a marked paragraph"
    print(f"{result} ({session.calls} calls): {answer.question}\n  {answer.answer} {answer.left_open}", flush=True)
    return result


def show_digest(services: Services, document: Document) -> None:
    points, failure = digest_of(PaperText(document), services.session())
    print("\n  ".join([f"{document.title} {failure}", *(f"{p.role}: {p.text}" for p in points)]), flush=True)


def main() -> None:
    papers = [read_paper(file.name, file.read_bytes()) for file in sorted(PAPERS.glob("*.pdf"))]
    with connect(Settings()) as services, ThreadPoolExecutor(40) as pool:
        digests = pool.map(lambda document: show_digest(services, document), papers)
        outcomes = Counter(pool.map(lambda each: outcome(services, *each), drawn()))
        list(digests)
    for result, count in sorted(outcomes.items()):
        print(f"{result}: {count}")


if __name__ == "__main__":
    main()
