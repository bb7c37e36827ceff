import pytest

from graphs.guidance.student_words import StudentWords
from storage.documents import from_text

QUESTION = "Describe a place that changed how you see the world. Use the “so what” test."
ESSAY = (
    "Tendai drove us to the reservoir. My aunt Rose kept bees behind the old bakery, and so what if they stung? "
    "It is a place that changed how I see things. In the end we sold the hives."
)
WORDS = StudentWords([from_text(ESSAY)], ["Zoë O'Brien", "Hope Lin-Baker", "Will Ng"], QUESTION)


@pytest.mark.parametrize(
    "comment",
    [
        "Good, Zoë!",
        "nice work, zoe",
        "Ms O'Brien, see me.",
        "Hope's ending is the model here.",
        "Well done, Will.",
        "Ask Ng about this.",
        "Who is Tendai?",
        "What did Rose say?",
        "Say more about how she KEPT BEES behind the shop.",
        "Is “stung” the word?",
        "Why 'old bakery'?",
    ],
)
def test_a_students_name_or_words_are_found(comment):
    assert WORDS.appear_in(comment)


@pytest.mark.parametrize(
    "comment",
    [
        "I hope that you will cut this. It's slow, isn't it?",
        "Now apply the “so what” test.",
        "Is this really a place that changed how you think?",
        "In the end we need a claim.",
        "Show me, and don't “tell” me.",
    ],
)
def test_ordinary_words_and_the_questions_are_nobodys(comment):
    assert not WORDS.appear_in(comment)


def test_a_name_is_found_in_a_script_with_no_spaces():
    words = StudentWords([], ["王小明"], QUESTION)

    assert words.appear_in("王小明同学，请再想想。") and not words.appear_in("请再想想。")


@pytest.mark.parametrize(
    "said", ["Développe « left home »", "Was heißt „left home“?", "「left home」とは", "Well done, Tilda."]
)
def test_any_languages_quotation_marks_and_a_part_of_a_joined_name_count(said):
    words = StudentWords([from_text("That was the year my sister left home.")], ["marshtilda"], "")

    assert words.appear_in(said) and not words.appear_in("Say more about why.")
