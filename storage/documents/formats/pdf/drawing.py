"""What a page draws besides its text: the rules of its tables, and the shapes that could hide words."""

import ctypes
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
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
_MOST_COVERS = 10  # with text on them. Each costs a drawing of the page.
_NO_COVER = (raw.FPDF_ANNOT_LINK, raw.FPDF_ANNOT_POPUP, raw.FPDF_ANNOT_TEXT)


class Box(NamedTuple):
    """In points, from the page's bottom left corner."""

    left: float
    bottom: float
    right: float
    top: float

    def holds(self, x: float, y: float) -> bool:
        return self.left < x < self.right and self.bottom < y < self.top

    def meets(self, other: "Box") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.bottom < other.top and other.bottom < self.top
        )


class Ink(NamedTuple):
    """Where a word's letters are, and the address of the text object that draws them."""

    box: Box
    drawn: bytes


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
        self._layers: list[tuple[int, Box]] = []  # each shape, after the number of texts drawn before it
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
            shapes = len(self._shapes)
            if kind == raw.FPDF_PAGEOBJ_PATH:
                self._take_path(drawn, box)
            else:
                self._shapes.append(_Shape(box))
                self.pictures += [box] * (kind == raw.FPDF_PAGEOBJ_IMAGE)
            self._layers += [(len(self._texts), shape.box) for shape in self._shapes[shapes:] if self._texts]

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
        order = self._order(drawn)
        return len(self._shapes) > _MOST_SHAPES or any(
            shape.box.holds(x, y) and (order < shape.order or abs(shape.shade - ink) < 2 * LEAST_CONTRAST)
            for shape in self._shapes
        )

    @cached_property
    def _extent(self) -> Box:
        lefts, bottoms, rights, tops = zip(*(shape.box for shape in self._shapes), strict=True)
        return Box(min(lefts), min(bottoms), max(rights), max(tops))

    def unseen(self, suspects: Sequence[Ink], words: Sequence[Ink]) -> set[Ink]:
        """The suspects that look the same whether or not they are drawn, whatever it is that hides them.

        Where other `words` are printed on a suspect's cover, those stay drawn, so that they do not pass for it.
        """
        scale = min(_LONGEST_SIDE / max(*self.page.get_size(), 1), 1.5)
        whole = self.picture(scale)
        unseen = self._unchanged(suspects, len(self._texts), whole, scale)
        covers = self._overprinted([ink for ink in suspects if ink not in unseen], words)
        for order in sorted(covers, key=lambda order: -len(covers[order]))[:_MOST_COVERS]:
            unseen |= self._unchanged(covers[order], order, whole, scale)
        return unseen

    def _overprinted(self, suspects: Sequence[Ink], words: Sequence[Ink]) -> dict[int, list[Ink]]:
        """The suspects that lie under a shape with a later word on top, by the number of texts under that shape."""
        covers, left = defaultdict(list), set(suspects)
        for order, box in self._layers:
            if under := [ink for ink in left if box.meets(ink.box) and self._order(ink.drawn) < order]:
                over = [ink.box for ink in words if box.meets(ink.box) and self._order(ink.drawn) >= order]
                for ink in (ink for ink in under if any(map(ink.box.meets, over))):
                    covers[order].append(ink)
                    left.remove(ink)
        return covers

    def _order(self, drawn: bytes) -> int:
        return self._texts[drawn][0] if drawn in self._texts else -1

    def _unchanged(self, inks: Iterable[Ink], first: int, with_text: Image.Image, scale: float) -> set[Ink]:
        """Those that look the same when the page's `first` few text objects are not drawn."""
        modes = [(drawn, raw.FPDFTextObj_GetTextRenderMode(drawn)) for n, drawn in self._texts.values() if n < first]
        for drawn, _ in modes:
            raw.FPDFTextObj_SetTextRenderMode(drawn, raw.FPDF_TEXTRENDERMODE_INVISIBLE)
        change = ImageChops.difference(with_text, self.picture(scale))
        for drawn, mode in modes:
            raw.FPDFTextObj_SetTextRenderMode(drawn, mode)
        return {ink for ink in inks if _brightest(self.crop(change, ink.box, scale)) < _LEAST_CHANGE}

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
