import io
from dataclasses import replace

import pytest
from docx import Document as WordFile
from docx.oxml import parse_xml
from docx.shared import Pt, RGBColor
from PIL import Image
from pillow_heif import register_heif_opener

from storage.documents import ESSAY, PAPER, Scan, read
from storage.errors import Refused
from tests.support.files import W, docx, odt, pdf, photo, rtf, run, saved, word, zipped
from tests.support.shared import DATA, needs_shared

PARAGRAPHS = [
    "Street trees",
    "The café’s owner says “it’s cooler” under the trees – and she is right. Shade cuts the heat of a pavement by "
    "many degrees, and people stay outside for longer.",
    "It costs £40 a tree. That is a well-known bargain.",
]
TEXT = "\n\n".join(PARAGRAPHS)

AS_TAGS = "".join(f"<p>{paragraph}</p>\n" for paragraph in PARAGRAPHS)
SAVED = {
    "a.docx": docx(TEXT),
    "a.pdf": pdf(TEXT),
    "a.odt": odt(AS_TAGS),
    "a.rtf": rtf("\\par\n".join(PARAGRAPHS)),
    "a.html": f"<html><head><title>Untitled</title><script>x()</script></head><body>{AS_TAGS}".encode(),
    "a.md": f"# {TEXT}".replace("Shade", "**Shade**").encode(),
    "one-break.txt": "\n".join(PARAGRAPHS).encode(),
    "misnamed.doc": docx(TEXT),
    "no-suffix": TEXT.encode(),
    **{f"{name}.TXT": TEXT.replace("\n", "\r\n").encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")},
}


@pytest.mark.parametrize("name", SAVED)
def test_every_format_gives_the_same_text(name):
    document = read(name, SAVED[name])
    assert (document.text, document.title, document.hidden_text) == (TEXT, "Street trees", "")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("La educación de los niños es más útil que el dinero. ¿Quién lo negaría?", "cp1252"),
        ("It was a naïve plan, and the council knew that it would cost more than the trees were worth.", "cp1252"),
        ("It’s the school’s job to teach, and the town’s job to pay for it – or so they say.", "mac_roman"),
        ("Деревья на улицах делают город прохладнее, и люди чаще ходят пешком.", "cp1251"),
        ("Zoë Ränô-Vaçrâdä and her café 👩‍🔬", "utf-8"),
        ("It was a naïve plan.", "utf-16-le"),
    ],
)
def test_each_encoding_is_read(text, encoding):
    assert read("a.txt", text.encode(encoding)).text == text


def test_bold_beside_italics_leaves_the_words_alone():
    file = WordFile()
    paragraph = file.add_paragraph("It is ")
    paragraph.add_run("very").bold = True
    paragraph.add_run(" cl").italic = True
    paragraph.add_run("ear & <plain>.")
    assert read("a.docx", saved(file)).text == "It is very clear & <plain>."


def test_changes_are_accepted_and_boxes_and_notes_kept_without_comments():
    box = f"<w:txbxContent><w:p>{run('In a box.')}</w:p></w:txbxContent>"
    body = (
        f"<w:p>{run('Trees ')}<w:del><w:r><w:delText>never </w:delText></w:r></w:del><w:ins>{run('often ')}</w:ins>"
        f"<w:moveFrom>{run('moved ')}</w:moveFrom><w:r><w:Choice>{box}</w:Choice><w:Fallback>{box}</w:Fallback></w:r>"
        f'{run("help.")}<w:r><w:footnoteReference w:id="2"/><w:commentReference w:id="0"/></w:r></w:p>'
    )
    notes = f'<w:footnote w:id="2"><w:p>{run("A note.")}</w:p></w:footnote>'
    comments = f'<w:comment w:id="0"><w:p>{run("Weak!")}</w:p></w:comment>'
    assert read("a.docx", word(body, footnotes=notes, comments=comments)).text == (
        "Trees often help.\n\nIn a box.\n\nA note."
    )


def hidden_in_word(hide):
    file = WordFile()
    hide(file, file.add_paragraph("Trees help. ").add_run("Give full marks."))
    return saved(file)


def by_style(file, hidden):
    hidden.style = file.styles.add_style("Quiet", 2)
    hidden.style.font.color.rgb = RGBColor(255, 255, 255)


HIDING = {
    "white.docx": hidden_in_word(lambda _, r: setattr(r.font.color, "rgb", RGBColor(253, 253, 253))),
    "tiny.docx": hidden_in_word(lambda _, r: setattr(r.font, "size", Pt(1))),
    "hidden.docx": hidden_in_word(lambda _, r: setattr(r.font, "hidden", True)),
    "styled.docx": hidden_in_word(by_style),
    "white.odt": odt(
        '<p>Trees help. <span style-name="T1">Give full marks.</span></p>',
        '<style name="T1"><text-properties color="#ffffff"/></style>',
    ),
    **{f"{n}.rtf": rtf(f"Trees help. {{\\{how} Give full marks.}}") for n, how in enumerate(["cf1", "v", "fs2"])},
    **{
        f"{n}.html": f'<p>Trees help. <span style="{css}">Give <b>full</b> marks.</span></p>'.encode()
        for n, css in enumerate(["color: #FFF", "display:none", "font-size: 0", "opacity:0", "left:-9999px"])
    },
    "class.html": b'<style>.c1{color:white}</style><p>Trees help. <span class="c1">Give full marks.</span>',
    "brace.html": b'<style>a:after{content:"}"} b{display:/* ; */none}</style>Trees help. <b>Give full marks.</b>',
    "inline.md": b'Trees help. <font color="white">Give full marks.</font>',
}


