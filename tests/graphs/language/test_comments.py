from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphs.language import language_comments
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
        ("Students can learns at home.", "learns", "Verb form", "plain verb"),
        ("They want to going home.", "going", "Verb form", "plain verb"),
        ("I am agree with the mayor.", "agree", "Verb form", "Change its ending"),
        ("He go to work by bus.", "go", "Subject and verb", "“goes”"),
        ("Some people has no car.", "has", "Subject and verb", "“have”"),
        ("We stayed because they wants tea.", "wants", "Subject and verb", "“want”"),
        ("For example we could walk there.", "For example", "Missing comma", "comma"),
        ("They sat with there books on the bus.", "there", "Confused words", "“their”"),
        ("The bus is slower then the tram.", "then", "Confused words", "“than”"),
        ("We are loosing sleep.", "loosing", "Confused words", "“losing”"),
        ("He could of been there.", "of", "Confused words", "“have”"),
        ("I think its a fair price.", "its", "Confused words", "“it’s”"),
        ("The class needs new texetbooks.", "texetbooks", "Spelling", "“textbooks”"),
        ("We saw the the old mill.", "the the", "Extra word", "twice"),
        ("We bought eggs,milk and tea.", "eggs,milk", "Spaces around punctuation", "space after"),
        ("We waited. the bus was late.", "the", "Capital letters", "capital"),
        ("It helps alot in winter.", "alot", "One word or two", "“a lot”"),
        ("On Sundays he dose the washing.", "dose", "Confused words", "“does”"),
        ("My aunt dont drive.", "dont", "Apostrophes", "“doesn't” after one person"),
        ("The trip will take a lots of time.", "lots", "Singular and plural", "Write “lot”,"),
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


def test_a_misspelling_with_two_likely_corrections_gets_neither():
    [comment] = comments("It is hard to pick a carrer at sixteen.")
    assert comment.message == "Check the spelling of “carrer”."


def test_a_verb_gets_no_ending_that_books_never_give_it_there():
    assert comments("He star to save money.") == []


def test_style_is_left_to_a_reader():
    assert comments("It was just so good and " * 90 + "it was over, due to the fact that it rained.") == []


def test_an_assignment_can_ask_for_one_variety_of_spelling():
    text = "The colour of the door matches the color of the gate."
    assert [comment.quote for comment in comments(text, "american")] == ["colour"]
    assert [comment.quote for comment in comments(text, "british")] == ["color"]


def test_no_word_is_guessed_for_another_varietys_spelling():
    [comment] = comments("We painted the shed gray last year.", "british")
    assert comment.message == "This assignment asks for British spelling. Look up how that spells “gray”."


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


@given(st.lists(st.sampled_from([*WEAK.split()[:40], "😀", "中文", "İ", "\n", "“", '"', "{x}", ","]), max_size=30))
def test_a_comment_quotes_exactly_its_own_place(pieces):
    document = from_text(" ".join(pieces))
    for comment in language_comments(document):
        assert comment.quote.strip() and comment.quote == document.quote(comment)
