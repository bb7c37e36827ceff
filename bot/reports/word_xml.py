"""A small writer of Word files with margin comments.

An essay with 25 comments takes 1.6 ms, and 46 ms with python-docx (`python -m benchmarks.libraries`).
"""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from urllib.parse import quote
from xml.sax.saxutils import escape, quoteattr

from storage.documents import Document, Span, printable

_W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_SCHEMAS = "http://schemas.openxmlformats.org"
_RIGHT_TO_LEFT = re.compile(r"[\W\d]*[\u0590-\u08ff]")
_STYLES = {  # each one's name, paragraph settings and text settings
    "Title": ("Title", '<w:spacing w:after="80"/>', '<w:b/><w:color w:val="1F3864"/><w:sz w:val="36"/>'),
    "Heading1": (
        "heading 1",
        '<w:keepNext/><w:spacing w:before="360" w:after="120"/><w:outlineLvl w:val="0"/>',
        '<w:b/><w:color w:val="1F3864"/><w:sz w:val="28"/>',
    ),
    "Heading2": (
        "heading 2",
        '<w:keepNext/><w:spacing w:before="200" w:after="40"/><w:outlineLvl w:val="1"/>',
        '<w:b/><w:sz w:val="23"/>',
    ),
    "Essay": ("Essay", '<w:spacing w:after="200" w:line="360" w:lineRule="auto"/>', ""),
    "EssayQuote": ("Essay Quote", '<w:spacing w:after="200"/><w:ind w:left="720"/>', ""),
    "Aside": ("Aside", '<w:spacing w:after="80"/>', '<w:color w:val="595959"/><w:sz w:val="20"/>'),
    "Quote": ("Quote", '<w:spacing w:after="60"/><w:ind w:left="480"/>', '<w:i/><w:color w:val="595959"/>'),
    "CommentText": (
        "annotation text",
        '<w:spacing w:after="40" w:line="240" w:lineRule="auto"/>',
        '<w:sz w:val="20"/>',
    ),
}


@dataclass(frozen=True)
class Note:
    """A margin comment. Word colours comments by their author."""

    span: Span
    author: str
    paragraphs: Sequence[str]


def run(text: str, *, bold: bool = False) -> str:
    words = escape(printable(text)).replace("\n", '</w:t><w:br/><w:t xml:space="preserve">')
    return f'<w:r>{"<w:rPr><w:b/></w:rPr>" * bold}<w:t xml:space="preserve">{words}</w:t></w:r>'


def link(url: str) -> str:
    """Only a web address is made clickable."""
    if not url.startswith(("https://", "http://")):
        return run(url)
    address = escape(quote(printable(url), safe="%/:?=&#+,;@()~"))
    # The long form of a field: LibreOffice spills the short one into every other comment.
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{part}"/></w:r>' for part in ("begin", "separate", "end"))
    return f'{begin}<w:r><w:instrText>HYPERLINK "{address}"</w:instrText></w:r>{separate}{run(url)}{end}'


def paragraph(*runs: str, style: str = "Normal", settings: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{settings}</w:pPr>{"".join(runs)}</w:p>'


def annotated(document: Document, notes: Sequence[Note]) -> list[str]:
    """The document's paragraphs, with each note's range marked. Ranges may overlap, and cross paragraphs."""
    marks: dict[int, str] = defaultdict(str)
    for number, note in enumerate(notes):
        start = min(max(note.span.start, 0), len(document.text))
        marks[start] += f'<w:commentRangeStart w:id="{number}"/>'
        marks[min(max(note.span.end, start), len(document.text))] += (
            f'<w:commentRangeEnd w:id="{number}"/><w:r><w:commentReference w:id="{number}"/></w:r>'
        )
    waiting, paragraphs = sorted(marks, reverse=True), []
    for span in document.paragraphs:
        cuts = []
        while waiting and waiting[-1] <= span.end:
            cuts.append(waiting.pop())
        runs = [
            run(document.text[max(start, span.start) : end]) + marks.pop(end, "")
            for start, end in pairwise([span.start, *cuts, span.end])
        ]
        settings = "<w:bidi/>" if _RIGHT_TO_LEFT.match(document.text, span.start) else ""
        paragraphs.append(
            paragraph(*runs, style="EssayQuote" if document.is_quoted(span.start) else "Essay", settings=settings)
        )
    return paragraphs


def package(paragraphs: Sequence[str], notes: Sequence[Note]) -> bytes:
    comments = "".join(
        f'<w:comment w:id="{number}" w:author={quoteattr(author := printable(note.author))} '
        f"w:initials={quoteattr(author[:1])}>"
        f"{''.join(note.paragraphs)}</w:comment>"
        for number, note in enumerate(notes)
    )
    parts = {
        "document": f"<w:document {_W}><w:body>{''.join(paragraphs)}</w:body></w:document>",
        "comments": f"<w:comments {_W}>{comments}</w:comments>",
        "styles": _styles(),
        "settings": f'<w:settings {_W}><w:compat><w:compatSetting w:name="compatibilityMode" '
        'w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat></w:settings>',
    }
    members = {
        "[Content_Types].xml": _content_types(list(parts)),
        "_rels/.rels": _relationships({"officeDocument": "word/document.xml"}),
        "word/_rels/document.xml.rels": _relationships({p: f"{p}.xml" for p in parts if p != "document"}),
        **{f"word/{part}.xml": xml for part, xml in parts.items()},
    }
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, xml in members.items():  # undated, so that one review always gives the same bytes
            declared = f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n{xml}'
            archive.writestr(zipfile.ZipInfo(name), declared, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def _styles() -> str:
    normal = (
        '<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/>'
        '<w:pPr><w:spacing w:after="100" w:line="264" w:lineRule="auto"/></w:pPr>'
        '<w:rPr><w:rFonts w:ascii="Calibri" w:hAnsi="Calibri"/><w:sz w:val="22"/></w:rPr></w:style>'
    )
    others = "".join(
        f'<w:style w:type="paragraph" w:styleId="{style}"><w:name w:val="{name}"/><w:basedOn w:val="Normal"/>'
        f"<w:pPr>{layout}</w:pPr><w:rPr>{look}</w:rPr></w:style>"
        for style, (name, layout, look) in _STYLES.items()
    )
    return f"<w:styles {_W}>{normal}{others}</w:styles>"


def _content_types(parts: list[str]) -> str:
    prefix = "application/vnd.openxmlformats-"
    overrides = "".join(
        f'<Override PartName="/word/{part}.xml" '
        f'ContentType="{prefix}officedocument.wordprocessingml.{part}{".main" * (part == "document")}+xml"/>'
        for part in parts
    )
    default = f'<Default Extension="rels" ContentType="{prefix}package.relationships+xml"/>'
    return f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">{default}{overrides}</Types>'


def _relationships(targets: dict[str, str]) -> str:
    links = "".join(
        f'<Relationship Id="{kind}" Type="{_SCHEMAS}/officeDocument/2006/relationships/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'
