import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storage.documents import from_text, join
from storage.errors import Refused
from storage.library import Passage
from storage.library.passages import LENGTH, cut
from tests.support.readings import BEES, MOUNTAIN, TOWER, shelve


def jsonl(*rows):
    return "\n".join(map(json.dumps, rows))


def test_an_empty_library_finds_nothing_and_opens_nothing(library, tmp_path):
    assert library.search("anything") == []
    assert library.version() == ""
    assert library.catch_up()
    assert not (tmp_path / "library").exists()


def test_a_passage_is_found_by_meaning_with_its_title_page_and_address(library):
    pages = join([from_text(TOWER), from_text(MOUNTAIN), from_text(BEES)])
    library.add(pages, title="Reader", owner="T1", key="reader", url="https://example.org/reader")
    best = library.search("the highest peak in the Himalayas")[0]
    assert (best.text, best.source, best.page, best.url) == (MOUNTAIN, "Reader", 2, "https://example.org/reader")
    assert 0.3 < best.similarity < 1


def test_a_rare_word_outranks_a_near_meaning(library):
    shelve(library, "A", "The error code shown when a pump fails is listed in the manual.")
    shelve(library, "B", "Replace the filter and restart whenever QX4417 appears on the small front panel.")
    found = library.search("QX4417 fault")
    assert [passage.source for passage in found] == ["B", "A"]


def test_adding_a_source_again_replaces_it(library):
    first = shelve(library, "Notes", TOWER)
    version = library.version()
    assert library.search("Eiffel")[0].text == TOWER
    assert shelve(library, "Notes", TOWER) == first
    assert library.version() == version
    assert shelve(library, "Notes", BEES).id == first.id
    assert library.version() != version
    assert [passage.text for passage in library.search("Eiffel")] == [BEES]
    assert len(library.sources()) == 1


def test_a_removed_source_is_not_found(stocked):
    tower = stocked.sources()[0]
    assert stocked.search("Eiffel Tower")[0].source == "Towers"
    assert stocked.remove(tower.id)
    assert not stocked.remove(tower.id)
    assert {passage.source for passage in stocked.search("Eiffel Tower")} == {"Mountains", "Bees"}


def test_a_search_can_keep_to_some_sources(stocked):
    bees = stocked.sources()[2]
    assert [passage.source for passage in stocked.search("Eiffel Tower", within=[bees.id])] == ["Bees"]
    assert stocked.search("Eiffel Tower", within=["gone"]) == []


@pytest.mark.parametrize("query", ['"a" OR (b*', "the of", "埃菲尔铁塔", "\0\ud800 x", "tower " * 5000])
def test_any_text_is_a_query(stocked, query):
    assert len(stocked.search(query, limit=2)) == 2


def test_a_list_of_references_is_not_evidence(library):
    references = "References\n\nSmith, J. (2001). Towers of Paris. Paris: Pont.\n\nLee, A. (1999). Iron. London: Arch."
    shelve(library, "Paper", f"{TOWER}\n\n{MOUNTAIN}\n\n{BEES}\n\n{references}")
    assert "Smith" not in " ".join(passage.text for passage in library.search("Smith Towers of Paris"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_rows_keep_their_ids(library, encoding):
    rows = jsonl({"id": 7, "text": TOWER}, {"ID": "m:1", "Text": MOUNTAIN, "title": "Peaks"}).replace("\n", "\r\n\r\n")
    assert library.add_file("rows.JSONL", rows.encode(encoding), owner="T1").passages == 2
    assert [(p.id, p.source) for p in library.search("Everest")] == [("m:1", "Peaks"), ("7", "rows")]


def test_the_end_of_a_long_row_is_found(library):
    library.add_file("rows.jsonl", jsonl({"id": "long", "text": f"{TOWER} " * 30 + BEES}).encode(), owner="T1")
    best = library.search("dancing bees")[0]
    assert best.id == "long"
    assert "dancing" in best.text
    assert len(best.text) <= LENGTH


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (jsonl({"id": 1, "text": "a"}) + "\n{broken", "Line 2 of rows.jsonl"),
        (jsonl({"id": 1, "body": "a"}), 'an "id" and a "text"'),
        (jsonl([1, 2]), "Line 1"),
        (jsonl({"id": 1, "text": "a"}, {"id": "1", "text": "b"}), "Lines 1 and 2 .* same id"),
        ("\n", "no text"),
    ],
)
def test_faulty_rows_are_refused_and_replace_nothing(library, rows, cause):
    kept = library.add_file("rows.jsonl", jsonl({"id": 1, "text": TOWER}).encode(), owner="T1")
    with pytest.raises(Refused, match=cause):
        library.add_file("rows.jsonl", rows.encode(), owner="T1")
    assert library.sources() == [kept]


@given(st.lists(st.sampled_from([TOWER, "Heading\n\n", "\n\n", "字" * 1500, "word " * 300, "😀 Yes."]), max_size=8))
def test_cutting_loses_no_text_and_sentences_are_exact(parts):
    document = from_text(" ".join(parts))
    passages = [Passage(id="1", text=text, source="") for text, _ in cut(document)]
    assert "".join("".join(s for p in passages for s in p.sentences).split()) == "".join(document.text.split())
    assert all(len(p.text) <= 2 * LENGTH and all(s in p.text for s in p.sentences) for p in passages)
