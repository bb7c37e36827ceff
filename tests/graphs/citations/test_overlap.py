from bot.classroom import shared_wording as classroom
from graphs.citations.overlap import Comparison, HandIn, phrases_of
from storage.documents import from_text
from storage.records.classwork import Assignment, Draft
from storage.records.courses import FIRST
from storage.records.files import save_document
from tests.graphs.citations.conftest import HEDGES
from tests.support import files
from tests.support.essay_replies import ESSAY
from tests.support.terminal import objects

PASSAGE = (
    "Orchards that are grazed by sheep need no mowing, and the fallen fruit feeds thrushes through the coldest weeks "
    "of winter, while the hollow trunks of the oldest trees give owls and bats somewhere dry to raise their young."
)
PLEDGE = "I declare that this essay is wholly my own work, written without help, and that every source is acknowledged."
READ = HEDGES.rpartition(". ")[2]


def own(writer, sentences=8):
    """Prose that shares no phrase with another writer's."""
    return " ".join(f"Our {writer}{n} field grows {writer}s beside {n}{writer}." for n in range(sentences))


def compared(shelf, texts, question=""):
    """A writer is the letters of an id."""
    essays = {name: from_text(text) for name, text in texts.items()}
    hand_ins = [HandIn(name, name.rstrip("0123456789"), phrases_of(essay)) for name, essay in essays.items()]
    comparison = Comparison(hand_ins, essays.__getitem__, shelf.of(FIRST))
    return {hand_in.id: comparison.of(hand_in, question) for hand_in in hand_ins}


def test_a_passage_is_found_through_small_changes_and_in_both_texts(shelf):
    changed = PASSAGE.replace("coldest", "hardest").replace("Orchards that", "ORCHARDS which").replace(",", "")
    texts = {"ann": f"{own('ann')} {PASSAGE}", "bo": f"{changed} {own('bo')}", "cy": own("cy")}

    found = compared(shelf, texts)

    [match] = found["bo"].matches
    assert texts["bo"][match.start : match.end] == changed[15:-1]
    assert (match.source, texts["ann"][match.theirs.start : match.theirs.end]) == ("ann", PASSAGE[14:-1])
    assert [overlap.flagged for overlap in found.values()] == [True, True, False] and 0.3 < found["bo"].share < 0.45


def test_what_is_quoted_cited_listed_or_asked_is_left_out(shelf):
    entry = "Oakes, R. (2018). Why the old orchards of Kent shelter owls, bats and thrushes. Field, 12(3), 40–52."
    for shared, question in (
        (f'She writes, "{PASSAGE}"', ""),
        (f"{PASSAGE[:-1]} (Oakes, 2018, p. 4).", ""),
        (f"\n\nReferences\n\n{entry}", ""),
        (PASSAGE, f"{PASSAGE} Discuss."),
    ):
        found = compared(shelf, {name: f"{own(name)} {shared}" for name in ("ann", "bo")}, question)

        assert [overlap.matches for overlap in found.values()] == [[], []], shared


def test_the_words_of_most_of_the_class_are_left_out_but_not_those_of_a_ring(shelf):
    names = [letter * 2 for letter in "abcdefghijkl"]
    ring = f"{PASSAGE} Few orchards like that survive in the county today, and fewer are being planted."
    texts = {name: f"{PLEDGE} {own(name)} {ring * (n < 5)}" for n, name in enumerate(names)}

    found = compared(shelf, texts)

    assert [bool(found[name].matches) for name in names] == [True] * 5 + [False] * 7
    assert all(match.start > len(PLEDGE) for match in found["aa"].matches) and found["aa"].flagged


def test_a_class_that_hands_in_one_essay_is_flagged(shelf):
    assert all(overlap.flagged for overlap in compared(shelf, dict.fromkeys("abcdef", ESSAY)).values())


def test_own_drafts_do_not_match_and_show_who_was_first(shelf):
    texts = {"ann1": f"{own('ann')} {PASSAGE}", "bo1": own("bo"), "bo2": f"{own('bo')} {PASSAGE}"}

    found = compared(shelf, texts | {"ann2": f"{own('ann', 9)} {PASSAGE}"})

    assert [(match.source, match.earliest) for match in found["ann2"].matches] == [("bo2", ("ann1", "bo2"))]
    assert found["bo1"].matches == []


def test_two_who_took_from_a_reading_are_not_matched_with_each_other(shelf):
    found = compared(shelf, {name: f"{own(name)} {READ}" for name in ("ann", "bo")})

    assert [(match.source, match.text) for match in found["bo"].matches] == [("What the hedges hold", READ[:-1])]


def test_only_hand_ins_of_the_same_course_are_compared(db, shelf):
    def hand_in(student, assignment_id):
        document_id = save_document(db, student, from_text(f"{own(student)} {PASSAGE}"))
        rest = {"work_id": student, "number": 1, "title": "", "file_ids": [], "sent_at": 1, "run_id": student}
        db.add(draft := Draft(id=student, owner=student, assignment_id=assignment_id, document_id=document_id, **rest))
        return draft

    for name, course in {"now": "ours", "before": "ours", "elsewhere": "theirs"}.items():
        db.add(Assignment(id=name, owner="T1", name=name, settings={}, rubric={}, course_id=course))
    now, draft = db.get(Assignment, "now"), hand_in("ann", "now")
    hand_in("bo", "elsewhere"), hand_in("cy", "")
    assert classroom.evidence(db, draft) is None

    classroom.compare(db, shelf, now)
    assert classroom.evidence(db, draft).passages == [] and classroom.is_up_to_date(db, now)

    hand_in("di", "before")
    assert not classroom.is_up_to_date(db, now)
    classroom.compare(db, shelf, now)
    assert [(p.other.owner, p.theirs) for p in classroom.evidence(db, draft).passages] == [("di", PASSAGE[:-1])]
    assert [p.theirs for p in classroom.evidence(db, draft, whole_course=False).passages] == [""]


def test_the_command_compares_files_with_the_library_and_each_other(rubricate, tmp_path):
    (tmp_path / "hedges.txt").write_text(HEDGES)
    (tmp_path / "a.docx").write_bytes(files.docx(f"树 🙂 {own('ann')}\n{PASSAGE}"))
    (tmp_path / "b.pdf").write_bytes(files.pdf(f"{PASSAGE}\n{own('bo')}\n{READ}"))
    (tmp_path / "c.txt").write_text(own("cy"))
    rubricate("library", "add", "hedges.txt")

    code, output, _ = rubricate("overlap", "a.docx", "missing.txt", "b.pdf", "c.txt", "./c.txt", "--json")

    a, missing, b, c, _ = objects(output)
    [match], text = a["matches"], rubricate("read", "a.docx")[1]
    assert (code, a["flagged"], match["source"]) == (2, True, "b.pdf")
    assert text[match["start"] : match["end"]] == PASSAGE[:-1]
    assert [(m["source"], m["kind"]) for m in b["matches"]] == [("a.docx", "file"), ("What the hedges hold", "reading")]
    assert "error" in missing and c == {"file": "c.txt", "share": 0, "flagged": False, "matches": []}
    assert f"there: {PASSAGE[:-1]}" in rubricate("overlap", "a.docx", "b.pdf")[1]
