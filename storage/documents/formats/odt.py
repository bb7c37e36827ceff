"""OpenDocument text, read by the same rules as Word files."""

import re

from storage.documents.clean import PAGE
from storage.documents.formats.content import Content, Look, shade_of
from storage.documents.formats.package import Element, attributes, xml_part
from storage.documents.limits import Limits

_SKIPPED = {"tracked-changes", "annotation", "note-citation", "ruby-text", "title", "desc", "binary-data"}
_CHARACTERS = {"s": " ", "tab": " ", "line-break": "\n", "soft-page-break": PAGE}


def parse(name: str, data: bytes, limits: Limits) -> Content:
    document = xml_part(data, "content.xml")
    reader = _Reader([*xml_part(data, "styles.xml").iter("style"), *document.iter("style")])
    reader.walk(document.find("body"), Look())
    while reader.notes:
        reader.walk(reader.notes.pop(0), Look())
    return reader.content


class _Reader:
    def __init__(self, styles: list[Element]) -> None:
        self.content = Content()
        self.styles = {attributes(style).get("name"): style for style in styles}
        self.notes: list[Element] = []
        self.boxes: list[tuple[Element, Look]] = []

    def walk(self, parent: Element, look: Look) -> None:
        self._write(parent.text, look)
        for element in parent:
            if element.tag not in _SKIPPED:
                self._visit(element, self._styled(attributes(element).get("style-name"), look))
            self._write(element.tail, look)

    def _write(self, text: str | None, look: Look) -> None:
        if text:
            self.content.write(re.sub(r"\s+", " ", text), look)

    def _visit(self, element: Element, look: Look) -> None:
        content = self.content
        match element.tag:
            case "p" | "h":
                self.walk(element, look)
                content.end_paragraph()
                boxes, self.boxes = self.boxes, []
                for box, box_look in boxes:
                    self.walk(box, box_look)
            case "note-body":
                self.notes.append(element)
            case "text-box" | "custom-shape" if next(element.iterancestors("p", "h"), None) is not None:
                self.boxes.append((element, look))
            case "table":
                with content.table():
                    self.walk(element, look)
            case "table-row":
                content.start_row()
                self.walk(element, look)
            case "table-cell" | "covered-table-cell":
                with content.cell():
                    self.walk(element, look)
            case tag if tag in _CHARACTERS:
                content.write(_CHARACTERS[tag], look)
            case _:
                self.walk(element, look.but(hidden=True) if attributes(element).get("display") == "none" else look)

    def _styled(self, name: str | None, look: Look, depth: int = 10) -> Look:
        if (style := self.styles.get(name)) is None or not depth:
            return look
        look = self._styled(attributes(style).get("parent-style-name"), look, depth - 1)
        settings = {key: value for group in style for key, value in attributes(group).items()}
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
