"""Stand-ins for Canvas and Moodle: what each exports, and what it would do with a file that is uploaded to it."""

import csv
import io
import re
import zipfile
from dataclasses import dataclass, field


def table(rows, separator=",", encoding="utf-8", newline="\n"):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator=newline).writerows(rows)
    return out.getvalue().encode(encoding)


def names_in(data):
    return zipfile.ZipFile(io.BytesIO(data)).namelist()


@dataclass
class Canvas:
    students: dict  # by id: a name and a login
    assignments: dict  # by id: a title and its points
    marks: dict = field(default_factory=dict)  # by student and assignment

    def gradebook(self, separator=",", encoding="utf-8"):
        def cell(mark):
            return f"{mark:.2f}".replace(".", "," if separator == ";" else ".") if isinstance(mark, float) else mark

        titles = [f"{title} ({number})" for number, (title, _) in self.assignments.items()]
        rows = [
            ["Student", "ID", "SIS Login ID", "Section", "Notes", *titles, "Final Score"],
            ["    Points Possible", *[""] * 4, *(cell(top) for _, top in self.assignments.values()), "(read only)"],
        ]
        for id, (name, login) in self.students.items():
            marks = (cell(self.marks.get((id, number), "")) for number in self.assignments)
            rows.append([name, id, login, "Writing", "A note", *marks, cell(50.0)])
        return table(rows, separator, encoding)

    def changes(self, data):
        """A blank erases a mark, and a column that it does not know becomes an assignment."""
        text = data.decode("utf-8-sig")
        header, *rows = csv.reader(io.StringIO(text), delimiter=";" if text.startswith("Student;") else ",")
        assert header[:4] == ["Student", "ID", "SIS Login ID", "Section"]
        changes = {}
        for row in (row for row in rows if row[1]):
            assert row[:3] == [self.students[row[1]][0], row[1], self.students[row[1]][1]]
            for heading, cell in list(zip(header, row, strict=True))[4:]:
                if "Final Score" not in heading:
                    assignment = next((n for n in self.assignments if heading.endswith(f"({n})")), heading)
                    mark = cell.upper() if cell.upper() in ("", "EX") else float(re.sub(r",(?=\d+$)", ".", cell))
                    if mark != self.marks.get((row[1], assignment), ""):
                        changes[row[1], assignment] = mark
        return changes

    @staticmethod
    def returned(data, files):
        """Who gets a file. `files` gives the student and the name of each file id, under which it is attached."""
        got = set()
        for name in names_in(data):
            ids = [part for part in name.rpartition("/")[2].split("_")[1:] if part.isdigit()]
            if len(ids) > 1 and files.get(ids[1], [None])[0] == ids[0]:
                assert files[ids[1]][1].rpartition(".")[2] == name.rpartition(".")[2]
                got.add(ids[0])
        return got


@dataclass
class Moodle:
    participants: dict  # by number: a name and an email
    top: float
    status: dict = field(default_factory=dict)
    locked: tuple = ()
    groups: dict = field(default_factory=dict)
    comments: dict = field(default_factory=dict)

    def worksheet(self):
        header = ["Identifier", "Full name", "Email address", "Status", "Group", "Grade", "Maximum grade"]
        rows = [[*header, "Grade can be changed", "Last modified (grade)", "Feedback comments"]]
        for n, (name, email) in self.participants.items():
            status, can = self.status.get(n, "Submitted for grading"), "No" if n in self.locked else "Yes"
            row = [f"Participant {n}", name, email, status, self.groups.get(n, ""), "", f"{self.top:.2f}", can, "-"]
            rows.append([*row, re.sub("<[^>]*>", "", self.comments.get(n, ""))])
        return table(rows, encoding="utf-8-sig")

    def changes(self, data):
        """Any difference in a comment overwrites it. A mark that is blank, locked or out of range is skipped."""
        header, *rows = csv.reader(io.StringIO(data.decode("utf-8-sig")))
        changes = {}
        for row in (dict(zip(header, row, strict=True)) for row in rows):
            n = row["Identifier"].removeprefix("Participant ")
            assert row["Last modified (grade)"] == "-" and n in self.participants
            if row["Grade"] and n not in self.locked and 0 <= float(row["Grade"]) <= self.top:
                changes[n, "grade"] = float(row["Grade"])
            if row.get("Feedback comments", held := self.comments.get(n, "")) != held:
                changes[n, "comment"] = row["Feedback comments"]
        return changes

    @staticmethod
    def returned(data):
        return {re.match(r"[^/]*?_(\d+)_assignsubmission_[a-z]+[_/]+[^.~]", name)[1] for name in names_in(data)}
