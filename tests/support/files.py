"""Files of our own making, with no outside program."""

import io
import textwrap
import zipfile

from docx import Document
from PIL import Image, ImageDraw

LINES_A_PAGE = 44
W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def saved(thing, *how):
    out = io.BytesIO()
    thing.save(out, *how)
    return out.getvalue()


def docx(text):
    """A Word file with a paragraph for each line of `text`."""
    document = Document()
    for line in filter(str.strip, text.splitlines()):
        document.add_paragraph(line)
    return saved(document)


def pdf(text):
    """A PDF with a wrapped paragraph for each line of `text`. A form feed starts a page. Western letters only."""
    pages = []
    for part in text.split("\f"):
        lines = [row for line in part.split("\n") if line.strip() for row in [*_wrap(line), ""]]
        for first in range(0, len(lines) or 1, LINES_A_PAGE):
            rows = lines[first : first + LINES_A_PAGE]
            pages.append("".join(pdf_line(row, 72, 715 - 14 * n) for n, row in enumerate(rows) if row))
    return pdf_pages(*pages)


def _wrap(line):
    return textwrap.wrap(line, 76, break_on_hyphens=False, break_long_words=False)


def pdf_line(text, x, y, size=10, style=""):
    """The drawing commands for one line. `style` is more of them, such as `1 g` for white."""
    return f"q {style} BT /F {size} Tf {x} {y} Td <{text.encode('cp1252', 'replace').hex()}> Tj ET Q\n"


def pdf_pages(*pages):
    """A PDF from each page's drawing commands."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Courier/Encoding/WinAnsiEncoding>>",
    ]
    for page in pages:
        fields = f"/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects) + 2} 0 R"
        objects += [f"<</Type/Page/Parent 2 0 R{fields}>>", f"<</Length {len(page)}>>\nstream\n{page}\nendstream"]
    out, index = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        index += f"{len(out):010} 00000 n \n"
        out += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    return f"{out}xref\n0 {size}\n{index}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{len(out)}\n%%EOF".encode()


def rtf(body):
    """Colour 1 is white, and colour 2 is dark blue."""
    units = memoryview(body.encode("utf-16"))[2:].cast("h")
    escaped = "".join(chr(unit) if 0 < unit < 128 else f"\\u{unit}?" for unit in units)
    return (r"{\rtf1\ansi{\colortbl;\red255\green255\blue255;\red0\green0\blue90;}" + escaped + "}").encode()


def photo(text="A page of an essay", kind="JPEG"):
    """A picture of a page. With `kind="PDF"`, a scan."""
    image = Image.new("RGB", (600, 800), "ivory")
    ImageDraw.Draw(image).text((40, 40), text, fill="navy", font_size=24)
    return saved(image, kind)


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def word(body, **parts):
    members = {f"word/{name}.xml": f"<w:{name} {W}>{xml}</w:{name}>" for name, xml in parts.items()}
    return zipped({"word/document.xml": f"<w:document {W}><w:body>{body}</w:body></w:document>", **members})


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def odt(body, styles=""):
    content = f'<document xmlns="urn:x"><styles>{styles}</styles><body><text>{body}</text></body></document>'
    return zipped({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})
