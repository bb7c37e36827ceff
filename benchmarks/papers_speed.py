"""The time for a paper with no model, from PDF bytes to the result: `python -m benchmarks.papers_speed`."""

import io
import statistics

import psutil
import pypdfium2

from benchmarks.data_sets import PAPERS
from benchmarks.scratch import scratch_services
from bot.actions.map_paper import map_paper
from storage.documents import PAPER, Document, read

# Pages with no reference list on them: in a repeated paper, one would hide text from the graph and flatter the time.
BODY_PAGES = {"specter_acl2020.pdf": 8, "s2orc_acl2020.pdf": 7}
RUNS = 3


def pdf_of(repeats: int) -> bytes:
    whole, out = pypdfium2.PdfDocument.new(), io.BytesIO()
    sources = {pypdfium2.PdfDocument(PAPERS / name): pages for name, pages in BODY_PAGES.items()}
    for source, pages in sources.items():
        whole.import_pages(source, list(range(pages)) * repeats)
    whole.save(out)
    return out.getvalue()


def cpu_seconds() -> float:
    """Returns the processor time that this process and its parsers have used."""
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(sum(process.cpu_times()[:4]) for process in family)


def timed(data: bytes) -> tuple[int, float]:
    """Returns a paper's pages and processor time. Each run has a new data folder, so the paper has not been seen."""
    with scratch_services() as services:
        started = cpu_seconds()
        document = read("paper.pdf", data, PAPER)
        assert isinstance(document, Document)
        return map_paper(services, document, "").pages, cpu_seconds() - started


def main() -> None:
    timed(pdf_of(1))  # warms the imports and the parser's process
    for data in map(pdf_of, (1, 10)):
        pages, seconds = map(statistics.median, zip(*(timed(data) for _ in range(RUNS)), strict=True))
        print(f"{pages} pages: {seconds:.2f} s of processor time")


if __name__ == "__main__":
    main()
