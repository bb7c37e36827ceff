"""One page's visible lines, in the order in which the file draws them, which keeps columns apart."""

import ctypes
import math
import re
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from PIL import Image, ImageStat
from pypdfium2 import raw

from storage.documents.clean import whole_characters
from storage.documents.formats.content import SMALLEST_SIZE, Look, shade
from storage.documents.formats.pdf.accents import GONE, Box, with_accents
from storage.documents.formats.pdf.margins import with_drop_caps, without_line_numbers
from storage.documents.formats.pdf.word import Word
from storage.documents.formats.scripts import scripted
from storage.documents.formats.symbols import unmoved

# PDFium marks a hyphen at a line's end with U+0002 or U+FFFE, and puts no break after it.
_WORD = re.compile("[^\\s\x02\ufffe]+[\x02\ufffe]?|[\x02\ufffe]")
_BOLD = re.compile(rb"bold|black|medi|cmbx|\.B\b", re.IGNORECASE)
_LAM_ALEF = re.compile("[اأإآ]ل")
_PALE = 0.8
_NOTE_MARKS = re.compile(r"\d[\d,–-]*(?<![–-])")  # "2-" is a charge
_WHOLE_WORD = re.compile(r"(?:[^\W\d]{4,}|[A-Z]{3})\)?$")  # not a unit or a symbol, such as "km" or "sin"
_DIGITS = re.compile(r"\d+")
_FIGURES = re.compile(r"[-−–+]?\d[\d,–-]*[+−-]?")
_IN_A_SCRIPT = "0123456789+−–-,"
_ISOTOPE = re.compile(r"\d{2,3}(?:[BCFKNOPSU]|Ar|Ca|Cl|Co|Cs|Fe|Na|Pb|Pu|Ra|Rn|Sr|Tc|Th)(?![\w.’'])|1[23]\dI\b")
_MOVED_SIGN = re.compile("[\uf020-\uf0ff]")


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
    _marks: tuple[tuple[int, str], ...] = ()  # the notes' raised numbers that `text` lacks, each with its offset

    @property
    def _opens_a_note(self) -> bool:
        return bool(self._marks) and self._marks[0][0] == 0


@dataclass(frozen=True)
class Page:
    lines: list[Line]
    height: float
    hidden_text: str
    pictured: bool


def read_page(pdf: pdfium.PdfDocument, index: int) -> Page:
    with closing(pdf[index]) as page, closing(page.get_textpage()) as glyphs:
        reader = _Reader(page, glyphs.raw)
        text = reader.text()
        words = [found for match in _WORD.finditer(text) for found in reader.words(text, *match.span())]
        hidden = [word.text for word, seen in words if not seen]
        rows: list[list[Word]] = []
        for word in with_drop_caps(without_line_numbers([word for word, seen in words if seen])):
            if rows and _same_line(rows[-1], word):
                rows[-1].append(word)
            else:
                rows.append([word])
        pictured = len(text) < 200 and (reader.scanned or (not text and raw.FPDFPage_CountObjects(page.raw) > 100))
        notes = {row[0].text for row in rows if len(row) > 1 and row[0].size < 0.85 * row[1].size}
        return Page([_line(row, index, notes) for row in rows], page.get_height(), " ".join(hidden), pictured)


def _same_line(row: list[Word], word: Word) -> bool:
    """An index and a power on one letter are far from each other, and both near the letter."""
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
        _marks=tuple(marks),
    )


class _Style(NamedTuple):
    size: float
    bold: bool
    ink: float
    undrawn: bool
    turns: int  # quarter turns from upright
    lift: float = 0  # of a glyph that is raised in its font


