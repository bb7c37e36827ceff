"""What is read from SEFORA's assignment sheets: `python -m benchmarks.assignment_sheets`.

The model in the settings is used, if there is one. Each reading is printed, to be checked against its sheet.
"""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from benchmarks.data_sets import SHEETS
from benchmarks.rubrics import RIGHT, is_right
from bot.cli.console import open_services
from graphs.assignments.sheet import Sheet, read_sheet
from graphs.rubrics import as_text
from storage.documents import one_line


def rubric_outcome(name: str, sheet: Sheet) -> str:
    if not sheet.rubrics:
        return "not read"
    if sheet.rubrics[0].drafted:
        return "drafted over the sheet's own" if RIGHT[name] else "drafted"
    return "right" if is_right(name, sheet.rubrics) else "misread"


def report(name: str, sheet: Sheet) -> str:
    """Returns a reading, with every line of the sheet that is not in the question."""
    lines = map(one_line, (SHEETS / f"{name}.txt").read_text(encoding="utf-8").splitlines())
    kept = set(map(one_line, sheet.question.splitlines()))
    return "\n".join(
        [
            f"=== {name}: “{sheet.title}”, {len(sheet.question):,} characters, rubric {rubric_outcome(name, sheet)}",
            f"Length: {sheet.length} {sheet.no_rubric}",
            *(f"  left out: {line}" for line in lines if line and line not in kept),
            *(as_text(rubric) for rubric in sheet.rubrics if rubric.drafted),
        ]
    )


def main() -> None:
    files = {name: (SHEETS / f"{name}.txt").read_bytes() for name in RIGHT}
    distinct = list(dict.fromkeys(files.values()))
    with open_services() as services, ThreadPoolExecutor(len(distinct)) as pool:
        read = pool.map(lambda data: read_sheet("sheet.txt", data, services.session(), may_draft=True), distinct)
        readings = dict(zip(distinct, read, strict=True))
    sheets = {name: readings[data] for name, data in files.items()}
    for name, sheet in sheets.items():
        print(report(name, sheet))
    print(dict(Counter(rubric_outcome(name, sheet) for name, sheet in sheets.items())))


if __name__ == "__main__":
    main()
