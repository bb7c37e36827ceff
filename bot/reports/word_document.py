"""A Word document in Rubricate's styles, which can hold an essay with comments in its margin."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import docx
from docx.document import Document as WordFile
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement
from docx.shared import Inches, Pt, RGBColor
from docx.text.paragraph import Paragraph
from docx.text.run import Run

from storage.documents import BlockKind, Document, Span, printable

_RIGHT_TO_LEFT = re.compile(r"[\W\d]*[\u0590-\u08ff]")
_NAVY, _GREY, _BLACK = RGBColor(0x1F, 0x38, 0x64), RGBColor(0x59, 0x59, 0x59), RGBColor(0, 0, 0)


@dataclass(frozen=True)
class _Look:
    size: int = 11
    colour: RGBColor = _BLACK
    bold: bool = False
    before: int = 0
    after: int = 5
    indent: int = 0
    spacing: float = 1.1
    font: str = "Calibri"


# A file that comes back as the next draft is told apart by these names: see storage/documents/feedback.py.
_STYLES = {
    "Feedback Title": _Look(18, _NAVY, bold=True),
    "Feedback Heading": _Look(14, _NAVY, bold=True, before=16),
    "Feedback Subheading": _Look(bold=True, before=8, after=2),
    "Feedback": _Look(),
    "Feedback Quote": _Look(colour=_GREY, after=3, indent=24),
    "Feedback Example": _Look(13, after=8, indent=24),
    "Feedback Aside": _Look(10, _GREY),
    "Essay": _Look(after=10, spacing=1.5),
    "Essay Quote": _Look(after=10, indent=36),
    "Essay Heading": _Look(12, bold=True, before=10),
    "Essay List Item": _Look(indent=18, spacing=1.5),
    "Essay Caption": _Look(10, after=10),
    "Essay Table": _Look(10, after=2),
    "Essay Contents": _Look(after=2),
    "Essay Code": _Look(10, after=0, font="Courier New"),
}
_ESSAY_STYLES = {
    BlockKind.QUOTATION: "Essay Quote",
    BlockKind.HEADING: "Essay Heading",
    BlockKind.LIST_ITEM: "Essay List Item",
    BlockKind.CAPTION: "Essay Caption",
    BlockKind.TABLE: "Essay Table",
    BlockKind.CONTENTS: "Essay Contents",
    BlockKind.CODE: "Essay Code",
}


@dataclass(frozen=True)
class Note:
    """A margin comment. Word colours comments by their author."""

    span: Span
    author: str
    title: str
    paragraphs: Sequence[str]

    @property
    def text(self) -> str:
        """All that it says, as it is written in the file."""
        return printable(f"{self.title}: " * bool(self.title) + "\n".join(self.paragraphs))


@dataclass(frozen=True)
class Box:
    """A row of a table, with words to edit beside their label."""

    label: str
    about: str
    text: str


@cache
def _blank() -> tuple[bytes, dict[str, str]]:
    """Return an empty file with our styles, and their ids by name. Adding them is half the work of a short file."""
    file = docx.Document()
    file.core_properties.author, file.core_properties.comments = "Rubricate", ""
    style_ids = {name: _add_style(file, name, look) for name, look in _STYLES.items()}
    file.save(saved := io.BytesIO())
    return saved.getvalue(), style_ids


def _add_style(file: WordFile, name: str, look: _Look) -> str:
    style = file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
    font, layout = style.font, style.paragraph_format
    font.name, font.size, font.bold, font.color.rgb = look.font, Pt(look.size), look.bold, look.colour
    layout.space_before, layout.space_after, layout.left_indent = Pt(look.before), Pt(look.after), Pt(look.indent)
    layout.line_spacing, layout.keep_with_next = look.spacing, look.bold
    if name in _ESSAY_STYLES.values():  # so that what a student types after it is prose
        style.next_paragraph_style = file.styles["Essay"]
    return str(style.style_id)


class WordDocument:
    def __init__(self) -> None:
        blank, self._style_ids = _blank()
        self._file = docx.Document(io.BytesIO(blank))

    def add(self, text: str, style: str = "Feedback") -> None:
        """Adds a paragraph, unless there is no text."""
        if text:
            self._paragraph(text, style).add_run(printable(text))

    def add_picture(self, png: bytes, description: str) -> None:
        """Adds a picture as wide as the text, with a description for screen readers."""
        picture = self._paragraph("", "Feedback Heading").add_run().add_picture(io.BytesIO(png), Inches(6))
        picture._inline.docPr.set("descr", printable(description))

    def add_essay(self, essay: Document, notes: Sequence[Note]) -> None:
        """Adds the essay's paragraphs, with each note on its words. Notes may overlap, and cross paragraphs."""
        cuts = {edge for note in notes for edge in (note.span.start, note.span.end)}
        runs: list[tuple[Span, Run]] = []
        for span in essay.paragraphs:
            paragraph = self._paragraph(essay.quote(span), _ESSAY_STYLES.get(essay.kind_at(span.start), "Essay"))
            edges = [span.start, *sorted(cut for cut in cuts if span.start < cut < span.end), span.end]
            pieces = (Span(start=start, end=end) for start, end in pairwise(edges))
            runs += [(piece, paragraph.add_run(printable(essay.quote(piece)))) for piece in pieces]
        for note in notes:
            beside = [run for piece, run in runs if piece.overlaps(note.span)]
            self._add_comment(note, beside or [min(runs, key=lambda pair: abs(pair[0].end - note.span.start))[1]])

    def add_boxes(self, boxes: Sequence[Box]) -> None:
        """Adds a table with a row for each box."""
        table = self._file.add_table(0, 2, "Table Grid")
        table.autofit = False
        for column, width in zip(table.columns, (Pt(140), Pt(292)), strict=True):
            column.width = width
        for box in boxes:
            left, right = table.add_row().cells
            labels = [(box.label, "Feedback Subheading"), *[(box.about, "Feedback Aside")] * bool(box.about)]
            for cell, lines in ((left, labels), (right, [(line, "Feedback") for line in box.text.split("\n")])):
                for number, (text, style) in enumerate(lines):
                    paragraph = cell.add_paragraph() if number else cell.paragraphs[0]
                    self._styled(paragraph, text, style).add_run(printable(text))
                    paragraph.paragraph_format.keep_with_next = False

    def saved(self) -> bytes:
        self._file.save(out := io.BytesIO())
        return out.getvalue()

    def _paragraph(self, text: str, style: str) -> Paragraph:
        return self._styled(self._file.add_paragraph(), text, style)

    def _styled(self, paragraph: Paragraph, text: str, style: str) -> Paragraph:
        settings = paragraph._p.get_or_add_pPr()
        settings.style = self._style_ids[style]  # by its id, since finding a style by name takes a millisecond
        if _RIGHT_TO_LEFT.match(text):
            settings.append(OxmlElement("w:bidi"))
        return paragraph

    def _add_comment(self, note: Note, runs: Sequence[Run]) -> None:
        comment = self._file.add_comment(runs, author=printable(note.author), initials=note.author[:1])
        comment._comment_elm.date = None  # which tells it from a comment that the student adds
        first, *rest = map(printable, note.paragraphs)
        if note.title:
            comment.paragraphs[0].add_run(f"{printable(note.title)}: ").bold = True
        comment.paragraphs[0].add_run(first)
        for text in filter(None, rest):
            comment.add_paragraph(text)
