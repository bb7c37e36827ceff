"""Whatever people and models write, a message fits Slack's limits and notifies nobody."""

from hypothesis import given
from hypothesis import strategies as st

from bot.actions.hand_in import Essay
from bot.classroom.assignment_settings import AssignmentSettings
from bot.classroom.marks import Margin, as_given
from bot.features.assignments import forms
from bot.features.assignments import views as assignments
from bot.features.intake import views as intake
from bot.features.library import views as research
from bot.features.marking import views as cases
from bot.features.marking.form_views import Marker, marking_form
from bot.features.papers import views as papers
from bot.features.reviews.receipts import receipt
from bot.features.reviews.views import Shown, answer, body, review_message
from bot.jobs.names import Job, SharedJob
from bot.jobs.views import failed
from bot.reports.editing import Editable
from bot.sandbox.limits import message_errors, notified, view_errors
from graphs.brief.result import Brief
from graphs.claims import Claim, Evidence
from graphs.essay.answers import Answer
from graphs.gate import Issue, Round
from graphs.paper.result import Entity, Mention, Paper
from graphs.review import Comment, Heading, Mark, Point, Review
from graphs.revisions.changes import Changes, Movement
from graphs.rubrics import Criterion, Level, Rubric
from storage.documents import from_text
from storage.library import Source
from storage.records.classwork import Assignment

LOUD = [
    "<!channel>",
    "<!here|here>",
    "@here ",
    "@everyone ",
    "<@U123>",
    "<!subteam^S1>",
    "<https://x|y>",
    "&",
    "*",
    "`",
]
snippets = st.lists(st.sampled_from([*LOUD, "\n", " ", "🙂", "树", "{}"]) | st.text(max_size=8), max_size=6).map(
    "".join
)
texts = st.builds(lambda text, times: text * times, snippets, st.sampled_from([1, 1, 40, 900]))
sizes = st.sampled_from([1, 3, 30])


def check(message):
    assert message_errors(message.text, message.blocks) == []
    assert notified(message.text, message.blocks) == []


def evidence_of(text):
    return Evidence(id="p", quote=text, source=text, page=1, url=f"https://example.org/{text}")


def shown_of(text, size):
    essay = from_text(f"One {text[:3000]} two.")
    issues = [Issue(kind=text, part="step 1", message=text, blocking=True)] * size
    comments = [Comment(start=0, end=3, kind="logic", topic=text, quote=text, message=text)] * size
    review = Review(
        status="escalated",
        max=10,
        marks=[Mark(name=text, score=1, max=5, weight=5, reason=text, flag=text)] * size,
        progress=text,
        summary=text,
        strengths=[Point(text=text, sentences=[1])] * 3,
        next_steps=[Point(text=text, title=text, criterion=text, evidence=[evidence_of(text)])] * 3,
        closing=text,
        headings=dict.fromkeys(Heading, text),
        comments=comments,
        claims=[
            Claim(start=0, end=3, claim=text, sentence=1, verdict="refuted", reason=text, evidence=[evidence_of(text)])
        ]
        * size,
        notes=[text],
        rounds=[Round(number=n, score=0.5, bar=0.9, issues=issues) for n in range(1, 11)],
        open_issues=issues,
        can_retry=True,
    )
    changes = Changes(movement=[Movement(name=text, before=1, after=2)] * size, resolved=comments, still_open=[])
    return Shown(review, essay, teacher_comment=text, changes=changes, for_teacher=True)


@given(texts, sizes)
def test_a_review_and_its_case_keep_their_buttons(text, size):
    shown = shown_of(text, size)
    review = review_message(shown, "run", lead=text, with_rounds=True)
    card = cases.Card("run/0", "question", text, "USTUDENT", text)
    case = cases.card_message(card, body(shown))

    check(review)
    assert message_errors(case.text, case.blocks) == []
    assert notified(case.text, case.blocks) == ["USTUDENT"]
    assert all(any(block["type"] == "actions" for block in message.blocks) for message in (review, case))
    assert view_errors(cases.sheet(card, body(shown), shown.essay)) == []
    editable = Editable(shown.review, shown.essay, as_given(shown.review), Margin())
    assert view_errors(marking_form(Marker(editable, text))) == []


@given(texts, sizes)
def test_an_assignment_and_its_rubric(text, size):
    levels = [Level(points=n, name=text, description=text) for n in range(min(size, 10))]
    rubric = Rubric(title=text, criteria=[Criterion(name=text, description=text, weight=1, levels=levels)] * size)
    terms = AssignmentSettings(question=text)
    assignment = Assignment(id="a", owner="T", name=text, settings=terms.model_dump(), rubric=rubric.model_dump())

    check(assignments.announcement(assignment))
    check(assignments.invitation(assignment, terms))
    check(assignments.preview(assignment, rubric, [text]))
    check(assignments.pick(assignment, [rubric] * size, [text]))
    check(assignments.listing([assignment] * size))
    assert view_errors(forms.assignment_form(text, terms)) == []


@given(texts, sizes)
def test_receipts_answers_papers_briefs_and_readings(text, size):
    entity = Entity(id="e", name=text, type="Method", mentions=[Mention(start=0, end=1, page=n) for n in range(size)])
    paper = Paper(title=text, status="passed", entities=[entity] * size, notes=[text])
    brief = Brief(question=text, status="passed", text=f"A {text}", sources=[evidence_of(text)] * size, notes=[text])

    check(receipt(intake.received(Essay(text, from_text(text), []), [text]), size, None))
    check(failed(text, Job(SharedJob.REVIEW, "id", "lane")))
    check(answer(Answer(text=f"A {text}", quotes=[text] * 3), "run"))
    check(papers.paper_message(paper, "run", below_bar=True))
    check(papers.found(text, [papers.Hit(text, [(text, 1)], entity)] * size))
    check(research.brief_message(brief, "run"))
    check(research.readings([Source(id="s", title=text, url=text, passages=1)] * size, can_remove=True))
