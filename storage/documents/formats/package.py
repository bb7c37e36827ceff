"""The zipped XML that Word and OpenDocument files are made of."""

import io
import re
import zipfile
from typing import Any

from lxml import etree

Element = Any  # lxml ships no types

# Word's elements that hold no text of their own. Fallback repeats a text box for older versions of Word.
NOT_TEXT = {"pPr", "rPr", "tblPr", "tcPr", "trPr", "sdtPr", "sectPr", "Fallback"}


def xml_part(data: bytes, pattern: str) -> Element:
    """A member's tree with namespaces dropped, as they differ between versions. An empty tree if it is missing."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        member = next((name for name in archive.namelist() if re.fullmatch(pattern, name)), None)
        xml = archive.read(member) if member else b"<missing/>"
    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True))
    etree.strip_elements(root, etree.Entity, with_tail=False)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def attributes(element: Element | None) -> dict[str, str]:
    return {} if element is None else {name.rpartition("}")[2]: value for name, value in element.items()}


def value_at(element: Element, path: str) -> str:
    """The value of the Word setting at this path, or nothing if it is not set."""
    return attributes(element.find(path)).get("val", "")
