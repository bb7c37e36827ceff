"""OpenDocument text, read by the same rules as Word files."""

import re
from collections import defaultdict

from storage.documents.clean import PAGE
from storage.documents.content import Content
from storage.documents.document import BlockKind
from storage.documents.feedback import is_ours
from storage.documents.formats.collector import Collector
from storage.documents.formats.equations import linear
from storage.documents.formats.look import Look, shade_of
from storage.documents.formats.numbering import next_label, open_document_tiers, whole
from storage.documents.formats.package import Element, attributes, xml_part
from storage.documents.limits import Limits

_SKIPPED = {"tracked-changes", "annotation", "note-citation", "ruby-text", "title", "desc", "binary-data"}
_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n", "soft-page-break": PAGE}
_KINDS = {
    "h": BlockKind.HEADING,
    "list-item": BlockKind.LIST_ITEM,
    **dict.fromkeys(["table-of-content", "illustration-index", "table-index"], BlockKind.CONTENTS),
}
_POINTS = {"in": 72, "cm": 28.35, "mm": 2.835, "pt": 1}


def parse(name: str, data: bytes, limits: Limits) -> Content:
    document = xml_part(data, "content.xml")
    reader = _Reader(data, [xml_part(data, "styles.xml"), document])
    reader.collector.comments = [
        " ".join("".join(paragraph.itertext()) for paragraph in comment.iter("p"))
        for comment in document.iter("annotation")
        if not is_ours(comment.findtext("creator", ""))
    ]
    reader.walk(document.find("body"), Look())
    while reader.notes:
        after, note = reader.notes.pop(0)
        with reader.collector.note(after):
            reader.walk(note, Look())
    return reader.collector.content()


class _Reader:
    def __init__(self, data: bytes, parts: list[Element]) -> None:
        self.data, self.collector = data, Collector()
        self.styles = {attributes(style).get("name"): style for part in parts for style in part.iter("style")}
        self.tiers = {
            attributes(style).get("name") if style.tag == "list-style" else "outline-style": open_document_tiers(style)
            for part in parts
            for style in part.iter("list-style", "outline-style")
        }
        self.counts: dict[str | None, dict[int, int]] = defaultdict(dict)
        self.notes: list[tuple[str, Element]] = []
        self.boxes: list[tuple[Element, Look]] = []

    def walk(self, parent: Element, look: Look) -> None:
        self._write(parent.text, look)
        for element in parent:
            if element.tag not in _SKIPPED:
                self._visit(element, self._styled(attributes(element).get("style-name"), look))
            self._write(element.tail, look)

    def _write(self, text: str | None, look: Look) -> None:
        if text:
            self.collector.write(re.sub(r"\s+", " ", text), look)

    def _visit(self, element: Element, look: Look) -> None:
        collector = self.collector
        if element.tag in _KINDS and look.kind != BlockKind.CONTENTS:
            look = look.but(kind=_KINDS[element.tag])
        match element.tag:
            case "object" | "math":
                collector.write(self._formula(element), look.but(rise=0))
            case "list" if next(element.iterancestors("list"), None) is None:
                settings = attributes(element)
                if settings.get("continue-numbering") != "true" and "continue-list" not in settings:
                    self.counts[settings.get("style-name")].clear()
                self.walk(element, look)
            case "p" | "h":
                collector.write_label(self._label(element))
                self.walk(element, look)
                collector.end_paragraph()
                boxes, self.boxes = self.boxes, []
                for box, box_look in boxes:
                    self.walk(box, box_look)
            case tag if tag.endswith("-source"):  # the template from which an index is made
                pass
            case "note-body":
                self.notes.append((collector.last_words, element))
            case "text-box" | "custom-shape" if next(element.iterancestors("p", "h"), None) is not None:
                self.boxes.append((element, look))
            case "table":
                with collector.table():
                    self.walk(element, look)
            case "table-row":
                collector.start_row()
                self.walk(element, look)
            case "table-cell" | "covered-table-cell":
                with collector.cell():
                    self.walk(element, look)
            case tag if tag in _CHARACTERS:
                collector.write(_CHARACTERS[tag], look)
            case _:
                self.walk(element, look.but(hidden=True) if attributes(element).get("display") == "none" else look)

    def _formula(self, element: Element) -> str:
        """A formula on one line. It is a file of its own in the package, as a chart is."""
        if folder := attributes(element).get("href", "").removeprefix("./").rstrip("/"):
            element = xml_part(self.data, re.escape(f"{folder}/content.xml"))
        return "".join(map(linear, element.iter("math")))

    def _label(self, paragraph: Element) -> str:
        item, lists = paragraph.getparent(), list(paragraph.iterancestors("list"))
        if item.tag == "list-item" and lists and item[0] is paragraph:
            name, depth = attributes(lists[-1]).get("style-name"), len(lists)
            if "start-value" in attributes(item):
                self.counts[name][depth] = whole(attributes(item)["start-value"], 1) - 1
        elif paragraph.tag == "h" and not lists and attributes(paragraph).get("is-list-header") != "true":
            name, depth = "outline-style", whole(attributes(paragraph).get("outline-level"), 1)
        else:
            return ""
        return next_label(self.counts[name], self.tiers.get(name, {}), depth)

    def _styled(self, name: str | None, look: Look, depth: int = 10) -> Look:
        if (style := self.styles.get(name)) is None or not depth:
            return look
        look = self._styled(attributes(style).get("parent-style-name"), look, depth - 1)
        settings = {key: value for group in style for key, value in attributes(group).items()}
        if attributes(style).get("family") == "paragraph":
            look = look.but(style=f"{look.style}\n{name}")
        if margin := re.fullmatch(r"(\d*\.?\d+)(in|cm|mm|pt)", settings.get("margin-left", "")):
            look = look.but(
                indent=float(margin[1]) * _POINTS[margin[2]], hanging=settings.get("text-indent", "").startswith("-")
            )
        if place := settings.get("text-position"):  # "super 58%", "-33% 58%" or "0% 100%"
            look = look.but(rise=-1 if place.startswith(("sub", "-")) else 0 if place.startswith("0") else 1)
        if "font-name" in settings:
            look = look.but(font=settings["font-name"].rstrip("0123456789"))
        if "color" in settings:
            look = look.but(
                ink=None if settings.get("use-window-font-color") == "true" else shade_of(settings["color"])
            )
        fill = settings.get("background-color", "transparent")
        if (fill := settings.get("fill-color", fill) if settings.get("fill") != "none" else fill) != "transparent":
            look = look.but(paper=shade_of(fill))
        if size := re.fullmatch(r"([\d.]+)(pt|%)", settings.get("font-size", "")):
            look = look.but(size=float(size[1]) * (1 if size[2] == "pt" else look.size / 100))
        return look.but(hidden=settings["display"] == "none") if "display" in settings else look
