"""One page's visible lines, in the order in which the file draws them, which keeps columns apart."""

import ctypes
import re
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, replace

import pypdfium2 as pdfium
from pypdfium2 import raw

from storage.documents.clean import whole_characters
from storage.documents.feedback import is_ours
from storage.documents.formats.pdf.drawing import Box, Drawing
from storage.documents.formats.pdf.glyphs import Glyphs
from storage.documents.formats.pdf.margins import with_drop_caps, without_line_numbers
from storage.documents.formats.pdf.tables import Row, aligned_rows, barred_tables, by_line, grid_tables
from storage.documents.formats.pdf.word import Word
from storage.documents.formats.scripts import scripted

_NOTE_MARKS = re.compile(r"\d[\d,–-]*(?<![–-])")  # "2-" is a charge
_WHOLE_WORD = re.compile(r"(?:[^\W\d]{4,}|[A-Z]{3})\)?$")  # not a unit or a symbol, such as "km" or "sin"
_FIGURES = re.compile(r"[-−–+]?\d[\d,–-]*[+−-]?")
_ISOTOPE = re.compile(r"\d{2,3}(?:[BCFKNOPSU]|Ar|Ca|Cl|Co|Cs|Fe|Na|Pb|Pu|Ra|Rn|Sr|Tc|Th)(?![\w.’'])|1[23]\dI\b")


@dataclass(frozen=True, eq=False)
class Line:
    """Places are in points, from the page's bottom left corner."""

    text: str
    page: int
    left: float
    right: float
    baseline: float
    size: float
    bold: bool
    first_word: float  # its width
    gapped: bool  # as a table's row is
    typewritten: bool
    cells: tuple[tuple[str, ...], ...] = ()  # in a table's row: the lines of each cell
    ruled: bool = False  # the row is a grid's, so its cells are certain
    marks: tuple[tuple[int, str], ...] = ()  # the notes' raised numbers that `text` lacks, each with its offset

    @property
    def opens_a_note(self) -> bool:
        return bool(self.marks) and self.marks[0][0] == 0


@dataclass(frozen=True)
class Page:
    lines: list[Line]
    height: float
    hidden_text: str
    pictured: bool
    comments: list[str]


def read_page(pdf: pdfium.PdfDocument, index: int) -> Page:
    with closing(pdf[index]) as page, closing(page.get_textpage()) as text_page:
        drawing = Drawing(page)
        glyphs = Glyphs(page, text_page.raw, drawing)
        seen, hidden = glyphs.words()
        y = page.get_bbox()[1]  # words are measured from the page's foot
        rules = [rule._replace(bottom=rule.bottom - y, top=rule.top - y) for rule in drawing.rules]
        lines = _lines(seen, rules, index)
        is_drawn = not glyphs.text and raw.FPDFPage_CountObjects(page.raw) > 100
        pictured = len(glyphs.text) < 200 and (glyphs.scanned or is_drawn)
        return Page(lines, page.get_height(), " ".join(word.text for word in hidden), pictured, _comments(page))


def _lines(words: list[Word], rules: list[Box], page: int) -> list[Line]:
    """The page's lines. A table's rows are a line each, and stand where its first word is drawn."""
    tables = list(grid_tables(words, rules))
    grids, in_a_grid = len(tables), {word for table in tables for row in table for cell in row for word in cell}
    tables += barred_tables([word for word in words if word not in in_a_grid], rules)
    table_of = {word: number for number, table in enumerate(tables) for row in table for cell in row for word in cell}
    firsts = {table_of[word]: word for word in reversed(words) if word in table_of}
    rows: list[list[Word]] = []
    for word in with_drop_caps(without_line_numbers([w for w in words if firsts.get(table_of.get(w, -1), w) is w])):
        if rows and word not in table_of and rows[-1][0] not in table_of and _same_line(rows[-1], word):
            rows[-1].append(word)
        else:
            rows.append([word])
    notes = {row[0].text for row in rows if len(row) > 1 and row[0].size < 0.85 * row[1].size}

    def table_row(row: Row, ruled: bool) -> Line:
        cells = tuple(tuple(_line(line, page, notes).text for line in by_line(cell)) for cell in row)
        whole = _line([word for cell in row for word in cell], page, notes)
        return replace(whole, cells=cells, ruled=ruled, gapped=True, marks=())

    lines, aligned = [], aligned_rows(rows)
    for at, row in enumerate(rows):
        if row[0] in table_of:
            lines += [table_row(cells, ruled=table_of[row[0]] < grids) for cells in tables[table_of[row[0]]]]
        else:
            lines.append(table_row(aligned[at], ruled=False) if at in aligned else _line(row, page, notes))
    return lines


