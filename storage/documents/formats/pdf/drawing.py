"""What a page draws besides its text: the rules of its tables, and the shapes that could hide words."""

import ctypes
import math
from collections.abc import Iterable
from contextlib import closing
from functools import cached_property
from typing import Any, NamedTuple

import pypdfium2 as pdfium
from PIL import Image, ImageChops
from pypdfium2 import raw

from storage.documents.formats.look import LEAST_CONTRAST, shade

_THICKEST_RULE = 3.5  # points
_LONGEST_SIDE = 1400  # pixels
_LEAST_CHANGE = 20  # of 255, in the pixel that a word changes most
_MOST_SHAPES = 200  # past this, any word among them is looked at
_NO_COVER = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_TEXT)


class Box(NamedTuple):
    """In points, from the page's bottom left corner."""

    left: float
    bottom: float
    right: float
    top: float

    def holds(self, x: float, y: float) -> bool:
        return self.left < x < self.right and self.bottom < y < self.top


class _Shape(NamedTuple):
    box: Box
    order: float = math.inf  # its place among what the page draws; by default it may lie over any text
    shade: float = 0


class Drawing:
    def __init__(self, page: pdfium.PdfPage) -> None:
        self.page = page
        self.rules: list[Box] = []
        self.pictures: list[Box] = []
        self._shapes: list[_Shape] = []
        self._texts: dict[bytes, tuple[int, Any]] = {}  # each text object's order and handle, by its address
        for number in range(raw.FPDFPage_CountObjects(page.raw)):
            self._take(raw.FPDFPage_GetObject(page.raw, number), pdfium.PdfMatrix())
        for number in range(raw.FPDFPage_GetAnnotCount(page.raw)):
            annotation, place = raw.FPDFPage_GetAnnot(page.raw, number), raw.FS_RECTF()
            if raw.FPDFAnnot_GetSubtype(annotation) not in _NO_COVER and raw.FPDFAnnot_GetRect(annotation, place):
                self._shapes.append(_Shape(Box(place.left, place.bottom, place.right, place.top)))
            raw.FPDFPage_CloseAnnot(annotation)

    def _take(self, drawn: Any, to_page: pdfium.PdfMatrix) -> None:
        kind = raw.FPDFPageObj_GetType(drawn)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            self._texts[bytes(drawn)] = len(self._texts), drawn
        elif kind == raw.FPDF_PAGEOBJ_FORM:  # a group of objects, such as a figure or a whole page
            raw.FPDFPageObj_GetMatrix(drawn, matrix := raw.FS_MATRIX())
            within = pdfium.PdfMatrix.from_raw(matrix).multiply(to_page)
            for number in range(raw.FPDFFormObj_CountObjects(drawn)):
                self._take(raw.FPDFFormObj_GetObject(drawn, number), within)
        else:
            edges = [ctypes.c_float() for _ in range(4)]
            raw.FPDFPageObj_GetBounds(drawn, *edges)
            box = Box(*to_page.on_rect(*(edge.value for edge in edges)))
            if kind == raw.FPDF_PAGEOBJ_PATH:
                self._take_path(drawn, box)
            else:
                self._shapes.append(_Shape(box))
                self.pictures += [box] * (kind == raw.FPDF_PAGEOBJ_IMAGE)

    def _take_path(self, drawn: Any, box: Box) -> None:
        if min(box.right - box.left, box.top - box.bottom) <= _THICKEST_RULE:
            self.rules.append(box)
            return
        filled, stroked, width = ctypes.c_int(), ctypes.c_int(), ctypes.c_float()
        raw.FPDFPath_GetDrawMode(drawn, filled, stroked)
        raw.FPDFPageObj_GetStrokeWidth(drawn, width)
        if stroked.value and width.value > _THICKEST_RULE:
            self._shapes.append(_Shape(box))
        elif filled.value:
            self._shapes.append(_Shape(box, len(self._texts), _fill_shade(drawn)))
        if stroked.value and raw.FPDFPath_CountSegments(drawn) == 5:  # a rectangle
            self.rules += _sides(box)

    def could_hide(self, box: Box, drawn: bytes, ink: float) -> bool:
        """Whether a shape lies over this word of the text object `drawn`, or under it in a shade near its `ink`."""
        x, y = (box.left + box.right) / 2, (box.bottom + box.top) / 2
        if not self._shapes or not self._extent.holds(x, y):
            return False
        order = self._texts[drawn][0] if drawn in self._texts else -1
        return len(self._shapes) > _MOST_SHAPES or any(
            shape.box.holds(x, y) and (order < shape.order or abs(shape.shade - ink) < 2 * LEAST_CONTRAST)
            for shape in self._shapes
        )

    @cached_property
    def _extent(self) -> Box:
        lefts, bottoms, rights, tops = zip(*(shape.box for shape in self._shapes), strict=True)
        return Box(min(lefts), min(bottoms), max(rights), max(tops))

    def unseen(self, boxes: Iterable[Box]) -> set[Box]:
        """The boxes that look the same whether or not the text is drawn, whatever it is that hides it."""
        scale = min(_LONGEST_SIDE / max(*self.page.get_size(), 1), 1.5)
        with_text = self.picture(scale)
        modes = [(drawn, raw.FPDFTextObj_GetTextRenderMode(drawn)) for _, drawn in self._texts.values()]
        for drawn, _ in modes:
            raw.FPDFTextObj_SetTextRenderMode(drawn, raw.FPDF_TEXTRENDERMODE_INVISIBLE)
        change = ImageChops.difference(with_text, self.picture(scale))
        for drawn, mode in modes:
            raw.FPDFTextObj_SetTextRenderMode(drawn, mode)
        return {box for box in boxes if _brightest(self.crop(change, box, scale)) < _LEAST_CHANGE}

    def picture(self, scale: float) -> Image.Image:
        """The page as it is drawn, before it is turned."""
        with closing(self.page.render(scale, rotation=-self.page.get_rotation() % 360)) as bitmap:
            picture: Image.Image = bitmap.to_pil().convert("RGB")
        return picture

    def crop(self, picture: Image.Image, box: Box, scale: float) -> Image.Image:
        """The part of the page's picture that shows this box, as far as it is on the page."""
        x, _, _, y = self.page.get_bbox()
        left, top = (int(max(edge * scale, 0)) for edge in (box.left - x, y - box.top))
        right, bottom = min((box.right - x) * scale, picture.width), min((y - box.bottom) * scale, picture.height)
        return picture.crop((left, top, max(int(right), left) + 1, max(int(bottom), top) + 1))


def _brightest(picture: Image.Image) -> int:
    return max(picture.tobytes())


def _fill_shade(drawn: Any) -> float:
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    raw.FPDFPageObj_GetFillColor(drawn, red, green, blue, alpha)
    return shade(red.value, green.value, blue.value)


def _sides(box: Box) -> list[Box]:
    left, bottom, right, top = box
    return [box._replace(right=left), box._replace(left=right), box._replace(top=bottom), box._replace(bottom=top)]
