"""An LMS's zips and sheets, in each layout and as people save them, through the command line."""

import json
import zipfile

import pytest

from bot.lms import archive
from bot.lms.archive import open_download
from bot.lms.sheet import figure, read_sheet
from storage.errors import Refused
from tests.bot.cli.test_commands import RUBRIC, with_model  # noqa: F401
from tests.support import files
from tests.support.essay_replies import ESSAY
from tests.support.lms import Canvas, Moodle, table
from tests.support.records import lay_records
from tests.support.school import draft


@pytest.mark.parametrize(
    ("path", "whose", "name", "late"),
    [
        ("leesam_101_901_notes_2026_10.pdf", "leesam (101)", "notes_2026_10.pdf", False),
        ("leesam_101_901_2026_10.pdf", "leesam (101)", "2026_10.pdf", False),
        ("leesam_LATE_101_text.html", "leesam (101)", "text.html", True),
        ("team_7_LATE_101_901_a.pdf", "team_7 (101)", "a.pdf", True),
        ("team_7_101_901_a.pdf", "team_7 (101)", "a.pdf", False),
        ("submissions\\zoe\u0308_101_901_a.pdf", "zoë (101)", "a.pdf", False),
        ("LATE_anon_12345_901_a.pdf", "Student 12345", "a.pdf", True),
        ("anon_xY9kk_text.html", "Student xY9kk", "text.html", False),
        ("Sam Lee_8_assignsubmission_file/more/a_1_2_b.pdf", "Sam Lee (8)", "a_1_2_b.pdf", False),
        ("Week 3/Sam Lee_8_assignsubmission_file_/a.pdf", "Sam Lee (8)", "a.pdf", False),
        ("Sam Lee_8_assignsubmission_onlinetext_onlinetext.html", "Sam Lee (8)", "onlinetext.html", False),
        ("Participant_8_assignsubmission_file/a.pdf", "Participant 8", "a.pdf", False),
        ("Default group_assignsubmission_file/a.pdf", "Default group", "a.pdf", False),
        ("../../leesam_101_901_a.pdf", "leesam (101)", "a.pdf", False),
    ],
)
def test_a_files_name_says_whose_it_is(path, whose, name, late):
    download = open_download("a.zip", files.zipped({path: "x", f"__MACOSX/._{path}": "x", "read me.txt": "x"}))
    [(who, [member])] = download.submissions.items()
    assert (str(who), member.name, member.late, download.strays) == (whose, name, late, ["read me.txt"])
    assert ".." not in member.prefix


def test_a_zip_past_a_limit_or_of_another_kind_is_refused(monkeypatch):
    many = files.zipped({f"a_{n}_1_a.txt": "" for n in range(archive._MOST_ENTRIES + 1)})
    large = files.zipped({"a_1_2_a.txt": " " * 26 * 2**20})
    for data, why in ((many, "10,000 entries"), (b"PK\x03\x04", "damaged"), (files.docx("An essay"), "is named as")):
        with pytest.raises(Refused, match=why):
            open_download("a.zip", data)
    download = open_download("a.zip", large)
    with pytest.raises(Refused, match="25 MB"):
        download.read(*next(iter(download.submissions.values())))
    monkeypatch.setattr(archive, "ZIP", type(archive.ZIP)("zip", unpacked_megabytes=25))
    with pytest.raises(Refused, match="unpacks to more"):
        open_download("a.zip", large)


