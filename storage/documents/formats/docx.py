"""Word files, as if tracked changes were accepted: with text boxes and notes, and with comments kept apart."""

from storage.documents.clean import PAGE
from storage.documents.content import Content
from storage.documents.document import BlockKind
from storage.documents.feedback import additions, is_ours
from storage.documents.formats.collector import Collector
from storage.documents.formats.equations import UNREAD, linear
from storage.documents.formats.look import Look, shade_of
from storage.documents.formats.numbering import WordLists, whole
from storage.documents.formats.package import NOT_TEXT, Element, attributes, value_at, xml_part
from storage.documents.formats.symbols import symbol
from storage.documents.kinds import WORD_BODY
from storage.documents.limits import Limits

_SKIPPED = {*NOT_TEXT, "del", "moveFrom", "rt"}  # rt is a pronunciation guide
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_LONGEST_ENTRY = 200  # characters, in a table of contents
_RISES = {"superscript": 1, "subscript": -1}


def parse(name: str, data: bytes, limits: Limits) -> Content:
    document = xml_part(data, WORD_BODY)
    reader = _Reader(data, document)
    backdrop = attributes(document.find("background")).get("color", "auto")
    look = Look() if backdrop == "auto" else Look(paper=shade_of(f"#{backdrop}"))
    is_review = _remove_feedback(document.find("body"), reader.styles)
    for comment in xml_part(data, "word/comments.xml"):
        about = attributes(comment)
        # Rubricate dates no comment, so that is how to know those that it wrote in a teacher's name.
        if not is_ours(about.get("author", "")) and not (is_review and "date" not in about):
            reader.collector.comments.append(" ".join("".join(p.itertext("t")) for p in comment.iter("p")))
    reader.walk(document.find("body"), look)
    while reader.later:
        after, note = reader.later.pop(0)
        with reader.collector.note(after):
            reader.walk(note, look)
    return reader.collector.content()


def _remove_feedback(body: Element, styles: dict[str | None, Element]) -> bool:
    """Takes out what Rubricate added, and says whether this is its marked-up essay."""
    names = {key: value_at(style, "name").lower() for key, style in styles.items()}
    if is_review := "essay" in names.values() and not {"aside", "feedback aside"}.isdisjoint(names.values()):
        paragraphs = body.findall("p")
        described = [(names.get(value_at(p, "pPr/pStyle"), ""), "".join(p.itertext("t")).strip()) for p in paragraphs]
        for n in additions(described):
            body.remove(paragraphs[n])
    return is_review


