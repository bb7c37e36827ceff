"""Sound files, damaged at random. A reader must give a result or a refusal, and anything else it raises gets out."""

import io
import re
import zipfile
from random import Random

from bot.reports.sheets import xlsx_bytes
from graphs.language import language_comments
from graphs.marking.marked_sheet import read_marked
from graphs.rubrics import as_text, read_rubrics, reads_as_rubric
from storage.documents import Document, read
from tests.graphs.marking import test_marked_sheet
from tests.graphs.rubrics import test_tables, test_written
from tests.storage.documents import test_formats, test_typography
from tests.support.files import zipped

NUMBERS = [
    "0",
    "-1",
    "1.5",
    "1,5",
    "1e308",
    "1e999",
    "nan",
    "inf",
    "999999999",
    "9" * 400,
    "9" * 5000,
    "²",
    "٣",
    "1/0",
    "",
]
PIECES = [
    *"\n\t\r\0,;|\"'()[]{}<>#*-–/%:=\\&\u202e\ufeff",
    *("\n\n", "Total", "Criterion", " points", "EX", "(0)", "/0", "0%", "5-3", "<table>", "<td colspan=9999>", "[a]"),
]
_ROWS = [["Name", "Text", "Thesis (4)", "Style", "Total /25"], ["Points Possible", "", 4, 4, 25]]
_ROWS += [["A", "Trees help, a lot.", 3, 2.5, "20/25"], ["B", "They cost little.", "", "", "EX"]]
_SHEETS = {
    "a.csv": test_tables.delimited(_ROWS),
    "b.csv": test_tables.delimited(_ROWS, ";", "utf-16"),
    "files.tsv": "file\tgrade\tmax\na.docx\t75%\t20\na.docx\t1.5e1\t30\n",
    "a.xlsx": xlsx_bytes(_ROWS, "Marks"),
}


def _files(*sets):
    return [(name, data.encode() if isinstance(data, str) else data) for one in sets for name, data in one.items()]


SEEDS = {
    "document": _files(
        *(test_formats.SAVED, test_formats.HIDING),
        *(test_typography.SCRIPTS, test_typography.LISTS, test_typography.QUOTING),
    ),
    "rubric": _files(test_written.FORMS, test_written.MERGED, test_tables.SAVED),
    "sheet": _files(_SHEETS),
}


def case(files, seed):
    random = Random(seed)
    name, data = random.choice(files)
    if not zipfile.is_zipfile(io.BytesIO(data)) or random.random() < 0.1:
        return name, _damaged(data, random)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    read_from = [member for member in members if re.search("document|content|sheet|Strings|numbering|notes", member)]
    member = random.choice([member for member in read_from if member.endswith(".xml")] or list(members))
    return name, zipped({**members, member: _damaged(members[member], random)})


def _damaged(data, random):
    for _ in range(random.choice([1, 1, 2, 3, 8])):
        unit = random.choice(
            [rb"\d+", rb"\d+", rb"[A-Za-z]+", rb"[^\n]*\n", rb"<(\S+?)\b[^<>]*>[^<>]*</\1>", rb"(?s)."]
        )
        if not (spans := [found.span() for found in re.finditer(unit, data[:100_000])]):
            continue
        start, end = random.choice(spans)
        old, other = data[start:end], data[slice(*random.choice(spans))]
        piece, number = random.choice(PIECES).encode(), random.choice(NUMBERS).encode()
        new = random.choice([b"", other, number, number, piece, old + piece, old * 2, old * 300, piece * 3000])
        data = data[:start] if random.random() < 0.03 else data[:start] + new + data[end:]
    return data


def attempt(kind, name, data, session):
    if kind == "rubric":
        reads_as_rubric(name, data)
        for rubric in read_rubrics(name, data, session):
            assert rubric.model_validate_json(rubric.model_dump_json()) == rubric and as_text(rubric)
    elif kind == "sheet":
        for row in read_marked(name, data, test_marked_sheet.RUBRIC, 10, test_marked_sheet.FILES.__getitem__):
            assert 0 <= (row.total or 0) <= 10 and all(0 <= mark <= 4 for mark in row.marks.values())
    elif isinstance(document := read(name, data), Document):
        assert all(document.quote(comment) == comment.quote for comment in language_comments(document))
