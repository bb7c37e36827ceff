from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphs.language import language_comments
from graphs.language.memo import once_per_text
from storage.documents import from_text
from tests.graphs.language.essays import CLEAN, SPANISH, WEAK


def comments(text, spelling="any"):
    return language_comments(from_text(text), spelling)


def test_a_clean_essay_gets_no_invented_faults():
    assert comments(CLEAN) == []


@pytest.mark.parametrize(
    ("text", "quote", "topic", "advice"),
    [
        ("We left becuase it rained.", "becuase", "Spelling", "“because”"),
        ("It was a hard desicion for us.", "desicion", "Spelling", "“decision”"),
        ("They dont like it.", "dont", "Apostrophes", "“don't”"),
        ("She ate a apple at noon.", "a", "A, an and the", "“an”"),
        ("Students can learns at home.", "learns", "Verb form", "“learn”"),
        ("He go to work by bus.", "go", "Subject and verb", "“goes”"),
        ("Some people has no car.", "has", "Subject and verb", "“have”"),
        ("There are many reason for this.", "reason", "Singular and plural", "“reasons”"),
        ("We stay because is important to us.", "is", "Missing word", "“it is”"),
        ("It depends of the weather.", "depends of", "Prepositions", "“depends on”"),
        ("We walked to the old mill, it was closed for repairs.", "mill, it", "Comma splice", "two sentences"),
        ("For example we could walk there.", "For example", "Missing comma", "comma"),
        ("They lost there books on the bus.", "there", "Confused words", "“their”"),
        ("The class needs new texetbooks.", "texetbooks", "Spelling", "“textbooks”"),
        ("Tired students gets ill.", "gets", "Subject and verb", "“get”"),
        ("We need someone who have a car.", "have", "Subject and verb", "“has”"),
        ("The school should be build here.", "build", "Verb form", "“built”"),
        ("These problems need to addressed.", "addressed", "Verb form", "“be addressed”"),
        ("The buses are ran by the city.", "ran", "Verb form", "“run”"),
        ("We saw a lot of thing in town.", "thing", "Singular and plural", "“things”"),
        ("It is hard for they to walk.", "they", "Pronouns", "“them”"),
        ("It was a such long day.", "a such", "A, an and the", "“such a”"),
        ("We are loosing sleep.", "loosing", "Confused words", "“losing”"),
    ],
)
def test_a_learners_error_is_named_with_its_fix(text, quote, topic, advice):
    [comment] = comments(text)
    assert (comment.quote, comment.topic) == (quote, topic)
    assert advice in comment.message


@pytest.mark.parametrize(
    "text",
    [
        "My neighbour realised that the colour of the theatre had changed, and my neighbor realized it too.",
        "Kowalczyk and Adebayo met Siobhan in Tbilisi. Oyelaran was there as well.",
        "The sign said “we dont sell no tikets here” in red paint.",
        'The sign said "we dont sell no tikets here" in red paint.',
        "The albedo of the thermohaline region changes with the seasons.",
        "For it to work, there needs to be complete trust, or they will leave en masse.",
        "We rested, for they were tired. It will be fun, and it may be work for some.",
        "Helping students is hard, and if it were easy, everyone would do it.",
        "His will remains a mystery. Does he know? Plan A is the one that she put first.",
        "The point is very clear, and it’s the student’s own.",
        "See https://example.org/teh,page for the rest of it.",
        "Cities should plant trees along every road.\n\nReferences\n\nOkafor, T. (2019). urban treees "
        "and heat. Leeds: Kite.",
    ],
)
def test_what_is_not_the_writers_error_is_left_alone(text):
    assert comments(text) == []


def test_an_assignment_can_ask_for_one_variety_of_spelling():
    text = "The colour of the door matches the color of the gate."
    assert [comment.quote for comment in comments(text, "american")] == ["colour"]
    assert [comment.quote for comment in comments(text, "british")] == ["color"]


def test_repeats_of_one_error_are_one_comment():
    [comment] = comments("Then i left, and i ran until i was home.")
    assert len(comment.repeats) == 2


def test_an_essay_in_another_language_gets_no_english_comments():
    assert comments(SPANISH) == []


def test_nothing_is_printed_from_native_code(capfd):
    comments("We are looking forward to go there, and I look forward to see it. I am looking forward to going.")
    assert capfd.readouterr() == ("", "")


def test_many_threads_get_the_same_comments():
    texts = [f"{WEAK} The end came on day {day}." for day in range(8)]
    with ThreadPoolExecutor(8) as pool:
        found = [[comment.quote for comment in result] for result in pool.map(comments, texts)]
    assert found[0] and all(quotes == found[0] for quotes in found)


def test_parallel_branches_share_one_pass():
    calls = []
    work = once_per_text(2)(calls.append)
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, ["essay"] * 8))
    assert calls == ["essay"]


@given(st.lists(st.sampled_from([*WEAK.split()[:40], "😀", "中文", "İ", "\n", "“", '"', "{x}", ","]), max_size=30))
def test_a_comment_quotes_exactly_its_own_place(pieces):
    document = from_text(" ".join(pieces))
    for comment in language_comments(document):
        assert comment.quote.strip() and comment.quote == document.quote(comment)