class _Reader:
    """Asks PDFium about the ends of each word only, as every call into it costs."""

    def __init__(self, page: pdfium.PdfPage, glyphs: Any) -> None:
        self.page, self.glyphs = page, glyphs
        self.bounds, self.turns = page.get_bbox(), page.get_rotation() // 90
        self.styles: dict[bytes, _Style] = {}
        self.lifted: set[int] = set()
        self.box, self.x, self.y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()

    def text(self) -> str:
        """One character for each of PDFium's, so that their indices agree."""
        count = raw.FPDFText_CountChars(self.glyphs)
        text = "".join([chr(raw.FPDFText_GetUnicode(self.glyphs, n)) for n in range(count)])
        text = _MOVED_SIGN.sub(self._sign, with_accents(text, self._box))
        self.lifted = {n for digits in _DIGITS.finditer(text) for n in self._lifted_around(text, digits.end() - 1)}
        # PDFium turns right-to-left text round a letter at a time, even within a ligature.
        return _LAM_ALEF.sub(lambda pair: pair[0][::-1] if self._is_ligature(pair.start()) else pair[0], text)

    def _box(self, index: int) -> Box:
        left, right, bottom, top = (ctypes.c_double() for _ in range(4))
        raw.FPDFText_GetCharBox(self.glyphs, index, left, right, bottom, top)
        return left.value, bottom.value, right.value, top.value

    def _lifted_around(self, text: str, digit: int) -> list[int]:
        """A font's own raised figures have the size and baseline of any others, so only their outlines tell."""

        def is_lifted(index: int) -> bool:
            _, bottom, _, top = self._box(index)
            raw.FPDFText_GetCharOrigin(self.glyphs, index, self.x, self.y)
            # A sign stands clear of the baseline in any case, and so is measured against the figure.
            least = {",": 0.0}.get(text[index], 0.4 * (top - bottom) if text[index].isdecimal() else floor)
            return text[index] in _IN_A_SCRIPT and top > bottom and bottom - self.y.value > least

        floor = 0.0
        if not is_lifted(digit) or self._style(digit).turns:
            return []
        floor = self._box(digit)[1] - self.y.value
        sides = range(digit, -1, -1), range(digit + 1, len(text))
        return [index for side in sides for index in takewhile(is_lifted, side)]

    def _sign(self, found: re.Match[str]) -> str:
        """A sign from a symbol font. One that opens a line is a bullet, and stays as it is."""
        if found.string[found.start() - 1 : found.start()] in ("", "\n"):
            return found[0]
        font = ctypes.create_string_buffer(128)
        raw.FPDFText_GetFontInfo(self.glyphs, found.start(), font, len(font), None)
        return unmoved(found[0], font.value.decode("latin-1"))

    def _is_ligature(self, index: int) -> bool:
        origins = set()
        for n in (index, index + 1):
            raw.FPDFText_GetCharOrigin(self.glyphs, n, self.x, self.y)
            origins.add(self.x.value)
        return len(origins) == 1

    def words(self, text: str, start: int, end: int) -> list[tuple[Word, bool]]:
        """The word, and whether it can be seen. It comes in parts where its size or colour changes."""
        if end - start > 1 and text[start:end].isdecimal() and (cut := self._next_line(start, end)):
            return [*self.words(text, start, cut), *self.words(text, cut, end)]
        style = self._style(start)
        # A power or an index may lie within a word, as in "H₂O".
        probes = [end - 1, *(digits.end() - 1 for digits in _DIGITS.finditer(text, start + 1, end - 1))]
        if end - start == 1 or all(self._style(n) == style for n in probes):
            return [self._word(text, start, end, style)]
        cut = next(n for n in range(start + 1, end) if self._style(n) != style)
        first, ((second, seen), *rest) = self._word(text, start, cut, style), self.words(text, cut, end)
        return [first, (second._replace(glued=first[1]), seen), *rest]

    def _next_line(self, start: int, end: int) -> int | None:
        """PDFium runs a column of single digits together, as if it were vertical writing."""
        if self._style(start).turns:
            return None
        first = self._box(start)
        return next((n for n in range(start + 1, min(end, start + 4)) if self._box(n)[3] < first[1]), None)

    def _word(self, text: str, start: int, end: int, style: _Style) -> tuple[Word, bool]:
        box = self.box
        raw.FPDFText_GetCharOrigin(self.glyphs, start, self.x, self.y)
        raw.FPDFText_GetLooseCharBox(self.glyphs, start, box)
        first = box.left, box.bottom, box.right, box.top
        raw.FPDFText_GetLooseCharBox(self.glyphs, end - 1, box)
        area = min(first[0], box.left), min(first[1], box.bottom), max(first[2], box.right), max(first[3], box.top)
        left, bottom, right, top = area
        x, y = self.x.value, self.y.value + style.lift
        page_left, page_bottom, page_right, page_top = self.bounds
        # Measured along the text's own direction, so that a page lying on its side reads like any other.
        place = [
            (left, right, y - page_bottom),
            (bottom, top, page_right - x),
            (-right, -left, page_top - y),
            (-top, -bottom, x - page_left),
        ][style.turns]
        on_page = right > page_left and left < page_right and top > page_bottom and bottom < page_top
        return Word(text[start:end].replace(GONE, ""), *place, style.size, style.bold), on_page and self._shows(
            style, area
        )

    def _shows(self, style: _Style, area: tuple[float, float, float, float]) -> bool:
        if style.undrawn:
            return self.scanned  # a scan's recognised text lies unseen over its picture
        if style.ink < _PALE:
            return style.size >= SMALLEST_SIZE
        x, y = self.bounds[0], self.bounds[3]
        behind = self._picture.crop((area[0] - x, y - area[3], area[2] - x + 1, y - area[1] + 1))
        return not Look(style.ink, ImageStat.Stat(behind).median[0] / 255, style.size).unseen

    @cached_property
    def _picture(self) -> Image.Image:
        picture: Image.Image = self.page.render(rotation=-self.turns % 4 * 90).to_pil().convert("L")
        return picture

    @cached_property
    def scanned(self) -> bool:
        """Whether pictures cover a good part of the page."""
        images = (image.get_bounds() for image in self.page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
        area = sum((right - left) * (top - bottom) for left, bottom, right, top in images)
        return bool(area > 0.25 * math.prod(self.page.get_size()))

    def _style(self, index: int) -> _Style:
        drawn = raw.FPDFText_GetTextObject(self.glyphs, index)
        if (style := self.styles.get(key := bytes(drawn))) is None:
            matrix, font = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
            red, green, blue, alpha = (ctypes.c_uint(value) for value in (0, 0, 0, 255))
            raw.FPDFText_GetMatrix(self.glyphs, index, matrix)
            raw.FPDFText_GetFillColor(self.glyphs, index, red, green, blue, alpha)
            raw.FPDFText_GetFontInfo(self.glyphs, index, font, len(font), None)
            style = self.styles[key] = _Style(
                size=round(abs(raw.FPDFText_GetFontSize(self.glyphs, index)) * math.hypot(matrix.c, matrix.d), 1),
                bold=bool(_BOLD.search(font.value)),
                ink=1 - (1 - shade(red.value, green.value, blue.value)) * alpha.value / 255,
                undrawn=raw.FPDFTextObj_GetTextRenderMode(drawn) == raw.FPDF_TEXTRENDERMODE_INVISIBLE,
                turns=round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4,
            )
        return style._replace(size=0.8 * style.size, lift=0.35 * style.size) if index in self.lifted else style
