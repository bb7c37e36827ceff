"""Rich Text. striprtf supplies the tables of control words; its own reader drops notes and keeps hidden text."""

import re
from dataclasses import dataclass, field, replace
from itertools import pairwise

from striprtf.striprtf import charset_map, destinations, font_table_group, remove_pict_groups, specialchars

from storage.documents.clean import PAGE, cell_text, whole_characters
from storage.documents.content import Content
from storage.documents.document import BlockKind, Table
from storage.documents.feedback import is_ours
from storage.documents.formats.collector import Collector, Grid
from storage.documents.formats.equations import UNREAD
from storage.documents.formats.look import Look, shade
from storage.documents.formats.symbols import symbol
from storage.documents.limits import Limits

_TOKEN = re.compile(
    r"\\(?P<word>[a-zA-Z]+)(?P<number>-?\d+)? ?|(?P<bytes>(?:\\'[0-9a-fA-F]{2})+)|\\(?P<symbol>.)|(?P<brace>[{}])"
    r"|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL,
)
_SKIPPED = (destinations | {"fonttbl", "colortbl", "shprslt"}) - {"field", "fldrslt", "shp"}
_LABEL = re.compile(r"[(\[]?[0-9A-Za-z.]*[0-9.)\]]")
_SYMBOL_FIELD = re.compile(r'\{\\\*\\fldinst[^"]{0,200}?SYMBOL (\d{1,3}) \\+f "([^"]*)"[^{}]*')
_CHARACTERS = {
    **specialchars,
    **dict.fromkeys(["par", "sect", "cell", "nestcell", "\n", "\r"], "\n\n"),
    "page": f"\n\n{PAGE}",
    "_": "-",
}


@dataclass
class _Group:
    into: Collector
    look: Look = field(default_factory=Look)
    fill: float | None = 1  # the paragraph's
    skipped: bool = False
    deleted: bool = False
    encoding: str = "cp1252"
    label: Collector | None = None  # set within an item's number or bullet
    stand_ins: int = 1  # how many characters follow each Unicode one, for readers that lack it


def parse(name: str, data: bytes, limits: Limits) -> Content:
    reader = _Reader(_SYMBOL_FIELD.sub(_inserted, remove_pict_groups(data.decode("latin-1"))))
    body, notes = reader.body.content(), reader.notes.content()
    margin = [words.content().text.strip() for words in reader.margin]
    return replace(
        body,
        text=f"{body.text}\n\n{notes.text}",
        hidden_text=f"{body.hidden_text} {notes.hidden_text}",
        comments=[words for author, words in zip(margin[::2], margin[1::2], strict=False) if not is_ours(author)],
        notes=[
            (whole_characters(after), whole_characters("".join(reader.notes.parts[start:end])))
            for (after, start), (_, end) in pairwise([*reader.asides, (None, len(reader.notes.parts))])
            if after is not None
        ],
    )


