"""What a page draws besides its text: the rules of its tables, and the shapes that could hide words."""

import ctypes
from collections.abc import Iterable
from contextlib import closing
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from PIL import Image, ImageChops
from pypdfium2 import raw

from storage.documents.formats.look import shade

PALE = 0.8  # the shade from which a colour may be taken for the paper's
_THICKEST_RULE = 3.5  # points
_LONGEST_SIDE = 1400  # pixels
_LEAST_CHANGE = 20  # of 255, in the pixel that a word changes most
_MOST_SHAPES = 200  # past this, all of the page is looked at
_NO_COVER = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_TEXT)


class Box(NamedTuple):
    """In points, from the page's bottom left corner."""

    left: float
    bottom: float
    right: float
    top: float


class Drawing:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self.page = page
        self.rules: list[Box] = []
        self._order: dict[bytes, int] = {}  # in which the page draws its own text objects
        self._shapes: list[tuple[Box, float]] = []  # each with the place in that order before which it can hide text
        for number in range(raw.FPDFPage_CountObjects(page.raw)):
            self._take(raw.FPDFPage_GetObject(page.raw, number), number)
        for number in range(raw.FPDFPage_GetAnnotCount(page.raw)):
            annotation, place = raw.FPDFPage_GetAnnot(page.raw, number), raw.FS_RECTF()
            if raw.FPDFAnnot_GetSubtype(annotation) not in _NO_COVER and raw.FPDFAnnot_GetRect(annotation, place):
                self._shapes.append((Box(place.left, place.bottom, place.right, place.top), float("inf")))
            raw.FPDFPage_CloseAnnot(annotation)

    def _take(self, drawn: Any, number: int) -> None:
        kind = raw.FPDFPageObj_GetType(drawn)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            self._order[bytes(drawn)] = number
            return
        edges = [ctypes.c_float() for _ in range(4)]
        raw.FPDFPageObj_GetBounds(drawn, *edges)
        box = Box(*(edge.value for edge in edges))
        if kind != raw.FPDF_PAGEOBJ_PATH:
            self._shapes.append((box, float("inf")))
        elif min(box.right - box.left, box.top - box.bottom) <= _THICKEST_RULE:
            self.rules.append(box)
        else:
            filled, stroked, width = ctypes.c_int(), ctypes.c_int(), ctypes.c_float()
            raw.FPDFPath_GetDrawMode(drawn, filled, stroked)
            raw.FPDFPageObj_GetStrokeWidth(drawn, width)
            if stroked.value and width.value > _THICKEST_RULE:
                self._shapes.append((box, float("inf")))
            elif filled.value:  # a pale fill hides only what lies under it
                self._shapes.append((box, number if _fill_shade(drawn) >= PALE else float("inf")))
            if stroked.value and raw.FPDFPath_CountSegments(drawn) == 5:  # a rectangle
                self.rules += _sides(box)

    def could_hide(self, box: Box, drawn: bytes) -> bool:
        """Whether a shape or a picture lies over or under this word, of the text object `drawn`."""
        if len(self._shapes) > _MOST_SHAPES:
            return True
        x, y, order = (box.left + box.right) / 2, (box.bottom + box.top) / 2, self._order.get(drawn, -1)
        return any(s.left < x < s.right and s.bottom < y < s.top and order < before for s, before in self._shapes)

    def unseen(self, boxes: Iterable[Box], text_objects: Iterable[Any]) -> set[Box]:
        """The boxes that look the same whether or not the text is drawn, whatever it is that hides it."""
        scale = min(_LONGEST_SIDE / max(*self.page.get_size(), 1), 1.5)
        with_text = self.picture(scale)
        modes = [(drawn, raw.FPDFTextObj_GetTextRenderMode(drawn)) for drawn in text_objects if drawn]
        for drawn, _ in modes:
            raw.FPDFTextObj_SetTextRenderMode(drawn, raw.FPDF_TEXTRENDERMODE_INVISIBLE)
        change = ImageChops.difference(with_text, self.picture(scale))
        for drawn, mode in modes:
            raw.FPDFTextObj_SetTextRenderMode(drawn, mode)
        return {box for box in boxes if _brightest(self.crop(change, box, scale)) < _LEAST_CHANGE}

    def picture(self, scale: float) -> Image.Image:
        """The page as it is drawn, before it is turned."""
        with closing(self.page.render(scale, rotation=-self.page.get_rotation() % 360)) as bitmap:
            picture: Image.Image = bitmap.to_pil().copy()
        return picture

    def crop(self, picture: Image.Image, box: Box, scale: float) -> Image.Image:
        """The part of the page's picture that shows this box, as far as it is on the page."""
        x, _, _, y = self.page.get_bbox()
        left, top = (int(max(edge * scale, 0)) for edge in (box.left - x, y - box.top))
        right, bottom = min((box.right - x) * scale, picture.width), min((y - box.bottom) * scale, picture.height)
        return picture.crop((left, top, max(int(right), left) + 1, max(int(bottom), top) + 1))


def _brightest(picture: Image.Image) -> int:
    return max(max(band.tobytes()) for band in picture.split())


def _fill_shade(drawn: Any) -> float:
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    raw.FPDFPageObj_GetFillColor(drawn, red, green, blue, alpha)
    return shade(red.value, green.value, blue.value)


def _sides(box: Box) -> list[Box]:
    left, bottom, right, top = box
    return [box._replace(right=left), box._replace(left=right), box._replace(top=bottom), box._replace(bottom=top)]
