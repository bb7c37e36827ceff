"""Word files, as if tracked changes were accepted: with text boxes and notes, and without comments."""

from storage.documents.clean import PAGE
from storage.documents.formats.content import Content, Look, shade_of
from storage.documents.formats.package import Element, attributes, xml_part
from storage.documents.limits import Limits

# Fallback repeats a text box for older versions of Word; rt is a pronunciation guide.
_SKIPPED = {"del", "moveFrom", "Fallback", "rt", "pPr", "rPr", "tblPr", "tcPr", "trPr", "sdtPr", "sectPr"}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_MATH = {"den": ("/(", ")"), "num": ("(", ")"), "sup": ("^", ""), "sub": ("_", "")}


def parse(name: str, data: bytes, limits: Limits) -> Content:
    document = xml_part(data, r"word/document\d*\.xml")
    reader = _Reader(data, document)
    backdrop = attributes(document.find("background")).get("color", "auto")
    look = Look() if backdrop == "auto" else Look(paper=shade_of(f"#{backdrop}"))
    reader.walk(document.find("body"), look)
    while reader.later:
        reader.walk(reader.later.pop(0), look)
    return reader.content


def _value(element: Element, path: str) -> str:
    return attributes(element.find(path)).get("val", "")


class _Reader:
    def __init__(self, data: bytes, document: Element) -> None:
        self.content = Content()
        self.styles = {attributes(s).get("styleId"): s for s in xml_part(data, "word/styles.xml").iter("style")}
        self.notes = {
            (f"{kind}Reference", attributes(note).get("id")): note
            for kind in ("footnote", "endnote")
            for note in xml_part(data, f"word/{kind}s.xml")
        }
        self.later: list[Element] = []  # notes, in the order of their marks
        self.boxes: list[tuple[Element, Look]] = []  # they wait for the end of the paragraph that holds them
        self.knows_pages = document.find(".//lastRenderedPageBreak") is not None

    def walk(self, parent: Element, look: Look) -> None:
        for element in parent:
            if element.tag not in _SKIPPED:
                self._visit(element, look)

    def _visit(self, element: Element, look: Look) -> None:
        content = self.content
        match tag := element.tag:
            case "t":
                content.write(element.text or "", look)
            case "r":
                self.walk(element, self._formatted(element, self._styled(_value(element, "rPr/rStyle"), look)))
            case "p":
                self._paragraph(element, look)
            case "txbxContent":
                self.boxes.append((element, Look(paper=None if _is_filled(element) else look.paper)))
            case "tbl":
                style = self.styles.get(_value(element, "tblPr/tblStyle"))
                banded = style is not None and style.find(".//shd") is not None
                with content.table():
                    self.walk(element, self._formatted(element, look.but(paper=None) if banded else look))
            case "tr" if element.find("trPr/del") is None:
                content.start_row()
                self.walk(element, look)
            case "tc":
                with content.cell(int(_value(element, "tcPr/gridSpan") or 1)):
                    self.walk(element, self._formatted(element, look))
            case "lastRenderedPageBreak":
                content.write(PAGE, look)
            case "br" if attributes(element).get("type") == "page" and not self.knows_pages:
                content.write(f"\n{PAGE}", look)
            case "footnoteReference" | "endnoteReference":
                if (note := self.notes.pop((tag, attributes(element).get("id")), None)) is not None:
                    self.later.append(note)
            case _ if tag != "tr":
                opening, closing = _MATH.get(tag, ("", "")) if len(element) else (_CHARACTERS.get(tag, ""), "")
                if opening:
                    content.write(opening, look)
                self.walk(element, look)
                if closing:
                    content.write(closing, look)

    def _paragraph(self, element: Element, look: Look) -> None:
        self.walk(element, self._formatted(element, self._styled(_value(element, "pPr/pStyle") or "Normal", look)))
        if element.find("pPr/rPr/del") is None:
            self.content.end_paragraph()
        boxes, self.boxes = self.boxes, []
        for box, box_look in boxes:
            self.walk(box, box_look)

    def _styled(self, name: str, look: Look, depth: int = 10) -> Look:
        if (style := self.styles.get(name)) is None or not depth:
            return look
        return self._formatted(style, self._styled(_value(style, "basedOn"), look, depth - 1))

    @staticmethod
    def _formatted(element: Element, look: Look) -> Look:
        for setting in (s for group in element.iterchildren("tblPr", "tcPr", "pPr", "rPr") for s in group):
            match setting.tag, attributes(setting):
                case "color", {"val": colour}:
                    look = look.but(ink=shade_of(f"#{colour}"))
                case "shd", {"val": "solid", "color": colour}:
                    look = look.but(paper=shade_of(f"#{colour}"))
                case "shd", {"fill": colour} if colour != "auto":
                    look = look.but(paper=shade_of(f"#{colour}"))
                case "highlight", {"val": colour} if colour != "none":
                    look = look.but(paper=shade_of(colour))
                case "sz", {"val": half_points} if half_points.isdecimal():
                    look = look.but(size=int(half_points) / 2)
                case "vanish", values:
                    look = look.but(hidden=values.get("val") not in ("0", "false", "off"))
        return look


def _is_filled(box: Element) -> bool:
    """Whether a text box has a colour of its own, on which white text would show."""
    shape = next(box.iterancestors("wsp", "shape", "rect", "roundrect"), box)
    fill = _value(shape, "spPr/solidFill/*") or shape.get("fillcolor", "" if shape.tag == "wsp" else "white")
    return shape.find("spPr/noFill") is None and fill.lower() not in ("ffffff", "lt1", "bg1", "white")
