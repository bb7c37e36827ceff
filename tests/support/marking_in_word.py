"""A teacher's hands in Word."""

import copy
import io
import zipfile

import docx
from docx.oxml import OxmlElement
from docx.oxml.ns import qn


class InWord:
    def __init__(self, data):
        self.file = docx.Document(io.BytesIO(data))

    @property
    def boxes(self):
        """Each box's cell, by its label."""
        return {row.cells[0].paragraphs[0].text: row.cells[1] for table in self.file.tables for row in table.rows}

    @property
    def comments(self):
        return list(self.file.comments)

    def type(self, label, text, tracked=False):
        cell = self.boxes[label]
        if not tracked:
            cell.text = text
            return self
        for paragraph in cell.paragraphs:
            for run in paragraph.runs:
                _track(run._r, "w:del")
        _track(cell.paragraphs[-1].add_run(text)._r, "w:ins")
        return self

    def reword(self, comment, text):
        for paragraph in comment.paragraphs:
            paragraph.text = ""
        comment.paragraphs[0].text = text
        return self

    def delete(self, comment):
        for mark in self.file.element.xpath(f"//*[starts-with(local-name(), 'comment')][@w:id='{comment.comment_id}']"):
            mark.getparent().remove(mark)
        comment._comment_elm.getparent().remove(comment._comment_elm)
        return self

    def comment(self, words, text):
        """Select these words of the essay, and comment on them."""
        run = self.run_with(words)
        before, _, after = run.text.partition(words)
        for piece, put in ((before, run._r.addprevious), (after, run._r.addnext)):
            put(twin := copy.deepcopy(run._r))
            twin.text = piece
        run.text = words
        self.file.add_comment(run, text, author="Ms Okafor")
        return self

    def run_with(self, words):
        essay = (paragraph for paragraph in self.file.paragraphs if paragraph.style.name.startswith("Essay"))
        return next(run for paragraph in essay for run in paragraph.runs if words in run.text)

    def saved(self):
        self.file.save(out := io.BytesIO())
        return out.getvalue()


def _track(run, kind):
    change = OxmlElement(kind, {qn("w:id"): "900", qn("w:author"): "Ms Okafor"})
    run.addprevious(change)
    change.append(run)
    for text in run.findall(qn("w:t")) if kind == "w:del" else ():
        text.tag = qn("w:delText")


def zipped(files):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def all_words(data):
    """Every word of a Word file, with its comments'."""
    file = docx.Document(io.BytesIO(data))
    paragraphs = ("".join(p.xpath(".//w:t/text()")) for p in file.element.xpath("//w:p"))
    return "\n".join([*paragraphs, *(comment.text for comment in file.comments)])


def take_a_copy(school, student):
    school.open(student, "Mark in Word")
    return last_file(school.teacher).data


def last_file(person):
    return [file for message in person.messages() for file in message.files][-1]


def send_back(teacher, data, name="marked.docx"):
    """Send a file by direct message, and return the preview."""
    return teacher.dm(files=[(name, data)]).bot_messages[0]
