from graphs.guidance.learn import Edit, EditedReview, learn_guidance
from storage.documents import from_text

ESSAY = from_text("My cousin Ravi repairs antique wooden clocks. He is patient.")
EDITS = [
    Edit("summary", "You write with care.", "So what? Tell me why it matters."),
    Edit("margin comment", after="Lovely, Ines.", quote="He is patient."),
    Edit("margin comment", after="More on Ravi, please."),
    Edit("margin comment", before="Add a comma.", quote="clocks"),
]


def learn(session, standing=""):
    return learn_guidance([EditedReview("d1", 1, ESSAY, EDITS)], "Describe someone.", standing, ["Ines Soto"], session)


def test_the_model_sees_each_kind_of_edit_and_can_choose_only_comments_that_are_safe_to_share(model_server, session):
    model_server.on("ProposedGuidance", {"lines": ["Ask why it matters."], "voice": [0, 1, 2, 3, 99]})

    learned = learn(session)

    [prompt] = model_server.prompts("ProposedGuidance")
    assert "Reworded: summary\n  Assistant: You write with care.\n  Teacher (comment 1): So what?" in prompt
    assert "Added: margin comment, on “He is patient.”\n  Teacher: Lovely, [name]." in prompt
    assert "Dropped: margin comment, on “clocks”\n  Assistant: Add a comma." in prompt
    assert learned.comments == {"So what? Tell me why it matters.": "d1"}


def test_there_are_at_most_five_lines_and_none_is_old_or_holds_a_students_words(model_server, session):
    unfit = ["", "Be blunt.", "Praise Ines.", "Ask how he repairs antique wooden clocks.", "Long. " * 100]
    fit = [f"Habit number {number}." for number in range(7)]
    model_server.on("ProposedGuidance", {"lines": [*unfit, fit[0], *fit]})

    assert learn(session, standing="Be blunt.").lines == fit[:5]
