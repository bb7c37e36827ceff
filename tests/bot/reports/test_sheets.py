import csv
import io

from openpyxl import load_workbook

from bot.reports.sheets import csv_bytes, xlsx_bytes

ROWS = [["Name", "Mark"], ["=1+1", -2], ["@Zoë\x07, “Z”", 7.0], [" +1", None], ["-", 7.25]]


def test_csv_keeps_text_as_text_and_numbers_as_numbers():
    data = csv_bytes(ROWS)
    assert data.startswith(b"\xef\xbb\xbf")
    assert list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))[1:] == [
        ["'=1+1", "-2"],
        ["'@Zoë, “Z”", "7"],
        ["' +1", ""],
        ["'-", "7.25"],
    ]


def test_xlsx_holds_no_formula_and_takes_any_title():
    sheet = load_workbook(io.BytesIO(xlsx_bytes(ROWS, "Essay 1/2: [why?] " + "x" * 40))).active
    assert [(cell.value, cell.data_type) for cell in sheet[2]] == [("=1+1", "s"), (-2, "n")]
    assert (sheet.title, sheet.freeze_panes) == ("Essay 1 2 why " + "x" * 17, "A2")
