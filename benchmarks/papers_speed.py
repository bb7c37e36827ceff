"""Time and memory for a paper with no model, from PDF bytes to the result: `python -m benchmarks.papers_speed`."""

import io
import resource
import statistics
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import psutil
import pypdfium2

from bot.actions.map_paper import map_paper
from bot.reports.graph_picture import picture
from bot.services import Services, connect
from bot.settings import Settings
from storage.documents import PAPER, Document, read
from tests.support.shared import DATA

# Pages with no reference list on them: in a repeated paper, one would hide text from the graph and flatter the time.
BODY_PAGES = {"specter_acl2020.pdf": 8, "s2orc_acl2020.pdf": 7}
RUNS = 3


def pdf_of(repeats: int) -> bytes:
    whole, out = pypdfium2.PdfDocument.new(), io.BytesIO()
    sources = {pypdfium2.PdfDocument(DATA / "papers" / name): pages for name, pages in BODY_PAGES.items()}
    for source, pages in sources.items():
        whole.import_pages(source, list(range(pages)) * repeats)
    whole.save(out)
    return out.getvalue()


def timed(data: bytes) -> Sequence[float]:
    """In a new data folder, so that the paper has not been seen before."""
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data_dir=Path(folder), database_url=None, openai_api_key=None, openai_base_url=None)
        with connect(settings) as services:
            return laps(services, data)


def processes() -> list[psutil.Process]:
    """This one, and the parser's."""
    return [psutil.Process(), *psutil.Process().children(recursive=True)]


def cpu_seconds() -> float:
    return sum(sum(process.cpu_times()[:4]) for process in processes())


def laps(services: Services, data: bytes) -> Sequence[float]:
    started, cpu = time.perf_counter(), cpu_seconds()
    document = read("paper.pdf", data, PAPER)
    assert isinstance(document, Document) and services.model is None
    paper = map_paper(services, document, "")
    graphed, cpu = time.perf_counter(), cpu_seconds() - cpu
    map_paper(services, document, "")
    again = time.perf_counter()
    picture(paper)
    words = sum(len(document.quote(sentence).split()) for sentence in document.body_sentences)
    return paper.pages, words, graphed - started, cpu, again - graphed, time.perf_counter() - again


def main() -> None:
    timed(pdf_of(1))  # warms the imports and the parser's process
    seconds = []
    for repeats in (1, 10):
        data = pdf_of(repeats)
        pages, words, first, cpu, again, drawn = map(
            statistics.median, zip(*(timed(data) for _ in range(RUNS)), strict=True)
        )
        print(f"{pages} pages, {words} words: {first:.2f} s ({cpu:.2f} s of CPU)")
        print(f"  seen before {again:.2f} s; picture {drawn:.2f} s")
        seconds.append((first, cpu))
    wall, cpu = (long / short for short, long in zip(*seconds, strict=True))
    print(f"ten times the pages took {wall:.1f} times as long, and {cpu:.1f} times the CPU")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10
    parser = sum(process.memory_info().rss for process in processes()[1:]) / 2**20
    print(f"memory: {peak:.0f} MB at the peak, and {parser:.0f} MB now in the parser's process")


if __name__ == "__main__":
    main()
