"""Which block is which, in each format and in bare text."""

import pytest

from storage.documents import WRITING, BlockKind, Document, from_text, join, read
from storage.library.passages import cut
from tests.support import structured
from tests.support.files import odt, rtf, run, word

PROSE = "Trees cool a street. They also make its air cleaner, so that more people walk to the shops."


def blocks(document):
    return [(block.kind.value, document.quote(block)) for block in document.blocks]


def kinds(*paragraphs):
    return [block.kind.value for block in from_text("\n".join(paragraphs)).blocks]


def paragraph(text, settings=""):
    return f"<w:p><w:pPr>{settings}</w:pPr>{run(text)}</w:p>"


def table(*rows):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def test_a_word_file_says_which_block_is_which():
    assert blocks(read("a.docx", structured.report())) == structured.BLOCKS


def test_a_check_reads_only_the_kinds_that_it_names():
    document = read("a.docx", structured.report())
    writing = " ".join(map(document.quote, document.sentences_in(*WRITING)))
    assert writing == " ".join(text for kind, text in structured.BLOCKS if kind in ("prose", "list item"))
    rows = [document.quote(row) for row in document.sentences_in(BlockKind.TABLE)]
    assert rows == [" | ".join(row) for row in structured.ROWS]


def test_blocks_survive_storing_and_joining():
    document = read("a.docx", structured.report())
    assert Document.model_validate_json(document.model_dump_json()) == document
    assert blocks(join([from_text(PROSE), document])) == [("prose", PROSE), *structured.BLOCKS]


def test_a_document_that_was_stored_with_no_blocks_has_them_from_its_spans():
    text = "He wrote:\nShade sells.\nReferences\nHale, R. (2019). Shade. It is short."
    places = [(0, 9), (10, 22), (23, 33), (34, 70)]
    sentences = [(0, 9, 1), (10, 22, 2), (23, 33, 3), (34, 57, 4), (58, 70, 4)]
    document = Document.model_validate(
        {
            "text": text,
            "paragraphs": [{"start": start, "end": end} for start, end in places],
            "sentences": [
                {"start": start, "end": end, "number": number, "paragraph": within}
                for number, (start, end, within) in enumerate(sentences, 1)
            ],
            "pages": [{"start": 0, "end": 70}],
            "references_start": 23,
            "quotations": [{"start": 10, "end": 22}],
            "annotations": [{"start": 58, "end": 70}],
        }
    )
    assert [kind for kind, _ in blocks(document)] == ["prose", "quotation", "reference", "reference", "prose"]
    assert [sentence.number for sentence in document.body_sentences] == [1, 2, 5]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.md", f"## Shade?\n\n{PROSE}\n\n- Limes grow.\n\n|a|b|\n|-|-|\n|1|2|\n\n```\nsay hello\n```".encode()),
        (
            "a.html",
            f"<h2>Shade?</h2><p>{PROSE}<ul><li>Limes grow.</ul>"
            "<table><tr><th>a<th>b<tr><td>1<td>2</table><pre>say hello</pre>".encode(),
        ),
        (
            "a.odt",
            odt(
                f"<h>Shade?</h><p>{PROSE}</p><list><list-item><p>Limes grow.</p></list-item></list><table>"
                "<table-row><table-cell><p>a</p></table-cell><table-cell><p>b</p></table-cell></table-row>"
                "<table-row><table-cell><p>1</p></table-cell><table-cell><p>2</p></table-cell></table-row>"
                '</table><p style-name="Code">say hello</p>',
                '<style name="Code" family="paragraph"/>',
            ),
        ),
        (
            "a.rtf",
            rtf(
                r"{\stylesheet{\s1 heading 1;}{\s2 Code;}}\pard\s1 Shade?\par\pard "
                rf"{PROSE}\par\pard\ls1 Limes grow.\par\pard"
                r"\trowd a\cell b\cell\row\trowd 1\cell 2\cell\row\pard\s2 say hello\par"
            ),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_format_gives_its_own_structure(name, data):
    assert blocks(read(name, data)) == [
        ("heading", "Shade?"),
        ("prose", PROSE),
        ("list item", "Limes grow."),
        ("table", "a | b\n\n1 | 2"),
        ("code", "say hello"),
    ]


@pytest.mark.parametrize(
    ("paragraphs", "expected"),
    [
        (["2. What We Found"], ["heading"]),
        (["1. Dig the pit", "2. Stake the tree"], ["list item"] * 2),
        (["Figure 2: Limes planted in each year"], ["caption"]),
        (["Table 3", "Limes Planted in Each Year"], ["caption"] * 2),
        (["Figure 2 shows how many limes were planted.", "Table 2.5 lists them."], ["prose"] * 2),
        (["Shade ....... 2", "Air ....... 3", "Cost ....... 5"], ["contents"] * 3),
        (["Contents", "Clean air", "Clean air"], ["contents", "contents", "heading"]),
        (["Year\tLimes\tOaks", "2019\t12\t3"], ["table"]),
        (["def mean(values):", "    return sum(values) / len(values)"], ["code"] * 2),
        (["```", "say hello", "```"], ["code"] * 3),
        (["so we said that shade = trade", "and the council agreed with us"], ["prose"] * 2),
        (["Yours sincerely,", "i think that"], ["prose"] * 2),
    ],
)
def test_bare_text_is_what_it_plainly_is(paragraphs, expected):
    assert kinds(PROSE * 2, *paragraphs, PROSE * 2)[1:-1] == expected


def test_a_row_keeps_its_empty_cells_and_its_bars_are_no_words():
    document = read("a.docx", word(table(["", "Limes", "Oaks"], ["2019", "", "3"])))
    assert (document.text, document.words) == ("| Limes | Oaks\n\n2019 | | 3", 4)


def test_each_passage_of_a_table_has_its_caption_and_header():
    rows = [["Street", "Limes"], *([f"Street number {n} in the old town", str(n)] for n in range(30))]
    document = read("a.docx", word(paragraph(PROSE * 2) + paragraph("Table 1: Limes by street") + table(*rows)))
    passages = [text for text, _ in cut(document) if "old town" in text]
    assert len(passages) > 1
    assert all(text.count("Table 1: Limes by street") == text.count("Street | Limes") == 1 for text in passages)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.docx", word(table(["Your answer", PROSE * 6], ["Your reason", PROSE]))),
        ("a.docx", word(table([PROSE], [PROSE]))),
        (
            "a.docx",
            word(
                paragraph(PROSE * 2, '<w:pStyle w:val="H"/>'),
                styles='<w:style w:styleId="H"><w:name w:val="heading 1"/></w:style>',
            ),
        ),
        ("a.html", f"<pre>{PROSE}</pre>".encode()),
        ("a.html", f'<p>{PROSE}<p style="font-family: Courier">{PROSE}'.encode()),
    ],
    ids=["worksheet", "boxes", "heading style", "preformatted", "typewriter"],
)
def test_prose_that_is_only_laid_out_as_something_else_is_prose(name, data):
    document = read(name, data)
    assert {kind for kind, text in blocks(document) if PROSE in text} == {"prose"}


