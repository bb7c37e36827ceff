"""What a page shows by its layout or its fonts is not misread."""

import pytest

from storage.documents import from_text, join, read
from tests.support.files import odt, pdf_line, pdf_pages, rtf, run, word, zipped

RAISED, LOWERED = '<w:vertAlign w:val="superscript"/>', '<w:vertAlign w:val="subscript"/>'


def text_of(name, data):
    return read(name, data.encode() if isinstance(data, str) else data).text


def p(*runs, settings=""):
    return f"<w:p><w:pPr>{settings}</w:pPr>{''.join(r if r.startswith('<') else run(r) for r in runs)}</w:p>"


def column(*lines, x=72, y=700):
    return "".join(pdf_line(line, x, y - 12 * n) for n, line in enumerate(lines))


SCRIPTS = {
    "a.docx": word(
        p("Add 10", run("-", RAISED), run("6", RAISED), " g of H", run("2", LOWERED), "O on the 4",
          run("th", RAISED), ".")
    ),
    "a.odt": odt(
        '<p>Add 10<span style-name="u">-6</span> g of H<span style-name="d">2</span>O on the 4'
        '<span style-name="u">th</span>.</p>',
        '<style name="u"><t text-position="super 58%"/></style><style name="d"><t text-position="-25% 58%"/></style>',
    ),
    "a.rtf": rtf(r"Add 10{\super -6} g of H\sub 2\nosupersub O on the 4{\super th}."),
    "a.md": "Add 10<sup>-6</sup> g of H<sub>2</sub>O on the 4<sup>th</sup>.",
    "a.html": "<style>.c{vertical-align:super}</style>Add 10<span class=c>-6</span> g of H<sub>2</sub>O on the 4th.",
    "a.pdf": pdf_pages(
        pdf_line("Add 10", 72, 700) + pdf_line("-6", 108, 704, 7) + pdf_line("g of H", 122, 700)
        + pdf_line("2", 158, 698, 7) + pdf_line("O on the 4th.", 162.2, 700)
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_power_stays_a_power(name):
    assert text_of(name, SCRIPTS[name]) == "Add 10⁻⁶ g of H₂O on the 4th."


def test_a_notes_mark_joins_neither_a_year_nor_two_sentences():
    document = read("a.docx", word(p("It fell in 1453.", run("2,3", RAISED), " Trade moved west.")))
    assert [document.quote(s) for s in document.sentences] == ["It fell in 1453.²,³", "Trade moved west."]


def test_a_power_that_has_no_raised_characters_is_still_set_apart():
    assert text_of("a.md", "It is 2<sup>0.5</sup> or e<sup>k/T</sup>.") == "It is 2^0.5 or e^(k/T)."


@pytest.mark.parametrize(
    ("name", "data"),
    [
        (
            "a.docx",
            word(
                p('<w:r><w:sym w:font="Symbol" w:char="F0A3"/></w:r>', " 5 ", run("W", '<w:rFonts w:ascii="Symbol"/>'))
            ),
        ),
        ("a.odt", odt("<p>\uf0a3 5 \uf057</p>")),
        ("a.rtf", rtf(r'{\field{\*\fldinst SYMBOL 163 \\f "Symbol" \\s 12}{\fldrslt}} 5 ' + "\uf057")),
        ("a.html", "≤ 5 <font face=Symbol>W</font>"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.startswith("a.") else "",
)
def test_a_symbol_fonts_signs_are_read(name, data):
    assert text_of(name, data) == "≤ 5 Ω"


def test_what_cannot_be_read_leaves_a_mark():
    body = p("See ", '<w:r><w:sym w:font="Webdings" w:char="F021"/><w:OLEObject ProgID="Equation.3"/></w:r>')
    assert text_of("a.docx", word(body)) == "See \ufffd[equation]"


def tags(tag, *parts):
    return f"<w:{tag}>{''.join(part if part.startswith('<') else run(part) for part in parts)}</w:{tag}>"


@pytest.mark.parametrize(
    ("equation", "expected"),
    [
        (tags("rad", tags("deg", "3"), tags("e", "x+1")), "∛(x+1)"),
        (tags("rad", tags("deg"), tags("e", "2")) + run("x"), "√2 x"),
        (tags("sSup", tags("e", tags("d", tags("e", "a+b"))), tags("sup", "n-1")), "(a+b)^(n-1)"),
        (
            tags("nary", tags("naryPr", '<w:chr w:val="∑"/>'), tags("sub", "i=1"), tags("sup", "n"), tags("e", "i")),
            "∑_(i=1)^n i",
        ),
        (tags("func", tags("fName", "log"), tags("e", "x")), "log(x)"),
        (tags("m", *[tags("mr", tags("e", "1"), tags("e", "0"))] * 2), "1, 0; 1, 0"),
    ],
)
def test_an_equation_keeps_its_meaning(equation, expected):
    assert text_of("a.docx", word(p(tags("oMath", equation)))) == expected


def test_mathml_is_read_as_words_equations_are():
    math = "<math><mfrac><msqrt><mn>5</mn></msqrt><mn>2</mn></mfrac><annotation>sqrt 5 over 2</annotation></math>"
    content = '<document><body><p>It is <frame><object href="./Object 1"/></frame>.</p></body></document>'
    file = zipped({"mimetype": "opendocument.text", "content.xml": content, "Object 1/content.xml": math})
    assert text_of("a.odt", file) == text_of("a.html", f"It is {math}.") == "It is (√5)/(2)."


def item(text, list_id, depth=0):
    return p(text, settings=f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr>')


def tier(depth, kind, pattern):
    return f'<w:lvl w:ilvl="{depth}"><w:numFmt w:val="{kind}"/><w:lvlText w:val="{pattern}"/></w:lvl>'


def test_words_lists_nest_carry_on_and_start_again():
    numbering = (
        f'<w:abstractNum w:abstractNumId="0">{tier(0, "upperRoman", "%1.")}'
        f"{tier(1, 'lowerLetter', '(%2)')}</w:abstractNum>"
        f'<w:abstractNum w:abstractNumId="1">{tier(0, "bullet", "o")}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="1"/></w:num>'
        '<w:num w:numId="3"><w:abstractNumId w:val="0"/>'
        '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride></w:num>'
    )
    items = [("Dig", 1), ("Deep", 1, 1), ("Wide", 1, 1), ("Rest", 2), ("Plant", 1), ("Firmly", 1, 1), ("Prune", 3)]
    text = text_of("a.docx", word("".join(item(*one) for one in items), numbering=numbering))
    assert text.split("\n\n") == ["I. Dig", "(a) Deep", "(b) Wide", "Rest", "II. Plant", "(a) Firmly", "IX. Prune"]


LISTS = {
    "a.md": "3. Dig\n\n1. Plant\n\n- Rest",
    "a.odt": odt(
        '<list style-name="L"><list-item><p>Dig</p></list-item><list-item><p>Plant</p></list-item></list><p>Rest</p>',
        '<list-style name="L"><l level="1" num-format="1" num-suffix="." start-value="3"/></list-style>',
    ),
    "a.rtf": rtf(r"{\listtext 3.\tab}Dig\par{\listtext 4.\tab}Plant\par{\listtext \'b7\tab}Rest\par"),
}


@pytest.mark.parametrize("name", LISTS)
def test_other_formats_number_their_lists_too(name):
    assert text_of(name, LISTS[name]) == "3. Dig\n\n4. Plant\n\nRest"


LINES = ["Trees cool a street, and they", "make its air cleaner, so that", "12 more people walk along it."]


@pytest.mark.parametrize(("x", "step"), [(40, 1), (400, 1), (40, 5)])
def test_line_numbers_are_left_out(x, step):
    numbers = "".join(pdf_line(str(n), x, 712 - 12 * n, 8) for n in range(step, 16, step))
    assert text_of("a.pdf", pdf_pages(numbers + column(*LINES * 5))).split() == " ".join(LINES * 5).split()


def test_a_column_of_years_is_not_line_numbers():
    page = column("1990", "1994", "2001", x=40) + column("Elms died.", "Oaks came.", "Ashes fell.")
    assert "1994" in text_of("a.pdf", pdf_pages(page))


def test_a_google_docs_comments_are_left_out():
    text = "Trees[a] help. She said “[b]ut why” at last.[b]\r\n[a]which ones\r\nall of em?\r\n[b]lol"
    assert text_of("a.txt", text) == from_text(text).text == "Trees help. She said “[b]ut why” at last."
    assert text_of("a.txt", text.replace("\n", "")) == from_text(text).text


@pytest.mark.parametrize("text", ["Pick [a] or [b].\n\n[a] Elms\n\n[b] Oaks", "He wrote this.\n\n[a]ll trees die."])
def test_a_writers_own_brackets_stay(text):
    assert text_of("a.txt", text) == text


def test_an_accent_drawn_over_a_letter_joins_it():
    page = pdf_line("Zoe met Emile, but don´t ask.", 72, 700) + pdf_line("¨", 84, 700) + pdf_line("´", 120, 702)
    assert text_of("a.pdf", pdf_pages(page)) == "Zoë met Émile, but don´t ask."


def test_a_dictionary_tells_a_compound_from_a_broken_word():
    lines = [
        "The town has planted some drought-",
        "resistant trees beside the water-",
        "fall, in spite of all the disagree-",
        "ment, and it waters both the pre-",
        "and the post-war ones.",
    ]
    assert text_of("a.pdf", pdf_pages(column(*lines))) == (
        "The town has planted some drought-resistant trees beside the waterfall, in spite of all the disagreement, "
        "and it waters both the pre- and the post-war ones."
    )


@pytest.mark.parametrize(("letter", "rest", "whole"), [("O", "ld", "Old"), ("A", "ll", "All"), ("A", "few", "A few")])
def test_a_drop_cap_joins_its_word(letter, rest, whole):
    beside = column(f"{rest} trees cool a street, and", "they make its air cleaner, so", x=92)
    page = pdf_line(letter, 72, 688, 30) + beside + column("that people walk along it.", y=676)
    expected = f"{whole} trees cool a street, and they make its air cleaner, so that people walk along it."
    assert text_of("a.pdf", pdf_pages(page)) == expected


def test_words_drop_cap_is_no_paragraph():
    body = p("O", settings='<w:framePr w:dropCap="margin"/>') + p("ld trees help.")
    assert text_of("a.docx", word(body)) == "Old trees help."


BEFORE, AFTER = "A settler who had lost his farm wrote this to his brother:", "He never went back to the valley."
QUOTED = "The trees is all gone and we has nothing left to burn."
VERSE = (
    '<w:style w:styleId="v"><w:basedOn w:val="q"/></w:style><w:style w:styleId="q"><w:name w:val="Quote"/></w:style>'
)
QUOTING = {
    "styled.docx": word(p(AFTER) + p(QUOTED, settings='<w:pStyle w:val="v"/>') + p(AFTER), styles=VERSE),
    "indented.docx": word(p(BEFORE) + p(QUOTED, settings='<w:ind w:left="720"/>') + p(AFTER)),
    "a.odt": odt(
        f'<p>{AFTER}</p><p style-name="Quotations">{QUOTED}</p>', '<style name="Quotations" family="paragraph"/>'
    ),
    "a.rtf": rtf(rf"{BEFORE}\par\li720 {QUOTED}\par\pard {AFTER}"),
    "a.md": f"{AFTER}\n\n> {QUOTED}\n\n{AFTER}".encode(),
    "a.txt": f"{BEFORE}\n\n    {QUOTED}\n\n{AFTER}".encode(),
    "a.pdf": pdf_pages(column(BEFORE) + column(QUOTED[:45], QUOTED[46:], x=108, y=670) + column(AFTER, y=630)),
}


@pytest.mark.parametrize("name", QUOTING)
def test_a_block_quotation_is_known(name):
    document = join([from_text("A title"), read(name, QUOTING[name])])
    assert [document.quote(span) for span in document.quotations] == [QUOTED]


def test_in_pasted_text_it_is_known_by_its_citation():
    assert len(from_text(f"{BEFORE}\n{QUOTED} (Hale 12)\n{AFTER}").quotations) == 1
    assert not from_text(f"{BEFORE}\n{QUOTED}\n{AFTER}").quotations


def test_neither_an_indent_alone_nor_a_whole_essay_is_a_quotation():
    assert not read("a.docx", word(p(AFTER) + p(QUOTED, settings='<w:ind w:left="720"/>') + p(AFTER))).quotations
    assert not read("a.md", f"> {QUOTED}\n>\n> {AFTER}".encode()).quotations