class _Reader:
    def __init__(self, data: bytes, document: Element) -> None:
        self.collector = Collector()
        self.styles = {attributes(s).get("styleId"): s for s in xml_part(data, "word/styles.xml").iter("style")}
        self.notes = {
            (f"{kind}Reference", attributes(note).get("id")): note
            for kind in ("footnote", "endnote")
            for note in xml_part(data, f"word/{kind}s.xml")
        }
        self.lists = WordLists(xml_part(data, "word/numbering.xml"))
        self.later: list[tuple[str, Element]] = []  # notes, in the order of their marks
        self.boxes: list[tuple[Element, Look]] = []  # they wait for the end of the paragraph that holds them
        self.knows_pages = document.find(".//lastRenderedPageBreak") is not None

    def walk(self, parent: Element, look: Look) -> None:
        for element in parent:
            if element.tag not in _SKIPPED:
                self._visit(element, look)

    def _visit(self, element: Element, look: Look) -> None:
        collector = self.collector
        match tag := element.tag:
            case "t":
                collector.write(element.text or "", look)
            case "sym":
                sign = attributes(element)
                collector.write(symbol(int(sign.get("char", "FFFD"), 16), sign.get("font", "")), look.but(font=""))
            case "oMath" | "oMathPara":
                drawn = [self._formatted(run, look) for run in element.iter("r")]
                collector.write(linear(element), next((one for one in drawn if one.unseen), look))
            case "OLEObject" if element.get("ProgID", "").startswith("Equation"):
                collector.write(UNREAD, look.but(rise=0))
            case "r":
                self.walk(
                    element,
                    self._formatted(element, self._styled(self._lineage(value_at(element, "rPr/rStyle")), look)),
                )
            case "p":
                self._paragraph(element, look)
            case "sdt" if value_at(element, "sdtPr/docPartObj/docPartGallery") == "Table of Contents":
                self._contents(element, look)
            case "txbxContent":
                self.boxes.append((element, Look(paper=None if _is_filled(element) else look.paper)))
            case "tbl":
                style = self.styles.get(value_at(element, "tblPr/tblStyle"))
                banded = style is not None and style.find(".//shd") is not None
                with collector.table():
                    self.walk(element, self._formatted(element, look.but(paper=None) if banded else look))
            case "tr" if element.find("trPr/del") is None:
                collector.start_row()
                self.walk(element, look)
            case "tc":
                with collector.cell(whole(value_at(element, "tcPr/gridSpan"), 1)):
                    self.walk(element, self._formatted(element, look))
            case "lastRenderedPageBreak":
                collector.write(PAGE, look)
            case "br" if attributes(element).get("type") == "page" and not self.knows_pages:
                collector.write(f"\n{PAGE}", look)
            case "footnoteReference" | "endnoteReference":
                if (note := self.notes.pop((tag, attributes(element).get("id")), None)) is not None:
                    self.later.append((collector.last_words, note))
            case _ if tag in _CHARACTERS:
                collector.write(_CHARACTERS[tag], look.but(font=""))
            case _ if tag != "tr":
                self.walk(element, look)

    def _contents(self, element: Element, look: Look) -> None:
        """Reads a table of contents. A writer may type on inside its frame, so only its short lines count."""
        for child in element.iterfind("sdtContent/*"):
            is_short = len("".join(child.itertext("t"))) < _LONGEST_ENTRY
            self._visit(child, look.but(kind=BlockKind.CONTENTS) if is_short else look)

    def _paragraph(self, element: Element, look: Look) -> None:
        styles = self._lineage(value_at(element, "pPr/pStyle") or "Normal")
        look = self._formatted(element, self._styled(styles, look))
        look = look.but(style="\n".join(value_at(style, "name") for style in styles))

        def setting(path: str, name: str = "val") -> str:
            return next(filter(None, (attributes(e.find(path)).get(name) for e in (element, *styles))), "")

        deleted = element.find("pPr/rPr/del") is not None
        if (list_id := setting("pPr/numPr/numId")) not in ("", "0") and not deleted:
            self.collector.write_label(self.lists.label(list_id, whole(setting("pPr/numPr/ilvl"), 0) + 1))
            look = look.but(hanging=True, kind=look.kind or BlockKind.LIST_ITEM)
        self.walk(element, look)
        self.collector.write_label("")
        # A drop cap is a paragraph of its own, in a frame.
        if not deleted and setting("pPr/framePr", "dropCap") not in ("drop", "margin"):
            self.collector.end_paragraph()
        boxes, self.boxes = self.boxes, []
        for box, box_look in boxes:
            self.walk(box, box_look)

    def _lineage(self, name: str, depth: int = 10) -> list[Element]:
        """A style, and then those that it is based on."""
        if (style := self.styles.get(name)) is None or not depth:
            return []
        return [style, *self._lineage(value_at(style, "basedOn"), depth - 1)]

    def _styled(self, styles: list[Element], look: Look) -> Look:
        for style in reversed(styles):
            look = self._formatted(style, look)
        return look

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
                case "vertAlign", {"val": place}:
                    look = look.but(rise=_RISES.get(place, 0))
                case "position", {"val": half_points} if whole(half_points, 0) >= 6:
                    look = look.but(rise=1)
                case "rFonts", {"ascii": font}:
                    look = look.but(font=font)
                case "ind", values:
                    twips = whole(values.get("left") or values.get("start"), int(look.indent * 20))
                    look = look.but(indent=twips / 20, hanging=whole(values.get("hanging"), 0) > 0)
                case "vanish", values:
                    look = look.but(hidden=values.get("val") not in ("0", "false", "off"))
        return look


def _is_filled(box: Element) -> bool:
    """Whether a text box has a colour of its own, on which white text would show."""
    shape = next(box.iterancestors("wsp", "shape", "rect", "roundrect"), box)
    fill = value_at(shape, "spPr/solidFill/*") or shape.get("fillcolor", "" if shape.tag == "wsp" else "white")
    return shape.find("spPr/noFill") is None and fill.lower() not in ("ffffff", "lt1", "bg1", "white")
