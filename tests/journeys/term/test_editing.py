"""What a teacher saves, in the form or in Word, is what every surface shows."""

import random

import pytest

from tests.support.essay_replies import ACTION, ESSAY, EXAMPLES, SUMMARY, change, slip, synthesis
from tests.support.marking_in_word import InWord, all_words, send_back, take_a_copy
from tests.support.school import draft

READ_FIRST = {"Feedback": "Hold feedback until a teacher has read it"}
READING = [("Sleep.md", (EXAMPLES / "reading.md").read_bytes())]
# Each part of the letter, with words that only it has, and those of the comments that make its point.
LETTER = {
    "Summary": ["Aardvark summary."],
    "Keep 1": ["Badger strength."],
    "Change 1": ["Cheetah change.", "Cheetah note."],
    "Change 2": ["Dingo change."],
    "Sources 1": ["8 and 10"],
    "Proofreading 1": ["Egret pattern.", "Egret slip."],
    "Closing": ["Ferret closing."],
}
COMMENTS = ["Gecko note.", "Heron note."]
ODD_WORDS = ["<b> & so on", "=1+1", "naïve “café”", "*so* what?", "@here", "لماذا؟"]


def script_a_full_letter(model):
    notes = [(2, "Cheetah note."), (9, COMMENTS[0]), (11, COMMENTS[1])]
    model.on(
        "LogicNotes",
        {"summary": "One side.", "notes": [{"sentence": n, "title": "Gap", "message": m} for n, m in notes]},
    )
    model.on("LanguageNotes", {"notes": [slip((2, "morning"), message="Egret slip.")]})

    def letter(prompt):
        slips = [int(line.split()[1]) for line in prompt.splitlines() if line.startswith("note ") and "Egret" in line]
        return synthesis(
            summary="Aardvark summary.",
            keep=[{"sentence": 1, "words": "", "text": "Badger strength."}],
            changes=[change("Cheetah change."), change("Dingo change.", sentence=6, title="Go on")],
            proofreading=[{"notes": slips, "title": "Words", "advice": "Egret pattern."}],
            closing="Ferret closing.",
        )(prompt)

    model.on("Synthesis", letter)


def fields_of(form):
    return {block["label"]["text"]: block for block in form.blocks if block["type"] == "input"}


def save_by_form(school, student, parts, comments, reason, own):
    fields = fields_of(form := school.open(student, "Edit"))
    numbers = {
        words: next(line for line in form.text.splitlines() if words in line).split(".")[0] for words in comments
    }
    options = [option["text"]["text"] for option in fields["Comments to drop"]["element"]["options"]]
    entries = {
        "Comments to drop": [options[int(numbers[words]) - 1] for words, text in comments.items() if not text],
        "Your own comments": "\n".join(
            [f'"laziness" {own}', *(f"Comment {numbers[words]}: {text}" for words, text in comments.items() if text)]
        ),
    }
    assert school.teacher.submit({**parts, **entries, "mark 0": "1", "reason 0": reason}) == {}


def save_by_word(school, student, parts, comments, reason, own, tracked):
    file = InWord(take_a_copy(school, student))
    for label, text in {**parts, "Mark 1": "1", "Reason 1": reason}.items():
        file.type(label, text, tracked)
    for words, text in comments.items():
        comment = next(comment for comment in file.comments if words in comment.text)
        file.reword(comment, text) if text else file.delete(comment)
    school.teacher.click(send_back(school.teacher, file.comment("laziness", own).saved()), "Save 1 review")


def plain(text):
    return text.replace("\u00ad", "")


