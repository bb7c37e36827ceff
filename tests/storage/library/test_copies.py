"""One reading under two names, and a library too long for one message."""

import json
import re

from bot.features.library.views import readings
from storage.library import Source
from tests.support.readings import BEES


def test_a_course_and_its_assignment_each_keep_a_reading_but_a_search_gives_it_once(library):
    shelves = [library.of("first"), library.of("first", assignment_id="A1"), library.of("other")]
    added = [shelf.add_file("bees.txt", BEES.encode(), owner="T1") for shelf in shelves]

    assert len({source.id for source in added}) == 3
    assert [passage.text for passage in library.search("honey bees")] == [BEES]


def test_rows_with_other_ids_are_no_copy(library):
    for name, row in (("a", "x"), ("b", "y"), ("c", "x")):
        library.add_file(f"{name}.jsonl", json.dumps({"id": row, "text": BEES}).encode(), owner="T1")

    assert [source.title for source in library.sources()] == ["a", "b"]


def test_every_reading_is_on_one_page_of_the_list():
    sources = [Source(id=str(n), title=f"Week {n}", passages=1) for n in range(85)]
    pages = [json.dumps(readings(sources, False, page), default=vars) for page in (1, 2, 3, 9)]

    assert sorted(map(int, re.findall(r"Week (\d+)", "".join(pages[:3])))) == list(range(85))
    assert "/library list 2" in pages[0] and "/library list" not in pages[2] and pages[3] == pages[2]