def _comments(page: pdfium.PdfPage) -> list[str]:
    """The words of the comments that were added to the page."""
    found = []
    for number in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        annotation = raw.FPDFPage_GetAnnot(page.raw, number)
        if raw.FPDFAnnot_GetSubtype(annotation) not in (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP):
            author, words = (_annotation_text(annotation, key) for key in (b"T", b"Contents"))
            found += [] if is_ours(author) else [words]
        raw.FPDFPage_CloseAnnot(annotation)
    return found


def _annotation_text(annotation: object, key: bytes) -> str:
    size = raw.FPDFAnnot_GetStringValue(annotation, key, None, 0)
    buffer = ctypes.create_string_buffer(size)
    raw.FPDFAnnot_GetStringValue(annotation, key, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw.decode("utf-16-le", "ignore").rstrip("\0")


def _same_line(row: list[Word], word: Word) -> bool:
    """Whether a word carries on this line. An index and a power are far from each other, and both near their letter."""
    last = row[-1]
    is_stacked = len(row) > 1 and max(last.size, word.size) < 0.85 * row[-2].size and _touches(last, word)
    before = row[-2] if is_stacked else last
    return abs(before.baseline - word.baseline) < 0.65 * max(before.size, word.size)


def _touches(script: Word, word: Word) -> bool:
    """Whether `word` is set straight after `script`, or over or under it."""
    return script.left - 0.3 * word.size < word.left < script.right + 0.08 * word.size


def _marks_a_note(before: str, mark: str, notes: set[str]) -> bool:
    """Whether a number that is raised at a word's end is no power. `notes` open lines of the page, in small type."""
    word = _WHOLE_WORD.search(before[-40:])
    return word is not None and (mark in notes or mark not in ("2", "3") or not word[0].islower())


def _line(words: list[Word], page: int, notes: set[str]) -> Line:
    sizes: Counter[float] = Counter()
    for word in words:
        sizes[word.size] += len(word.text)
    size = sizes.most_common(1)[0][0]
    baseline = next(word.baseline for word in words if word.size == size)
    text, gapped, was, edge = "", False, 0, words[0].right
    marks: list[tuple[int, str]] = []
    for before, word, after in zip([words[0], *words], words, [*words[1:], None], strict=False):
        gap = word.left - edge
        gapped = gapped or (gap > 1.8 * word.size and len(text) > 5)
        shift = (word.baseline - baseline) / size if word.size < 0.85 * size else 0
        rise = (shift > 0.15) - (shift < -0.05)
        stacked = rise * was < 0 and _touches(before, word)
        was, edge = rise, max(edge, word.right) if stacked else word.right
        touching = word.glued or stacked or (abs(gap) < 0.08 * word.size and word.size != before.size)
        is_a_mass = not touching and after and _touches(word, after) and _ISOTOPE.match(word.text + after.text)
        raised = rise > 0 and _NOTE_MARKS.fullmatch(word.text) and not stacked and not is_a_mass
        # A footnote's mark would hide the end of its sentence, or change a name.
        if raised and (text[-1:] in '.,;:?!”"' or (touching and _marks_a_note(text, word.text, notes))):
            marks.append((len(whole_characters(text)), word.text))
            continue
        alone = rise > 0 and len(word.text) == 1 and (text[-1:].isdecimal() or word.text in "+−-")
        is_script = _FIGURES.fullmatch(word.text) or alone
        written = scripted(word.text, rise) if rise and is_script else word.text
        text += written if touching or not text else f" {written}"
    return Line(
        text=re.sub("[\x02\ufffe]", "-", whole_characters(text)),
        page=page,
        left=min(word.left for word in words),
        right=max(word.right for word in words),
        baseline=baseline,
        size=size,
        bold=all(word.bold for word in words),
        first_word=words[0].right - words[0].left,
        gapped=gapped,
        typewritten=all(word.typewritten for word in words),
        marks=tuple(marks),
    )