@pytest.mark.parametrize("way", ["form", "word"])
def test_every_surface_shows_what_was_saved_and_nothing_that_was_dropped(school, way):
    script_a_full_letter(school.model)
    students = [school.add_student(f"Writer {seed}") for seed in range(3)]
    school.announce(
        channel=school.sandbox.add_channel("writers", [school.teacher.id, *(each.id for each in students)]),
        Readings=READING,
        **READ_FIRST,
    )
    for seed, student in enumerate(students):
        chance = random.Random(f"{way} {seed}")
        thread = school.hand_in(student)

        def words(name, chance=chance):
            return f"Mine on {name.lower()} {chance.randrange(1000)}: {chance.choice(ODD_WORDS)} end."

        def edits(names, chance=chance, words=words):
            return {name: chance.choice(["", words(name[:5])]) for name in names if chance.random() < 0.67}

        parts, comments, reason, own = edits(LETTER), edits(COMMENTS), words("the mark"), words("laziness")
        student.open_home()
        assert not any(said[0] in student.everything_seen() for said in LETTER.values())
        if way == "form":
            save_by_form(school, student, parts, comments, reason, own)
        else:
            save_by_word(school, student, parts, comments, reason, own, tracked=seed % 2)

        student.reply(thread, "What should I change first?")
        surfaces = {
            "thread": plain(thread.wait_for("has marked this review").text),
            "file": all_words(thread.wait_for_file("review.docx").data),
            "export": school.export()[student.name]["Edited feedback"],
            "answer": school.model.prompts("ReviewAnswer")[-1],
        }
        school.hand_in(student, draft(2))
        last_letter = school.model.prompts("Synthesis")[-1].partition("<last_letter>")[2].partition("</last_letter>")[0]
        written = [text for text in (*parts.values(), *comments.values(), reason, own) if text]
        kept = [said[0] for label, said in LETTER.items() if label not in parts]
        dropped = [each for label, text in parts.items() if not text for each in LETTER[label]]
        replaced = [*(LETTER[label][0] for label in parts if label != "Sources 1"), *comments]
        for name, shown in surfaces.items():
            gone = [text for text in (*dropped, *replaced) if (name, text) != ("answer", "8 and 10")]  # a reading's
            assert [text for text in gone if text in shown or text in last_letter] == [], (seed, name)
            if name != "answer":
                assert [text for text in (*written, *kept) if text not in shown] == [], (seed, name)
                assert all(f"✎ {text}" in shown for text in (*parts.values(), reason) if text), (seed, name)
                assert not any(f"✎ {text}" in shown for text in kept) and "except where ✎" in shown
        assert last_letter and all(words in surfaces["file"] for words in COMMENTS if words not in comments)


def test_saving_the_form_as_it_opened_changes_no_word(school):
    school.announce()
    thread = school.hand_in(school.student)
    fields = fields_of(school.open(school.student, "Edit"))
    assert fields["Summary"]["element"]["initial_value"] == SUMMARY and all(f["optional"] for f in fields.values())
    school.teacher.submit()

    assert "✎" not in thread.text and "Edited feedback" not in school.export()[school.student.name]
    assert thread.text.count(SUMMARY) == 1 and not school.work(school.student).counting.margin.words


def test_marking_again_replaces_none_of_a_teachers_words_and_home_stops_counting_a_dropped_fault(school):
    school.announce()
    thread = school.hand_in(school.student)
    faults = school.work(school.student).counting.summary.faults
    school.mark(school.student, **{"Summary": "Bold, and one-sided.", "Change 1": "", "reason 1": "Two sources."})
    school.model.on("Synthesis", synthesis(summary="Something else.", changes=[change("Say it again.")]))
    school.reword()
    school.press("Mark again")

    latest = thread.wait_for("Review of draft 1").text
    assert (
        thread.text.count("Review of draft 1") == 3 and "✎ Bold, and one-sided." in latest and "Two sources." in latest
    )
    assert not any(words in latest for words in ("Something else.", "Say it again.", ACTION))
    assert set(school.work(school.student).counting.summary.faults) < set(faults)
    assert "Send back" not in school.open(school.student).buttons


def test_a_long_essay_leaves_the_letter_whole_and_a_letter_too_long_for_slack_is_refused(school):
    school.announce()
    school.hand_in(school.student, "\n\n".join(f"Part {n} follows. {ESSAY}" for n in range(30)))
    form = school.open(school.student, "Edit")
    assert {"Summary", "Change 1", "Closing", "Comment"} <= fields_of(form).keys()
    assert "It is in the Word file." in form.text and school.sandbox.violations == []

    long = dict.fromkeys(["Summary", "Keep 1", "Change 1", "Closing"], "word " * 390)
    assert "Slack has room for 7,000" in str(school.teacher.submit(long))


def test_a_comment_can_go_on_a_paragraph_and_an_answer_keeps_the_comment(school):
    school.announce()
    thread = school.hand_in(school.student)
    school.open(school.student, "Edit")
    assert "no paragraph 40" in school.teacher.submit({"Your own comments": "Paragraph 40: so what?"})["own"]
    assert school.teacher.submit({"Your own comments": "Paragraph 3: so what?", "Comment": "Nearly there."}) == {}
    school.ask(school.student, review := thread.wait_for("so what?"), "Why?")
    school.teacher.click(school.teacher.wait_for("A student's question", "CTEACHERS"), "Edit")

    assert "Your teacher's comments" in review.text
    assert fields_of(school.teacher.form)["Comment"]["element"]["initial_value"] == "Nearly there."
    assert school.teacher.submit() == {"note": "Answer their question here."}


def test_a_teacher_is_told_when_a_colleague_changes_their_marks(school):
    school.announce()
    school.hand_in(school.student)
    school.open(school.student, "Approve")
    school.open(school.student, "Edit", teacher=school.other_teacher)
    school.other_teacher.submit({"mark 0": "1"})

    assert "You gave 13 / 16" in school.teacher.wait_for("has changed your marks").text
