import json
from importlib.metadata import version

import pytest

from graphs.citations.look_ups import known_faults, look_up
from graphs.clients.crossref import Registry
from storage.documents import from_text
from tests.support.crossref import CrossrefServer, record
from tests.support.essay_replies import ESSAY
from tests.support.school import school_in
from tests.support.shared import DATA, needs_shared
from tests.support.terminal import objects

HEDGES = "Oakes, R. (2018). What the hedges hold. Field Studies, 12(3), 40–52."
BATS = "Pryce, J. (2009). Bats steer by starlight. Night Flight, 4(1), 1–9."


@pytest.fixture
def crossref():
    with CrossrefServer(
        record("10.5555/hedge.12", "What the <i>hedges</i> hold: a survey", "Oakes", 2017, "correction"),
        record("10.5555/bats(4)1", "RETRACTED: Bats steer by starlight", "Pryce", 2009, "retraction", "retraction"),
        record("10.5555/index", "Field Studies: index", None, None),
        elsewhere=["10.48550/arXiv.1"],
    ) as server:
        yield server


@pytest.fixture
def registry(crossref, clock):
    clock.hurry(10)
    return Registry(crossref.url, crossref.url, "office@example.org")


def listing(*entries, body="A private thought."):
    return "\n\n".join([body, "References", *entries])


def settings_for(crossref):
    return {
        "RUBRICATE_LOOK_UP_SOURCES": "true",
        "RUBRICATE_CROSSREF_URL": crossref.url,
        "RUBRICATE_DOI_URL": crossref.url,
    }


def test_each_entry_gets_what_its_record_shows(crossref, registry, db):
    expected = {
        f"{HEDGES} https://doi.org/10.5555/HEDGE.12": None,
        f"{HEDGES} https://doi.org/10.5555/hedge. 12": None,
        HEDGES: None,
        "Oakes, R. (2018). Ce que cachent les haies. doi:10.5555/hedge.12.": None,
        "Day, J. (2020). Owls. arXiv. https://doi.org/10.48550/arXiv.1": None,
        "Day, J. (2020). A book of owls. Tarn Press.": None,
        "Day, J. (2020, May 4). Owls in barns. Country News. https://example.org/owls": None,
        "Day, J. (1950). Owls in old barns. Field Studies, 2(1), 3–4.": None,
        "Day, J. (2020). Owls in new barns. Field Studies, 14(1), 3–4.": "Article not found",
        "Day, J. (2020). Owls. Field Studies, 14(1), 3–4. https://doi.org/10.5555/owl": "DOI leads nowhere",
        "Day, J. (2020). Owls. Field Studies, 14(1), 3–4. doi:10.5555/hedge.12": "DOI leads to another work",
        f"{BATS} (doi:10.5555/bats(4)1).": "Retracted work",
        BATS: "Retracted work",
        f"{BATS} (Retraction published 2011)": None,
    }
    essay = from_text(listing(*expected))
    assert known_faults(essay, db) == [] and crossref.requests == []

    assert look_up(essay, registry, db, "U1") == ""

    assert {c.quote: c.topic for c in known_faults(essay, db)} == {e: topic for e, topic in expected.items() if topic}
    sent = " ".join(path for path, *_ in crossref.requests)
    assert HEDGES in sent and not any(words in sent for words in ("private", "book of owls", "Country News"))
    assert {agent for _, agent, _ in crossref.requests} == {
        f"Rubricate/{version('rubricate')} (mailto:office@example.org)"
    }
    crossref.requests.clear()
    assert look_up(essay, registry, db, "U2") == "" and crossref.requests == []


def test_it_keeps_the_pace_that_it_is_given_and_waits_when_told(crossref, registry, db):
    crossref.per_second, crossref.faults = 10, [(429, {"retry-after": "0.3"}, "")]
    essay = from_text(listing(f"{BATS} doi:10.5555/bats(4)1", f"{HEDGES} doi:10.5555/hedge.12"))

    assert look_up(essay, registry, db, "U1") == ""

    refused, first, second = (at for *_, at in crossref.requests)
    assert first - refused >= 0.3 and second - first >= 0.1


