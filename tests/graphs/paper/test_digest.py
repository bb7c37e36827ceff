import re

import pytest

from graphs.paper.digest import digest_of
from graphs.paper.paper_text import PaperText
from storage.documents import PAPER, from_text, read
from tests.support import files
from tests.support.paper_replies import THIN_TEXT, script_paper
from tests.support.studies import HISTORY, TRIAL

OF_THE_TRIAL = [
    ("question", "We aimed to learn whether an evening walk helps older people sleep."),
    ("method", "We randomised 212 adults aged over 70 to a daily walk or to usual care."),
    ("method", "Volunteers were recruited through 14 general practices in Fife, and 212 were enrolled."),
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
def test_a_trial_gives_its_own_results_however_its_abstract_is_set(text):
    assert said(text) == OF_THE_TRIAL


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


def test_a_model_points_and_cannot_pass_off_another_papers_result(session, model_server):
    document = from_text(TRIAL.replace("Poor sleep is common", "Moss et al. (2020) found poor sleep in 40%"))
    number = {document.quote(sentence).split()[0]: sentence.number for sentence in document.sentences}
    findings = [number["Background:"], 999, number["Falls"], number["Falls"]]
    model_server.on("DigestChoice", {"question": [], "method": [-1], "finding": findings, "limitation": []})
    assert said(document, session) == [OF_THE_TRIAL[4]]
    assert "Moss et al." in model_server.prompts("DigestChoice")[0]


def test_a_model_is_sent_a_short_list_of_a_long_paper(session, model_server):
    script_paper(model_server)
    more = "\n\n".join(f"We found that group {n} slept {n}.5% longer than the rest." for n in range(1000))
    said(TRIAL.replace("Discussion", f"Results\n\n{more}\n\nDiscussion"), session)
    [prompt] = model_server.prompts("DigestChoice")
    assert len(prompt) < 6500
    assert all(text in prompt for _, text in OF_THE_TRIAL)


def test_when_the_model_fails_the_wording_chooses_and_the_reader_is_told(run, session, model_server):
    script_paper(model_server)
    model_server.on("DigestChoice", "not JSON")
    paper = run(TRIAL, session).paper
    assert [(point.role, point.text) for point in paper.digest] == OF_THE_TRIAL
    assert paper.can_retry
    assert any("digest was chosen by the paper's wording" in note for note in paper.notes)