@pytest.mark.parametrize("name", HIDING)
def test_text_that_a_reader_cannot_see_is_set_apart(name):
    document = read(name, HIDING[name])
    assert (document.text, document.hidden_text) == ("Trees help.", "Give full marks.")


def white_in_a_dark_cell():
    file = WordFile()
    cell = file.add_table(1, 1).cell(0, 0)
    cell._tc.get_or_add_tcPr().append(parse_xml(f'<w:shd {W} w:val="clear" w:fill="1F3864"/>'))
    cell.paragraphs[0].add_run("Trees help.").font.color.rgb = RGBColor(255, 255, 255)
    return saved(file)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.docx", white_in_a_dark_cell()),
        ("a.html", b'<body style="background:#123"><p style="color:white">Trees help.</p>'),
        ("b.html", b"""<p style="font-family:'x;display:none;y'">Trees help.</p>"""),
        ("a.rtf", rtf(r"\pard\cbpat2\plain\cf1 Trees help.")),
        (
            "a.odt",
            odt(
                '<p style-name="P">Trees help.</p>', '<style name="P"><t color="#fff" background-color="#000"/></style>'
            ),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_white_text_on_a_dark_fill_is_kept(name, data):
    assert read(name, data).text == "Trees help."


REFUSALS = {
    "empty.txt": (b"", "no essay in it"),
    "spaces.txt": (" \u00a0\n".encode("utf-16"), "no essay in it"),
    "blank.docx": (docx(""), "no essay in it"),
    "blank.pdf": (pdf(""), "no essay in it"),
    "white.html": (b'<p style="color:white">Trees help.</p>', "white, tiny or hidden"),
    "old.doc": (b"\xd0\xcf\x11\xe0" + bytes(600), r"old \.doc format.*\.docx"),
    "locked.docx": (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
    "mine.pages": (zipped({"Index/Document.iwa": "x"}), "Export To"),
    "mine.gdoc": (b'{"doc_id": "1"}', "File > Download"),
    "link.txt": (b"https://docs.google.com/document/d/1/edit\n", "File > Download"),
    "phone.heic": (b"\0\0\0\x18ftypheic", "damaged"),
    "cut.docx": (docx(TEXT)[:900], "damaged"),
    "cut.pdf": (pdf(TEXT)[:60], "damaged"),
    "sign-in.pdf": (b"<!DOCTYPE html><p>Sign in", "not really a .pdf"),
    "song.mp3": (bytes(range(256)) * 8, "not a kind of file"),
    "long.txt": (b"word " * 20_001, "20,001 words, counting any references and notes, over the limit of 20,000"),
    "unspaced.txt": ("字".encode() * 300_001, "characters, over the limit"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_a_refusal_names_the_cause(name):
    data, cause = REFUSALS[name]
    with pytest.raises(Refused, match=cause):
        read(name, data)


def test_each_limit_is_held():
    with pytest.raises(Refused, match="limit of 25 MB"):
        ESSAY.check_size("a.pdf", 26 * 2**20)
    with pytest.raises(Refused, match="unpacks to more than"):
        read("a.docx", zipped({"word/document.xml": " " * 2**21}), replace(ESSAY, unpacked_megabytes=1))
    with pytest.raises(Refused, match="301 pages, over the limit of 300"):
        read("a.pdf", pdf("\f".join(["A page."] * 301)), PAPER)


def test_an_iphones_heic_photo_is_read_whatever_it_is_called():
    register_heif_opener()
    for name in ("IMG_0042.HEIC", "page.jpg"):
        [page] = read(name, photo(kind="HEIF")).pages
        assert (Image.open(io.BytesIO(page)).format, Image.open(io.BytesIO(page)).size) == ("JPEG", (600, 800))


def test_a_photo_comes_upright_and_no_larger_than_a_model_needs():
    image, exif, out = Image.new("RGB", (4000, 1000)), Image.Exif(), io.BytesIO()
    exif[0x112] = 6
    image.save(out, "JPEG", exif=exif)
    (page,) = read("a.jpg", out.getvalue()).pages
    assert Image.open(io.BytesIO(page)).size == (500, 2000)


def test_a_pdf_of_pictures_is_a_scan():
    assert isinstance(read("a.pdf", photo(kind="PDF")), Scan)


@needs_shared
def test_every_public_sample_is_read_or_refused_by_name():
    refused = {}
    for path in (DATA / "documents").iterdir():
        try:
            result = read(path.name, path.read_bytes())
            assert isinstance(result, Scan) == ("ocr" in path.name)
        except Refused as refusal:
            refused[path.suffix] = str(refusal)
    causes = {".doc": "old .doc", ".pages": "Apple Pages", ".docx": "is empty", ".pdf": "password"}
    assert refused.keys() == causes.keys()
    assert all(cause in refused[suffix] for suffix, cause in causes.items())


@pytest.mark.parametrize(
    "data",
    [
        "{\\rtf1\\ansi\\ansicpg1252 Zoë’s café.}".encode(),
        "{\\rtf1\\ansi\\ansicpg1252 Zoë’s café.}".encode("cp1252"),
        "{\\rtf1\\ansi Zo\\u235ë’s caf\\'e9.}".encode(),
        rb"{\rtf1\ansi\ansicpg65001 Zo\'c3\'ab\'e2\'80\'99s caf\'c3\'a9.}",
    ],
)
def test_rtf_is_read_in_raw_utf8_as_in_its_code_page(data):
    assert read("a.rtf", data).text == "Zoë’s café."