@pytest.mark.parametrize(
    "faults",
    [
        [(503, {}, "")],
        [(403, {}, "")],
        [(429, {"retry-after": "3600"}, "")],
        [(200, {"content-type": "text/html"}, "<p>Sign in to the school's network</p>")],
        [None, (500, {}, '{"responseCode": 2}')],
        [None, (404, {"content-type": "text/html"}, "<p>Blocked</p>")],
    ],
)
def test_a_failure_doubts_nothing_is_not_kept_and_is_not_pressed(faults, crossref, registry, db):
    crossref.faults = list(faults)
    essay = from_text(listing(*(f"{HEDGES} doi:10.5555/none{n}" for n in range(3))))

    assert "did not answer" in look_up(essay, registry, db, "U1")

    assert known_faults(essay, db) == [] and len(crossref.requests) <= len(faults) + 2
    look_up(essay, Registry(crossref.url, crossref.url), db, "U1")
    assert len(known_faults(essay, db)) == 3


@needs_shared
def test_the_recorded_replies_are_read(crossref, registry):
    def replay(name):
        said = json.loads((DATA / f"crossref/{name}.json").read_text())
        body = said["body"] if isinstance(said["body"], str) else json.dumps(said["body"])
        crossref.faults.append((said["status"], said["headers"], body))

    for name in ("work-found", "work-found-conference", "search-works", "work-404-datacite-doi"):
        replay(name)

    [corrected], [undated] = registry.by_doi("10.5555/a").works, registry.by_doi("10.5555/b").works
    assert (corrected.author, corrected.year, corrected.retracted) == ("Sadasivan", 2012, False)
    assert (undated.author, undated.year) == ("Arya", None)
    assert "" in [work.author for work in registry.search("ecology").works]
    assert not registry.by_doi("10.48550/arXiv.1").unregistered


def test_in_slack_the_review_comes_first_and_the_next_draft_knows(crossref, sandbox, tmp_path, monkeypatch):
    essay = listing(f"{BATS} doi:10.5555/bats(4)1", body=f"{ESSAY} Bats know this (Pryce, 2009).")
    with school_in(sandbox, tmp_path / "data", monkeypatch, **settings_for(crossref)) as school:
        school.announce()
        thread = school.hand_in(school.student, essay)
        review, follow_up = thread.wait_for("Review of draft 1"), thread.wait_for("I have looked up your sources")
        assert "Retracted work" not in review.text and review.raw.ts < follow_up.raw.ts
        assert "Retracted work" in follow_up.text and "Retracted work" in school.open(school.student).text

        school.hand_in(school.student, f"Again. {essay}")

        assert "Retracted work" in thread.wait_for("Review of draft 2").text
        assert thread.text.count("I have looked up") == len(crossref.requests) == 1


def test_the_command_asks_only_when_turned_on_and_outlives_an_outage(crossref, rubricate, tmp_path, monkeypatch):
    (tmp_path / "a.txt").write_text(listing(f"{BATS} doi:10.5555/none", body=f"{ESSAY} Bats know (Pryce, 2009)."))
    for name, value in (settings_for(crossref) | {"RUBRICATE_LOOK_UP_SOURCES": "false"}).items():
        monkeypatch.setenv(name, value)
    [plain] = objects(rubricate("review", "a.txt", "--json")[1])
    assert crossref.requests == [] and [(r["author"], r["year"]) for r in plain["references"]] == [("Pryce", 2009)]
    assert plain["words"] == len(ESSAY.split()) + 4

    monkeypatch.setenv("RUBRICATE_LOOK_UP_SOURCES", "true")
    crossref.faults = [(503, {}, "")]
    [failed] = objects(rubricate("review", "a.txt", "--json")[1])
    assert failed["notes"] == [*plain["notes"], "Not every source was looked up, because Crossref did not answer."]

    assert "Sources looked up\n  “Pryce" in rubricate("review", "a.txt")[1]


@pytest.mark.parametrize(("update", "retracted"), [("withdrawal", True), ("removal", True), ("addendum", False)])
def test_a_work_that_was_withdrawn_or_removed_counts_as_retracted(update, retracted):
    with CrossrefServer(record("10.5555/moth", "Moths and lamps", "Ward", 2020, update)) as server:
        [work] = Registry(server.url, server.url).by_doi("10.5555/moth").works

    assert work.retracted == retracted
