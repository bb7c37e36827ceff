"""A Word file with every kind of block, and the kind that each of its paragraphs should be read as."""

from docx import Document
from docx.enum.style import WD_STYLE_TYPE

from tests.support.files import saved

OPENING = (
    "Our street had no trees until the spring in which the residents paid for twelve limes. I measured the pavement "
    "under them on three hot afternoons, and compared it with the bare side of the road."
)
QUOTED = (
    "A street without shade empties by noon, and its shops lose the trade of the whole afternoon to the covered "
    "market at the other end of the town."
)
CLOSING = "The shade was cooler on every afternoon, so the council should plant the other side of the street as well."
ROWS = [
    ["Place", "Morning", "What I noticed there"],
    ["Under a lime", "19.5", "People stopped to talk, and two of them sat down on the wall for a while."],
    ["Bare side", "24.0", "Nobody stayed. It was too hot."],
]
CODE = ["total = sum(readings)", "print(total / len(readings))"]
COMMENT = "I am not sure of this figure."
BLOCKS = [
    ("heading", "Shade on Mill Street"),
    ("contents", "Contents"),
    ("contents", "What I measured 1"),
    ("contents", "What should happen next 1"),
    ("heading", "What I measured"),
    ("prose", OPENING),
    ("list item", "A thermometer, which I borrowed from the school."),
    ("list item", "A notebook with a page for each afternoon."),
    ("caption", "Table 1: The pavement in degrees"),
    ("table", "\n\n".join(" | ".join(row) for row in ROWS)),
    ("prose", "I took the mean of the readings with two lines of Python."),
    *(("code", line) for line in CODE),
    ("heading", "What should happen next"),
    ("prose", "The town's own survey puts it like this:"),
    ("quotation", QUOTED),
    ("prose", CLOSING),
    ("reference", "References"),
    ("reference", "Hale, R. (2019). Shade and trade. Harbour Press."),
]


def report():
    file = Document()
    file.styles.add_style("toc 1", WD_STYLE_TYPE.PARAGRAPH)
    styles = {"heading": "Heading 1", "contents": "toc 1", "list item": "List Bullet", "caption": "Caption"}
    for kind, text in BLOCKS:
        if kind == "table":
            table = file.add_table(len(ROWS), len(ROWS[0]), "Table Grid")
            for row, cells in zip(table.rows, ROWS, strict=True):
                for cell, words in zip(row.cells, cells, strict=True):
                    cell.text = words
            continue
        paragraph = file.add_paragraph(text, styles.get(kind))
        if kind == "code":
            paragraph.runs[0].font.name = "Courier New"
        elif kind == "quotation":
            paragraph.style, paragraph.paragraph_format.left_indent = "Quote", 457200
        elif text == OPENING:
            file.add_comment(paragraph.runs, COMMENT, author="Ada")
    return saved(file)
