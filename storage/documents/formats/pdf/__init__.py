"""PDFs: from glyphs to lines, and from lines to paragraphs."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import pypdfium2 as pdfium

from storage.documents.clean import PAGE, one_line
from storage.documents.content import Content
from storage.documents.document import CELL_BREAK, Scan, Table
from storage.documents.formats.image import LONGEST_SIDE, jpeg
from storage.documents.formats.pdf.front import imprint_of, title_of
from storage.documents.formats.pdf.headers_footers import without_headers_and_footers
from storage.documents.formats.pdf.lines import Page, read_page
from storage.documents.formats.pdf.paragraphs import Paragraph, paragraphs_of
from storage.documents.formats.rows import as_title
from storage.documents.kinds import locked
from storage.documents.limits import PAPER, Limits

FEW_WORDS = 12  # a scanner's stamp, or a caption


def parse(name: str, data: bytes, limits: Limits) -> Content | Scan:
    try:
        pdf = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if "password" in str(error).lower():
            raise locked(name) from None
        raise
    with pdf:
        pages = [read_page(pdf, index) for index in range(min(len(pdf), limits.pages))]
        if len(pdf) > limits.pages:
            opened = (paragraph.text for paragraph in paragraphs_of(without_headers_and_footers(pages)))
            raise limits.too_long(len(pdf), limits.pages, "pages", *opened)
        if _is_scan(pages, limits):
            limits.check_scanned(len(pdf))
            return Scan(pages=[jpeg(page.render(LONGEST_SIDE / max(page.get_size())).to_pil()) for page in pdf])
        properties = _properties(pdf)
    lines = without_headers_and_footers(pages)
    paragraphs = list(paragraphs_of(lines))
    layout = list(_layout(paragraphs))
    return Content(
        "\n\n".join(paragraph.text for paragraph in paragraphs),
        title=title_of(pages, lines, properties),
        # A student's file can name them where their page does not, so an essay keeps neither.
        imprint=imprint_of(pages, lines, properties) if limits == PAPER else "",
        file_authors=one_line(properties.get("Author", ""))[:5000] if limits == PAPER else "",
        hidden_text=" ".join(page.hidden_text for page in pages),
        comments=[comment for page in pages for comment in page.comments],
        kinds=[(paragraph.kind, paragraph.text) for paragraph in paragraphs],
        indented=[paragraph.text for paragraph in paragraphs if paragraph.indented],
        tables=[table for table in layout if isinstance(table, Table)],
        layout=layout,
    )


def _properties(pdf: pdfium.PdfDocument) -> dict[str, str]:
    try:
        return dict(pdf.get_metadata_dict())
    except UnicodeError:  # a damaged field is no reason to refuse the text
        return {}


def _layout(paragraphs: Sequence[Paragraph]) -> Iterator[str | Table]:
    """The lines and the ruled tables, in order. A table that runs over a page is one, and so is a row."""
    above = ""
    for width, run in groupby(paragraphs, lambda paragraph: len(paragraph.cells)):
        if not width:
            lines = [one_line(paragraph.text.replace(CELL_BREAK, " ")) for paragraph in run]
            yield from lines
            above = lines[-1]
            continue
        rows: list[list[str]] = []
        at_top = False  # of a page
        for paragraph in run:
            cells, at_top = [one_line(cell) for cell in paragraph.cells], at_top or PAGE in paragraph.text
            if at_top and rows and cells == rows[0]:
                continue
            if at_top and rows and (not cells[0] or cells[0][0].islower()):
                rows[-1] = [one_line(f"{start} {rest}") for start, rest in zip(rows[-1], cells, strict=True)]
            else:
                rows.append(cells)
            at_top = False
        yield Table(title=as_title(above), rows=rows)
        above = ""


def _is_scan(pages: list[Page], limits: Limits) -> bool:
    """Whether the pages are mostly pictures of text. A typed cover sheet or a full-page figure decides nothing."""
    words = [sum(len(line.text.split()) for line in page.lines) for page in pages]
    pictures = sum(page.pictured and count <= FEW_WORDS for page, count in zip(pages, words, strict=True))
    return pictures > 0 and (sum(words) < 100 or (pictures * 2 > len(pages) and limits.scanned_pages > 0))
