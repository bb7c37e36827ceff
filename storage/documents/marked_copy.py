"""A Word file that a teacher has marked in: its paragraphs, its tables' rows and its margin's comments.

Tracked changes count as accepted, and a comment that was resolved counts as deleted.
"""

from dataclasses import dataclass, field

from storage.documents.formats.package import NOT_TEXT, Element, attributes, xml_part
from storage.documents.kinds import WORD_BODY, kind_of
from storage.documents.limits import Limits

_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


@dataclass(frozen=True)
class MarginComment:
    """A comment, with its place counted in the characters of `MarkedCopy.body`. One in a table has no place."""

    author: str
    text: str
    place: tuple[int, int] | None


@dataclass(frozen=True)
class MarkedCopy:
    body: str = ""  # all that is outside the tables, a line for each paragraph
    rows: list[list[str]] = field(default_factory=list)  # of every table
    comments: list[MarginComment] = field(default_factory=list)


def parse(name: str, data: bytes, limits: Limits) -> MarkedCopy:
    """Return what a Word file holds. Any other kind of file holds nothing."""
    if kind_of(name, data, limits) != "docx":
        return MarkedCopy()
    body = _Text(xml_part(data, WORD_BODY).find("body"))
    states = map(attributes, xml_part(data, "word/commentsExtended.xml"))
    resolved = {state.get("paraId") for state in states if state.get("done") in ("1", "true")}
    comments = []
    for comment in xml_part(data, "word/comments.xml").iter("comment"):
        about, text = attributes(comment), _Text(comment).text.strip()
        is_resolved = any(attributes(paragraph).get("paraId", "") in resolved for paragraph in comment.iter("p"))
        if text and not is_resolved and (key := about.get("id", "")) in body.references:
            edges = body.edges.get(key)
            comments.append(MarginComment(about.get("author", ""), text, (edges[0], edges[-1]) if edges else None))
    return MarkedCopy(body.text, body.rows, comments)


class _Text:
    """The text of an element, with where each comment starts and ends in it."""

    def __init__(self, element: Element) -> None:
        self.text = ""
        self.rows: list[list[str]] = []
        self.edges: dict[str, list[int]] = {}  # by the comment's id
        self.references: set[str] = set()  # the ids of the comments that have not been deleted
        self._walk(element, is_deleted=False)

    def _walk(self, parent: Element, *, is_deleted: bool) -> None:
        for element in parent:
            match tag := element.tag:
                case "commentRangeStart" | "commentRangeEnd":
                    self.edges.setdefault(attributes(element).get("id", ""), []).append(len(self.text))
                case "commentReference" if not is_deleted:
                    self.references.add(key := attributes(element).get("id", ""))
                    self.edges.setdefault(key, [len(self.text)])
                case "t" if not is_deleted:
                    self.text += element.text or ""
                case "tr":
                    self._add_row(element)
                case _ if tag in _CHARACTERS and not is_deleted:
                    self.text += _CHARACTERS[tag]
                case _ if tag not in NOT_TEXT:
                    self._walk(element, is_deleted=is_deleted or tag in ("del", "moveFrom"))
                    if tag == "p" and element.find("pPr/rPr/del") is None:
                        self.text += "\n"

    def _add_row(self, row: Element) -> None:
        if row.find("trPr/del") is None:
            cells = [_Text(cell) for cell in row.iter("tc") if next(cell.iterancestors("tr")) is row]
            self.rows += [[cell.text.strip() for cell in cells], *(inner for cell in cells for inner in cell.rows)]
            self.references.update(*(cell.references for cell in cells))
