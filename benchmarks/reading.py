"""Whether one essay reads the same in every format, and how fast a paper is read: `python -m benchmarks.reading`.

Needs LibreOffice, which saves the essays, and the public data sets.
"""

import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from docx import Document as WordFile
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Pt

from benchmarks.data_sets import PAPERS, read
from benchmarks.papers_speed import cpu_seconds
from storage.documents import PAPER, WRITING, decode, from_text
from storage.documents import read as read_document

FORMATS = ["pdf", "odt", "rtf", "html", "txt"]
LAYOUTS = [
    {"space_after": Pt(10)},
    {"space_after": Pt(0), "first_line_indent": Pt(36), "line_spacing": 2.0},
    {"space_after": Pt(8), "alignment": WD_ALIGN_PARAGRAPH.JUSTIFY},
]


def save(text, layout, path):
    word = WordFile()
    word.sections[0].header.paragraphs[0].text = "Writing 101"
    for line in filter(None, text.splitlines()):
        paragraph = word.add_paragraph(line)
        for setting, value in layout.items():
            setattr(paragraph.paragraph_format, setting, value)
    word.save(path)


def document_of(path):
    return read_document(path.name, path.read_bytes())


def convert(files, kind):
    """The files as LibreOffice saves them in another format."""
    folder = files[0].parent
    command = ["soffice", f"-env:UserInstallation={folder.as_uri()}/profile", "--headless", "--convert-to", kind]
    subprocess.run([*command, "--outdir", folder, *files], check=True, capture_output=True)
    return [file.with_suffix(f".{kind}") for file in files]


def writing(document):
    return " ".join(map(document.quote, document.sentences_in(*WRITING))).split()


def formats(name, essays, folder):
    files = [folder / f"{name}-{n}.docx" for n in range(len(essays))]
    for n, essay in enumerate(essays):
        save(from_text(essay).text, LAYOUTS[n % len(LAYOUTS)], files[n])
    originals = list(map(document_of, files))
    for kind in FORMATS:
        pairs = list(zip(originals, map(document_of, convert(files, kind)), strict=True))
        print(
            f"{name}, {kind}: of {len(pairs)} essays, {sum(a.text.split() == b.text.split() for a, b in pairs)} have "
            f"the Word file's words, {sum(writing(a) == writing(b) for a, b in pairs)} the same of them as running "
            f"text, and {sum(a.text == b.text for a, b in pairs)} its paragraphs too"
        )


def encodings(texts):
    """Text that is plain ASCII is left out, since it cannot be misread."""
    for encoding in ("cp1252", "mac_roman"):
        files = [data for text in texts if not (data := text.encode(encoding, "ignore")).isascii()]
        right = [decode("essay.txt", data) == data.decode(encoding) for data in files]
        print(f"{encoding}: {sum(right)} of {len(right)} are read rightly")


def speed():
    for path in sorted(PAPERS.glob("*.pdf")):
        times = []
        for _ in range(5):
            started = cpu_seconds()
            paper = read_document(path.name, path.read_bytes(), PAPER)
            times.append(cpu_seconds() - started)
        print(f"{path.name}: {len(paper.pages)} pages in {median(times):.2f} s of processor time")


def main(first=60, count=30):
    """The essays before `first`, and SEFORA's other classes, were looked at while the readers were written."""
    essays, drafts = [row["text"] for row in read("argrewrite")], read("sefora/drafts")
    unseen = ["\n".join(row["paragraphs"]) for row in drafts if row["class"] in ("b1-c1-c2", "b1-c3-c1")]
    with TemporaryDirectory() as folder:
        formats("ArgRewrite", essays[first::3][:count], Path(folder))
        formats("SEFORA", unseen[:: len(unseen) // count][:count], Path(folder))
    encodings([*("\n".join(row["paragraphs"]) for row in drafts), *essays])
    speed()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
