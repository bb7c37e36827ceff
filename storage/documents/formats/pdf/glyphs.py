"""One page's words, in the order in which the file draws them, parted into the seen and the hidden."""

import ctypes
import math
import re
from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from PIL import Image, ImageStat
from pypdfium2 import raw

from storage.documents.formats.look import SMALLEST_SIZE, TYPEWRITER, Look, shade
from storage.documents.formats.pdf.accents import GONE, with_accents
from storage.documents.formats.pdf.drawing import Box, Drawing, Ink
from storage.documents.formats.pdf.word import Word
from storage.documents.formats.symbols import MOVED_SIGN, unmoved

# PDFium marks a hyphen at a line's end with U+0002 or U+FFFE, and puts no break after it.
_WORD = re.compile("[^\\s\x02\ufffe]+[\x02\ufffe]?|[\x02\ufffe]")
_BOLD = re.compile(rb"bold|black|medi|cmbx|\.B\b", re.IGNORECASE)
_LAM_ALEF = re.compile("[اأإآ]ل")
_PALE = 0.8  # the shade from which ink may be lost on white paper
_DIGITS = re.compile(r"\d+")
_IN_A_SCRIPT = "0123456789+−–-,"


class _Found(NamedTuple):
    word: Word
    seen: bool
    box: Box
    drawn: bytes  # the address of its text object


class _Style(NamedTuple):
    size: float
    bold: bool
    typewritten: bool
    ink: float
    undrawn: bool
    turns: int  # quarter turns from upright
    lift: float = 0  # of a glyph that is raised in its font