def test_a_reference_list_that_word_sets_as_a_table_is_a_list():
    entries = [["[1]", "R. Hale, Shade. Harbour Press, 2019."], ["[2]", "K. Oakes, Hedges. Harbour Press, 2018."]]
    document = read("a.docx", word(paragraph(PROSE) + paragraph("References") + table(*entries)))
    assert blocks(document)[2:] == [("reference", " ".join(entry)) for entry in entries]


def test_a_section_after_the_references_is_body():
    listed = [
        "References",
        "Hale, R. (2019). Shade. Harbour Press.",
        "Web pages",
        "Oakes, K. (2018). Hedges. Town Press.",
    ]
    after = ["Thanks", "The Mill Street Fund paid for the thermometer."]
    assert kinds(PROSE, *listed, *after) == ["prose", *["reference"] * 4, "heading", "prose"]


def test_an_annotation_may_name_its_source_and_year():
    entry = "Hale, Ruth. “Shade and Trade.” Town Notes, 2 May 2019, https://example.org/shade."
    annotation = (
        "Ruth Hale counted shoppers for her report “Shade and Trade” in the summer of 2018 (Hale). I trust her."
    )
    assert kinds("Annotated Bibliography", entry, annotation, entry) == ["reference", "reference", "prose", "reference"]


@pytest.mark.parametrize("heading", ["#\xa0Shade?", "\x1b[32m# Shade?\x1b[0m"], ids=["no-break space", "colour codes"])
def test_markdown_that_was_copied_from_a_screen_keeps_its_heading(heading):
    assert blocks(read("a.md", f"{heading}\n\n{PROSE * 4}".encode()))[0] == ("heading", "Shade?")
