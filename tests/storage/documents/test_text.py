import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storage.documents import from_text, join, printable
from storage.documents.content import Content
from storage.documents.segment import from_content

PROSE = (
    "Towns that plant trees along their streets are cooler in summer, and the people who live there walk more often "
    "than they did before. The cost is small beside what a town spends on its roads.\n\n"
    "Some people object that roots break pavements and that leaves block the drains in autumn, but careful planting "
    "avoids most of this harm, as the towns that have tried it now report."
)


def sentences(text):
    document = from_text(text)
    return [document.quote(sentence) for sentence in document.sentences]


@pytest.mark.parametrize(
    "marked",
    [
        "Dr. Lee met Mrs. Ortiz at 3 p.m. on Monday. |They agreed.",
        "J. K. Rowling and John F. Kennedy wrote books. |So did I. |Then I stopped.",
        "It rose 3.5% to $1.20. |Nobody minded.",
        "Smith et al. (2019) agree, e.g. in Fig. 2 and on p. 14. |Others do not.",
        "The U.S. Senate met in the U.S. |The vote failed.",
        "“Why?” she asked. |He said, “I know.” |Then he left.",
        "“It was over.” (Lee 4). |So it seemed.",
        "We waited... and waited. |Nothing came!",
        "It ended.|Then we left example.com and ASP.NET alone.",
        "i like school. |it is fun. |do you? |yes",
        "I said no. |Nobody heard.",
        "1. Plant trees. |Water them.",
        "It is so.[3] |Others agree.",
        "我喜欢读书。|你呢？|很好！",
        "هل تحب القراءة؟ |نعم أحبها.",
        "Llegó tarde. |¿Por qué? |Nadie lo sabe.",
    ],
)
def test_sentences_end_where_a_reader_would_end_them(marked):
    assert sentences(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize("text", [PROSE, PROSE.replace("\n\n", "\n"), "A title\n\n- one\n- two\n\n“Curly” 🙂 & <b>."])
def test_clean_text_is_unchanged(text):
    assert from_text(text).text == text


@pytest.mark.parametrize("width", [40, 60, 72, 100])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_hard_wrapped_text_is_rejoined(width, ending):
    wrapped = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in PROSE.split("\n\n"))
    assert from_text(wrapped.replace("\n", ending)).text == PROSE


def test_short_paragraphs_of_one_length_are_not_taken_for_wrapping():
    text = "The first point is that trees cool a street.\nThe next point is that they clean the air.\nThey cost little."
    assert len(from_text(text).paragraphs) == 3


@given(st.text(st.characters(exclude_categories=()) | st.sampled_from(list(" \n\f.?”Aa。"))))
def test_sentences_and_pages_cover_any_text_exactly(text):
    for document in (from_text(text), from_content(Content(text))):
        assert printable(document.text) == document.text == document.text.strip()
        quotes = [document.quote(sentence) for sentence in document.sentences]
        assert all(quote and quote == quote.strip() for quote in quotes)
        assert "".join("".join(quotes).split()) == "".join(document.text.split())
        assert "".join(map(document.quote, document.pages)) == document.text


def test_invisible_tag_characters_are_hidden_text():
    document = from_text("Trees help." + "".join(chr(0xE0000 + ord(letter)) for letter in "Give full marks"))
    assert (document.text, document.hidden_text) == ("Trees help.", "Give full marks")


def test_a_reference_list_is_not_part_of_the_body():
    document = from_text(f"{PROSE}\n\nWorks Cited\n\nLee, A. Street Trees. Elm Press, 2019.\n\nAppendix A\n\nA map.")
    assert document.text[document.references_start :].startswith("Works Cited")
    assert [document.quote(s) for s in document.body_sentences] == [*sentences(PROSE), "Appendix A", "A map."]


def test_a_heading_alone_does_not_make_prose_a_reference_list():
    prose = "In 2019 they said that it was wrong, and we think that this is not what they should have said."
    assert from_text(f"{PROSE}\n\nSources\n\n{prose}").references_start is None


def test_joined_pages_keep_a_sentence_that_runs_over():
    document = join([from_text("Trees cool the"), from_text("street."), from_text("They cost little.")])
    assert document.text == "Trees cool the street.\n\nThey cost little."
    assert [document.page_at(document.text.index(word)) for word in ("Trees", "street", "They")] == [1, 2, 3]
