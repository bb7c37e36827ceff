"""Does one essay read the same in every format, and how fast are files read and written?

Needs LibreOffice, which saves the essays, and the public data sets.
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from docx import Document as WordFile
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Pt

from bot.reports.word import marked_up_essay
from graphs.review import Comment, Review
from storage.documents import PAPER, from_text, read
from tests.support.shared import DATA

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


def text_of(path):
    return read(path.name, path.read_bytes()).text


def formats(essays, folder):
    files = [folder / f"{n}.docx" for n in range(len(essays))]
    for n, essay in enumerate(essays):
        save(from_text(essay).text, LAYOUTS[n % len(LAYOUTS)], files[n])
    for kind in FORMATS:
        command = ["soffice", f"-env:UserInstallation={folder.as_uri()}/profile", "--headless", "--convert-to", kind]
        subprocess.run([*command, "--outdir", folder, *files], check=True, capture_output=True)
        pairs = [(text_of(file), text_of(file.with_suffix(f".{kind}"))) for file in files]
        words, exact = sum(a.split() == b.split() for a, b in pairs), sum(a == b for a, b in pairs)
        print(f"{kind}: of {len(pairs)} essays, {words} have the Word file's words, and {exact} its paragraphs too")


def speed():
    for path in sorted((DATA / "papers").glob("*.pdf")):
        times = []
        for _ in range(5):
            started = time.perf_counter()
            paper = read(path.name, path.read_bytes(), PAPER)
            times.append(time.perf_counter() - started)
        print(f"{path.name}: {len(paper.pages)} pages in {median(times):.2f} s")


def word_files(text, count=300):
    essay = from_text(text)
    comments = [
        Comment(
            start=s.start, end=s.end, kind="language", topic="Style", quote=essay.quote(s), message="Say it plainly."
        )
        for s in essay.sentences
    ]
    review = Review(status="degraded", marks=[], max=10, comments=comments)
    started = time.process_time()
    for _ in range(count):
        marked_up_essay(essay, review, title="Draft")
    each = (time.process_time() - started) / count
    print(f"A marked-up essay of {essay.words} words and {len(comments)} comments: {each * 1000:.1f} ms of CPU")


def main(first=60, count=30):
    """The essays before `first` were looked at while the reader was written."""
    essays = [json.loads(line)["text"] for line in (DATA / "argrewrite.jsonl").read_text("utf-8").splitlines()]
    with TemporaryDirectory() as folder:
        formats(essays[first::3][:count], Path(folder))
    speed()
    word_files(essays[first])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
