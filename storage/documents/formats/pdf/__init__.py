"""PDFs: from glyphs to lines, and from lines to paragraphs."""

import pypdfium2 as pdfium

from storage.documents.clean import one_line
from storage.documents.document import Scan
from storage.documents.formats.content import Content
from storage.documents.formats.image import LONGEST_SIDE, jpeg
from storage.documents.formats.pdf.headers_footers import title_of, without_furniture
from storage.documents.formats.pdf.lines import Page, read_page
from storage.documents.formats.pdf.paragraphs import _paragraphs
from storage.documents.kinds import locked
from storage.documents.limits import Limits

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
            opened = (text for text, _ in _paragraphs(without_furniture(pages)))
            raise limits.too_long(len(pdf), limits.pages, "pages", *opened)
        if _is_scan(pages, limits):
            limits.check_scanned(len(pdf))
            return Scan(pages=[jpeg(page.render(LONGEST_SIDE / max(page.get_size())).to_pil()) for page in pdf])
    lines = without_furniture(pages)
    paragraphs = list(_paragraphs(lines))
    return Content(
        [text for text, _ in paragraphs],
        [f"{page.hidden_text} " for page in pages],
        title_of(lines),
        blocks=[one_line(text) for text, _ in paragraphs],
        indented=[text for text, is_indented in paragraphs if is_indented],
    )


def _is_scan(pages: list[Page], limits: Limits) -> bool:
    """A typed cover sheet does not make a scan text, and a full-page figure does not make text a scan."""
    words = [sum(len(line.text.split()) for line in page.lines) for page in pages]
    pictures = sum(page.pictured and count <= FEW_WORDS for page, count in zip(pages, words, strict=True))
    return pictures > 0 and (sum(words) < 100 or (pictures * 2 > len(pages) and limits.scanned_pages > 0))