class _Reader:
    def __init__(self, rtf: str) -> None:
        self.body, self.notes = Collector(), Collector()
        self.margin: list[Collector] = []  # each comment's author, and then its words
        self.groups = [_Group(self.body)]
        self.asides: list[tuple[str | None, int]] = []  # the words before a note (none for a box), and its first part
        self.shades = _colour_table(rtf)
        page = re.search(r"\\ansicpg(874|9\d\d|125\d|65001)", rtf)
        self.encoding = self.groups[0].encoding = f"cp{page[1]}" if page else "cp1252"
        self.is_utf8 = _is_utf8(rtf)
        fonts = re.findall(r"\\f(\d+)[^;]*?\\fcharset(\d+)", font_table_group(rtf))
        self.encodings = {int(font): charset_map.get(int(charset)) for font, charset in fonts if int(charset) > 2}
        self.fonts = _names(r"\\f(\d+)", font_table_group(rtf))
        sheet = re.search(r"\\stylesheet(.*?)\}\s*\}", rtf, re.DOTALL)
        self.styles = _names(r"\{\\s(\d+)", sheet[1] if sheet else "")
        self.drop_cap, self.row_start = False, 0
        self.to_skip, self.cell_start, self.row_end = 0, 0, -1
        self.first_part = 0  # of the open row
        self.cells: list[str] = []
        self.cell_fill: float | None = 1
        for token in _TOKEN.finditer(rtf):
            self._take(token)

    def _take(self, token: re.Match[str]) -> None:
        group = self.groups[-1]
        if token["brace"] == "{":
            self.groups.append(replace(group))
        elif token["brace"]:
            if group.label and len(self.groups) > 1 and self.groups[-2].label is None:
                label = "".join(group.label.parts).strip()
                group.into.write_label(label if _LABEL.fullmatch(label) else "")
            self.groups = self.groups[:-1] or self.groups
            self.to_skip = 0
        elif token["word"]:
            self._control(token["word"], int(token["number"] or 1), group)
        elif token["symbol"] == "*":
            group.skipped = True
        elif token["symbol"]:
            self._write(_CHARACTERS.get(token["symbol"], ""))
        elif token["text"] and self.is_utf8 and not group.skipped:
            text = token["text"].encode("latin-1").decode(errors="ignore")
            self._write(text[self.to_skip :])
            self.to_skip = max(self.to_skip - len(text), 0)
        elif not group.skipped:
            raw = token["text"].encode("latin-1") if token["text"] else bytes.fromhex(token[0].replace("\\'", ""))
            self._write(raw[self.to_skip :].decode(group.encoding, "ignore"))
            self.to_skip = max(self.to_skip - len(raw), 0)

    def _write(self, text: str) -> None:
        group = self.groups[-1]
        if not text or group.skipped or group.deleted:
            return
        if text != "\n\n":
            (group.label or group.into).write(text, group.look)
        elif not self.drop_cap:
            group.into.end_paragraph()

    def _control(self, word: str, number: int, group: _Group) -> None:
        match word:
            case "footnote" | "shptxt":
                group.into, group.skipped = self.notes, self.groups[-2].skipped and word == "footnote"
                self.notes.end_paragraph()
                self.asides.append((self.body.last_words if word == "footnote" else None, len(self.notes.parts)))
            case "atnauthor" | "annotation":
                if word == "annotation" and len(self.margin) % 2 == 0:
                    self.margin.append(Collector())  # it has no author
                group.into, group.skipped, group.look = Collector(), False, Look()
                self.margin.append(group.into)
            case "listtext" | "pntext":
                group.label = Collector()
            case "mmath":
                self._write(UNREAD)
                group.skipped = True
            case "dropcapli":
                self.drop_cap = number > 0
            case "u":
                self._write(chr(number % 0x10000))
                self.to_skip = group.stand_ins
            case "uc":
                group.stand_ins = number
            case "f":
                group.encoding = self.encodings.get(number) or self.encoding
                group.look = group.look.but(font=self.fonts.get(number, ""))
            case "deleted":
                group.deleted = bool(number)
            case "trowd" | "cell" | "row" | "clcbpat" if not group.skipped:
                self._table(word, number)
            case _ if word in _SKIPPED:
                group.skipped = True
            case _ if word in _CHARACTERS:
                self._write(_CHARACTERS[word])
            case _:
                self._format(word, number, group)

    def _format(self, word: str, number: int, group: _Group) -> None:
        look, colour = group.look, self.shades.get(number)
        match word:
            case "plain":
                group.look, group.deleted = (
                    look.but(ink=None, paper=group.fill, size=12, hidden=False, rise=0, font=""),
                    False,
                )
            case "pard" | "intbl" | "cbpat":
                group.fill = {"pard": 1, "intbl": self.cell_fill}.get(word, group.fill if colour is None else colour)
                group.look = look.but(paper=group.fill)
                if word == "pard":
                    group.look, self.drop_cap = group.look.but(style="", indent=0, hanging=False, kind=None), False
            case "super" | "sub" | "nosupersub":
                group.look = look.but(rise={"super": 1, "sub": -1}.get(word, 0))
            case "s":
                group.look = look.but(style=self.styles.get(number, ""))
            case "ls":
                group.look = look.but(kind=BlockKind.LIST_ITEM)
            case "li":
                group.look = look.but(indent=number / 20)
            case "fi":
                group.look = look.but(hanging=number < 0)
            case "highlight" | "cb" | "chcbpat":
                group.look = look.but(paper=group.fill if colour is None else colour)
            case "cf":
                group.look = look.but(ink=colour)
            case "fs":
                group.look = look.but(size=number / 2)
            case "v":
                group.look = look.but(hidden=bool(number))

    def _table(self, word: str, number: int) -> None:
        body = self.body
        if word == "clcbpat" and self.shades.get(number) is not None:
            self.cell_fill = None  # fills are declared a row at a time, so which cell has which is not followed
        elif word == "trowd" and not self.cells:
            self.cell_start, self.cell_fill, self.row_start = len(body.parts), 1, len(body.layout)
        elif word == "cell":
            self.first_part = self.first_part if self.cells else self.cell_start
            self.cells.append(cell_text(whole_characters("".join(body.parts[self.cell_start :]))))
            body.end_paragraph()
            self.cell_start = len(body.parts)
        elif word == "row" and self.cells:
            since = cell_text(whole_characters("".join(body.parts[self.row_end :])))
            del body.layout[self.row_start :]
            if not body.tables or since.split() != " ".join(self.cells).split():
                body.tables.append(Table(rows=[]))
                body.layout.append(body.tables[-1])
                body.grids.append(Grid(body.tables[-1].rows))
            body.tables[-1].rows.append(self.cells)
            body.grids[-1].starts.append(self.first_part)
            body.grids[-1].end = len(body.parts)
            self.cells, self.row_end, self.row_start = [], len(body.parts), len(body.layout)


def _is_utf8(rtf: str) -> bool:
    """Whether the file holds raw UTF-8, as some programs write whatever code page they name."""
    try:
        return not rtf.encode("latin-1").decode().isascii()
    except UnicodeDecodeError:
        return False


def _inserted(field: re.Match[str]) -> str:
    """The sign for an inserted symbol, which Word saves as a field with no result."""
    opened = field[0].count("{") - field[0].count("}")
    sign = symbol(int(field[1]), field[2]).encode("utf-16-be")
    return "{" * opened + "\\uc0" + "".join(f"\\u{int.from_bytes(sign[n : n + 2])} " for n in range(0, len(sign), 2))


def _names(numbered: str, table: str) -> dict[int, str]:
    """The names in a table of fonts or styles, each of which ends its entry."""
    entries = (re.sub(r"\{\\\*[^{}]*\}", " ", entry) for entry in table.split(";"))
    return {
        int(number[1]): re.sub(r"\\[a-zA-Z]+-?\d*|[{}]", "", entry).strip()
        for entry in entries
        if (number := re.search(numbered, entry))
    }


def _colour_table(rtf: str) -> dict[int, float]:
    table = re.search(r"\\colortbl([^}]*)", rtf)
    entries = [re.findall(r"\\(?:red|green|blue)(\d+)", entry) for entry in (table[1] if table else "").split(";")]
    return {index: shade(*map(int, levels)) for index, levels in enumerate(entries) if len(levels) == 3}
