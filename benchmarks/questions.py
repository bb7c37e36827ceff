"""How often a question gets its answering paragraph, with no model: `python -m benchmarks.questions [--tuning]`."""

import sys
from collections import Counter

from benchmarks.papers_qasper import document_of, half
from graphs.brief.finder import KeywordScorer
from graphs.paper.paper_text import PaperText
from graphs.paper.passages import passage_spans
from graphs.paper.questions import Inquiry
from storage.documents import Document, Span, one_line
from storage.text.stems import stems


def evidence_in(document: Document, paragraphs: list[str]) -> list[Span]:
    starts = {text: document.text.find(text[:200]) for text in map(one_line, paragraphs)}
    return [Span(start=start, end=start + len(text)) for text, start in starts.items() if start >= 0]


def by_keywords(document: Document, spans: list[Span], question: str) -> list[Span]:
    scores = KeywordScorer([stems(document.quote(span)) for span in spans]).scores(set(stems(question)))
    return [spans[n] for n in sorted(range(len(spans)), key=lambda n: -scores[n])[:3]]


def main() -> None:
    answerable: Counter[str] = Counter()
    total = 0
    for row in half(held_out="--tuning" not in sys.argv):
        document = document_of(row)
        inquiry, cut = Inquiry(document), [Span(start=s.start, end=s.end) for s in passage_spans(PaperText(document))]
        for asked in row["questions"]:
            question, evidence = asked["question"], evidence_in(document, asked["evidence"])
            if not asked["evidence"]:
                continue
            total += 1
            passages = inquiry.search(question)
            tops = {
                "top three": passages,
                "first": passages[:1],
                "top three, BM25 on the same passages": by_keywords(document, cut, question),
            }
            for name, top in tops.items():
                answerable[name] += any(span.overlaps(paragraph) for span in top for paragraph in evidence)
    for name, hits in answerable.items():
        print(f"{name}: {hits} of {total} ({hits / total:.0%})")


if __name__ == "__main__":
    main()