def test_a_figure_is_read_as_canvas_reads_it_unless_that_is_in_doubt():
    assert [figure(cell) for cell in ("20", "17,5", "1,000.00", "1.000,00", "1,000", "EX")] == [
        *(20, 17.5, 1000, 1000, None, None)
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t")
def test_a_sheet_is_written_as_it_was_saved(encoding, separator):
    rows = [["Student", "ID", "Essay (7)"], ["Points Possible", "", "20"], ['Núñez, "Zoë" María', "101", "7,5"]]
    data = table(rows, separator, encoding, "\r\n")
    sheet = read_sheet("a.csv", table([["My class"], [], *rows, ["", "", ""]], separator, encoding, "\r\n"))
    assert sheet.style.written(sheet.rows) == data and sheet.lines[0].who.name == rows[2][0]


@pytest.fixture
def terminal(rubricate, with_model, tmp_path, monkeypatch):  # noqa: F811
    """The scripted model gives 13 of 16."""
    lay_records(tmp_path / "data")
    monkeypatch.setenv("RUBRICATE_DATA_DIR", str(tmp_path / "data"))
    rubricate("assignment", "add", "Essay", "--rubric", RUBRIC)

    def run(data, *options):
        is_zip = isinstance(data, dict)
        (file := tmp_path / ("a.zip" if is_zip else "a.csv")).write_bytes(files.zipped(data) if is_zip else data)
        command = ("submissions", "import", "Essay") if is_zip else ("grades", "Essay", "--fill")
        return rubricate(*command, file, *options)

    return run


def test_anonymous_canvas_work_finds_its_row_once_canvas_names_it(terminal, rubricate, tmp_path):
    canvas = Canvas({"101": ("Lee, Sam", "sl")}, {"7": ("essay", 32.0), "8": ("Essay", 8.0)})
    code, out, _ = terminal({"LATE_anon_aa1bb_901_a.docx": files.docx(ESSAY)}, "--json")
    assert code == 0 and json.loads(out).items() >= {"status": "new", "late": True, "total": 13}.items()
    code, out, said = terminal(canvas.gradebook(), "--provisional")
    assert (code, out) == (2, "") and "Which column" in said
    assert "anonymous" in terminal(canvas.gradebook(), "--provisional", "--column", "7")[2]

    assert "0 new, 1 unchanged" in terminal({"leesam_LATE_101_901_a.docx": files.docx(ESSAY)})[1]

    assert canvas.changes(terminal(canvas.gradebook(), "--column", "7")[1].encode()) == {}
    filled = terminal(canvas.gradebook(), "--provisional", "--column", "7")[1]
    assert canvas.changes(filled.encode()) == {("101", "7"): 26}
    rubricate("submissions", "feedback", "Essay", "back.zip", "--provisional")
    assert zipfile.ZipFile(tmp_path / "back.zip").namelist() == ["leesam_LATE_101_901_review.docx"]

    names = ("Thesis", "Evidence", "Other views", "Language")
    header = ["Student Id", "Student Name", *(f"{name} - {part}" for name in names for part in ("Rating", "Points"))]
    rows = [header, ["101", "Sam Lee", *[""] * 8], ["102", "Al Poe", *["Good", "3"] * 4]]
    _, row = terminal(table(rows, ";"), "--provisional")[1].splitlines()
    assert row.startswith("101,Sam Lee,Good,3.25,") and sum(map(float, row.split(",")[3::2])) == 13
    assert "“language”" in terminal(table(row[:-2] for row in rows), "--provisional")[2]


def test_a_moodle_groups_id_is_not_taken_for_a_participants_number(terminal):
    people = {"12": ("Jo Doe", ""), "13": ("Al Poe", ""), "14": ("Zoë Roe", ""), "15": ("Vi Coe", "v@example.edu")}
    terminal({"Owls_12_assignsubmission_file/a.txt": ESSAY, "Vi Coe_15_assignsubmission_file/a.txt": draft(2)})

    moodle = Moodle(people, 16, groups={"12": "Larks", "13": "Owls", "14": "Owls"})
    filled = terminal(moodle.worksheet(), "--provisional")[1].encode()
    assert moodle.changes(filled) == {(number, "grade"): 13 for number in ("13", "14", "15")}

    another = Moodle({"15": ("Jo Doe", ""), "40": people["15"]}, 16)  # another assignment's numbers
    assert another.changes(terminal(another.worksheet(), "--provisional")[1].encode()) == {}

    header = "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Bewertung kann geändert werden\n"
    row = 'Teilnehmer/in15,Vi Coe,v@example.edu,Zur Bewertung abgegeben,{},"8,00",Ja\n'
    assert terminal((header + row.format("")).encode(), "--provisional")[1] == header + row.format('"6,50"')


def test_marks_that_leave_uncalibrated_say_so(terminal, rubricate):
    warning, sheet = "not on a teacher's scale: 1.", Canvas({"101": ("Lee, Sam", "sl")}, {"7": ("Essay", 32.0)})
    _, out, said = terminal({"leesam_101_901_a.txt": ESSAY}, "--json")
    assert json.loads(out)["on_scale"] is False and warning in said
    assert warning in terminal(sheet.gradebook(), "--provisional")[2] and warning in rubricate("grades", "Essay")[2]
    assert warning not in terminal(sheet.gradebook())[2]


@pytest.mark.parametrize("total", ["inf", "nan", "1e999"])
def test_a_total_is_a_number(rubricate, total):
    code, _, said = rubricate("assignment", "add", "Essay", "--total", total)
    assert code == 2 and "--total" in said


def test_an_anonymous_text_entry_is_known_by_its_words_unless_two_share_them(terminal):
    def entry(name, text):
        return f"<html><head><title>Essay: {name}</title></head><body><h1>Essay: {name}</h1><p>{text}</p></body></html>"

    terminal({"anon_aa1bb_text.html": entry("Student", ESSAY), "anon_cc2dd_text.html": entry("Student", draft(2))})
    named = {"leesam_101": ("Sam Lee", ESSAY), "poeal_102": ("Al Poe", draft(2)), "coevi_103": ("Vi Coe", draft(2))}
    out = terminal({f"{who}_text.html": entry(*page) for who, page in named.items()}, "--json")[1]
    statuses = {line["student"]: line["status"] for line in map(json.loads, out.splitlines())}
    assert statuses == {"Sam Lee (101)": "unchanged", "Al Poe (102)": "new", "Vi Coe (103)": "new"}