class Glyphs:
    """Asks PDFium about the ends of each word only, as every call into it costs."""

    def __init__(self, page: pdfium.PdfPage, glyphs: Any, drawing: Drawing) -> None:
        self.page, self.glyphs, self.drawing = page, glyphs, drawing
        self.bounds = page.get_bbox()
        self.styles: dict[bytes, _Style] = {}
        self.lifted: set[int] = set()
        self.box, self.x, self.y = raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
        self.text = self._text()

    def words(self) -> tuple[list[Word], list[Word]]:
        """The words that a reader sees, and those that are hidden."""
        found = self._all_words(thorough=False)
        if not all(one.seen for one in found):  # hidden letters may also lie within a word, as a typesetter's notes do
            found = self._all_words(thorough=True)
        covered = self._covered([one for one in found if one.seen])
        seen: list[Word] = []
        hidden, after_hidden = [], False
        for one in found:
            word, is_hidden = one.word, not one.seen or one in covered
            if is_hidden:
                hidden.append(word)
            elif after_hidden and seen:
                seen.append(word._replace(glued=abs(word.left - seen[-1].right) < 0.1 * word.size))
            else:
                seen.append(word)
            after_hidden = is_hidden
        return seen, hidden

    def _all_words(self, thorough: bool) -> list[_Found]:
        return [part for match in _WORD.finditer(self.text) for part in self._parts(*match.span(), thorough)]

    def _covered(self, found: list[_Found]) -> set[_Found]:
        """The words that a shape or a picture hides. The page is drawn only if there could be any."""
        inks = ((one, self.styles[one.drawn].ink) for one in found)
        suspects = [one for one, ink in inks if ink >= _PALE or self.drawing.could_hide(one.box, one.drawn, ink)]
        if not suspects:
            return set()
        inked = {Ink(_ink_box(one), one.drawn): one for one in suspects if not self.styles[one.drawn].undrawn}
        words = [Ink(one.box, one.drawn) for one in found]
        covered = {inked[ink] for ink in self.drawing.unseen(list(inked), words)}
        # Some scanners put the recognised text under the page's picture, and not over it.
        return set() if self._pictured_share > 0.8 and len(covered) > 0.9 * len(found) else covered

    def _text(self) -> str:
        """The page's text, with one character for each of PDFium's, so that their indices agree."""
        count = raw.FPDFText_CountChars(self.glyphs)
        text = "".join([chr(raw.FPDFText_GetUnicode(self.glyphs, n)) for n in range(count)])
        text = MOVED_SIGN.sub(self._sign, with_accents(text, self._box))
        self.lifted = {n for digits in _DIGITS.finditer(text) for n in self._lifted_around(text, digits.end() - 1)}
        # PDFium turns right-to-left text round a letter at a time, even within a ligature.
        return _LAM_ALEF.sub(lambda pair: pair[0][::-1] if self._is_ligature(pair.start()) else pair[0], text)

    def _box(self, index: int) -> Box:
        left, right, bottom, top = (ctypes.c_double() for _ in range(4))
        raw.FPDFText_GetCharBox(self.glyphs, index, left, right, bottom, top)
        return Box(left.value, bottom.value, right.value, top.value)

    def _lifted_around(self, text: str, digit: int) -> list[int]:
        """The places of a font's own raised figures around this digit. Only their outlines tell them from others."""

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

    def _parts(self, start: int, end: int, thorough: bool) -> list[_Found]:
        """A word, in parts where its size or colour changes. Unless `thorough`, only its ends and digits are asked."""
        text, parts, glued = self.text, [], False
        while start < end:
            style, cut = self._style(start), end
            # A power or an index may lie within a word, as in "H₂O".
            probes = [end - 1, *(digits.end() - 1 for digits in _DIGITS.finditer(text, start + 1, end - 1))]
            stacked = end - start > 1 and text[start:end].isdecimal() and self._next_line(start, end)
            if stacked:
                cut = stacked
            elif end - start > 1 and (thorough or any(self._style(n) != style for n in probes)):
                cut = next((n for n in range(start + 1, end) if self._style(n) != style), end)
            parts.append(self._word(start, cut, style, glued))
            start, glued = cut, not stacked
        return parts

    def _next_line(self, start: int, end: int) -> int | None:
        """Where these digits go on to a lower line, if they do. PDFium runs a column of single digits together."""
        if self._style(start).turns:
            return None
        first = self._box(start)
        return next((n for n in range(start + 1, min(end, start + 4)) if self._box(n)[3] < first[1]), None)

    def _word(self, start: int, end: int, style: _Style, glued: bool) -> _Found:
        box = self.box
        raw.FPDFText_GetCharOrigin(self.glyphs, start, self.x, self.y)
        raw.FPDFText_GetLooseCharBox(self.glyphs, start, box)
        first = box.left, box.bottom, box.right, box.top
        raw.FPDFText_GetLooseCharBox(self.glyphs, end - 1, box)
        area = Box(min(first[0], box.left), min(first[1], box.bottom), max(first[2], box.right), max(first[3], box.top))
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
        drawn = bytes(raw.FPDFText_GetTextObject(self.glyphs, start))
        word = Word(self.text[start:end].replace(GONE, ""), *place, style.size, style.bold, style.typewritten, glued)
        return _Found(word, on_page and self._shows(style, area), area, drawn)

    def _shows(self, style: _Style, area: Box) -> bool:
        if style.undrawn:
            return self.scanned  # a scan's recognised text lies unseen over its picture
        if style.ink < _PALE:
            return style.size >= SMALLEST_SIZE
        behind = self.drawing.crop(self._picture, area, 1)
        return not Look(style.ink, ImageStat.Stat(behind).median[0] / 255, style.size).unseen

    @cached_property
    def _picture(self) -> Image.Image:
        return self.drawing.picture(1).convert("L")

    @property
    def scanned(self) -> bool:
        """Whether pictures cover a good part of the page."""
        return self._pictured_share > 0.25

    @cached_property
    def _pictured_share(self) -> float:
        area = sum((right - left) * (top - bottom) for left, bottom, right, top in self.drawing.pictures)
        return float(area / max(math.prod(self.page.get_size()), 1))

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
                typewritten=bool(TYPEWRITER.search(font.value.decode("latin-1"))),
                ink=1 - (1 - shade(red.value, green.value, blue.value)) * alpha.value / 255,
                undrawn=raw.FPDFTextObj_GetTextRenderMode(drawn) == raw.FPDF_TEXTRENDERMODE_INVISIBLE,
                turns=round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4,
            )
        return style._replace(size=0.8 * style.size, lift=0.35 * style.size) if index in self.lifted else style


def _ink_box(found: _Found) -> Box:
    """The middle of a word's box, which its letters cross and those of the lines around it do not."""
    left, bottom, right, top = found.box
    if not any(map(str.isalnum, found.word.text)):
        return found.box
    return Box(left, bottom + (top - bottom) / 4, right, top - (top - bottom) / 4)
