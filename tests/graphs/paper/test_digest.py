import re

import pytest

from bot.reports.digests import by_role
from graphs.paper.digest import digest_of
from graphs.paper.paper_text import PaperText
from storage.documents import PAPER, from_text, read
from tests.support import files
from tests.support.model_server import Failure
from tests.support.paper_replies import THIN_TEXT, digest_choice, script_paper
from tests.support.studies import HISTORY, TRIAL

OF_THE_TRIAL = [
    ("abstract", "Poor sleep is common in later life."),
    ("abstract", "Exercise improves sleep in 60% of younger adults."),
    ("question", "We aimed to learn whether an evening walk helps older people sleep."),
    ("method", "We randomised 212 adults aged over 70 to a daily walk or to usual care."),
    ("finding", "Walkers slept 24 minutes longer than controls (95% CI 11 to 37)."),
    ("finding", "Falls did not differ between the groups."),
    ("limitation", "The walkers knew their group, so we cannot rule out an effect of expectation."),
]


def said(text, session=None):
    document = from_text(text) if isinstance(text, str) else text
    points, _ = digest_of(PaperText(document), session)
    assert all(document.quote(point) == point.text for point in points)
    return [(point.role, point.text) for point in points]


@pytest.mark.parametrize(
    "text",
    [
        TRIAL,
        re.sub(r"^(Background|Methods|Results): ", "\\1\n\n", TRIAL, flags=re.MULTILINE),
        re.sub(r"\n\n(Methods|Results): ", r" \1: ", TRIAL),
        re.sub(r"^\w+(?=:|$)", lambda word: word[0].upper(), TRIAL, flags=re.MULTILINE),
        TRIAL.replace("Abstract\n\n", ""),
    ],
    ids=["labels", "labels on their own lines", "one paragraph", "capitals", "no heading"],
)
def test_a_trial_gives_its_abstract_in_order_however_it_is_set(text):
    assert said(text) == OF_THE_TRIAL


@pytest.mark.parametrize("opening", ["Bees\n\n", "", "Bees\n\nSummary\n\n"])
def test_an_abstract_is_known_by_its_labels_whatever_heads_it(opening):
    parts = {
        "Aims": ("question", "To learn what feeds bees."),
        "Background/context": ("abstract", "Clover is sown less than it was."),
        "Study setting": ("abstract", "The farms lay in Kent."),
        "ANIMALS/METHODS": ("method", "Bees were counted in ten fields."),
        "Results": ("finding", "Clover fields held twice as many bees."),
        "Conclusions": ("abstract", "Farmers should sow it."),
    }
    abstract = "".join(f"{label}\n\n{text}\n\n" for label, (_, text) in parts.items())
    assert said(f"{opening}{abstract}Results\n\nIt rained on most days.") == list(parts.values())


def test_a_history_has_an_argument_and_no_limitations():
    assert [(role, text[:16]) for role, text in said(HISTORY)] == [
        ("question", "This article exa"),
        ("method", "Drawing on the l"),
        ("finding", "I argue that sal"),
    ]


@pytest.mark.parametrize(
    "claim",
    [
        "This essay argues instead that salt",
        "This article, however, contends that salt",
        "I argue, by contrast, that salt",
        "My central claim is that salt",
        "Salt, I argue,",
    ],
)
def test_an_argument_is_found_however_it_is_put(claim):
    points = said(HISTORY.replace("I argue that salt, and not cash,", claim))
    assert [text for role, text in points if role == "finding"] == [f"{claim} was the usual security for a loan."]


def test_what_is_no_study_has_no_digest():
    assert said(THIN_TEXT) == []


def test_each_sentence_has_its_page():
    filler = "The road was long and the day was wet.\n\n" * 90
    document = read("trial.pdf", files.pdf(TRIAL.replace("Discussion", f"{filler}Discussion")), PAPER)
    points, _ = digest_of(PaperText(document))
    assert all(point.text in document.quote(document.pages[point.page - 1]) for point in points)
    assert points[0].page == 1 < points[-1].page


def test_the_abstract_is_shown_in_order_with_its_names_whole():
    sentences = ["Queens of B. t. audax fly early.", "We found that this was so in Kent.", "We should sow more clover."]
    points, _ = digest_of(
        PaperText(from_text(f"Bees\n\nAbstract\n\n{' '.join(sentences)}\n\nKeywords: bees and clover."))
    )
    assert [point.role for point in points] == ["abstract", "finding", "abstract"]
    assert [(label, [point.text for point in shown]) for label, shown in by_role(points)] == [("Abstract", sentences)]


def test_with_no_abstract_only_sentences_that_stand_alone_are_given():
    text = "Bees\n\nResults\n\nQueens might drift. We found no sign that this was so. We found that clover fed bees."
    assert said(text) == [("finding", "We found that clover fed bees.")]


def test_a_model_can_only_point_at_sentences_and_each_once(session, model_server):
    document = from_text(TRIAL)
    [falls] = [sentence.number for sentence in document.sentences if document.quote(sentence).startswith("Falls")]
    model_server.on(
        "DigestChoice", {"question": [], "method": [-1], "finding": [999, falls, falls], "limitation": [falls]}
    )
    assert said(document, session) == [("finding", "Falls did not differ between the groups.")]


@pytest.mark.parametrize(("context", "results"), [(100_000, 300), (6000, 30)])
def test_a_model_sees_the_abstract_and_as_much_of_the_results_as_it_can_hold(session, model_server, context, results):
    model_server.on("DigestChoice", lambda p: Failure(400, "context size") if len(p) > context else digest_choice(p))
    rows = [f"The people of street {n} kept to the usual hours." for n in range(300)]
    opening = "\n\n".join(f"Sleep has been studied in town {n} for years." for n in range(1000))
    text = TRIAL.replace("Methods\n", f"{opening}\n\nMethods\n").replace(
        "Discussion", "\n\n".join(["Results", *rows, "Discussion"])
    )
    assert OF_THE_TRIAL[4] in said(text, session)
    prompt = model_server.prompts("DigestChoice")[-1]
    assert all(text in prompt for text in [*(text for _, text in OF_THE_TRIAL), *rows[:results]])


def test_when_the_model_fails_the_abstract_stands_in_and_the_reader_is_told(run, session, model_server):
    script_paper(model_server)
    model_server.on("DigestChoice", "not JSON")
    paper = run(TRIAL, session).paper
    assert [(point.role, point.text) for point in paper.digest] == OF_THE_TRIAL
    assert paper.can_retry
    assert any("digest was made without the model" in note for note in paper.notes)
