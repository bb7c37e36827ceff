"""What the model is not told of a writer."""

import pytest
from pydantic import BaseModel

from graphs.anonymity.blanking import Writer, without_people
from graphs.prompts import essay_material, tagged
from storage.documents import from_text

BODY = "The late bus leaves before practice ends, and so half of the team walks home in the dark."


def sent(essay, *on_record, question=""):
    prompt = f"{tagged('question', question)}\n\n{essay_material(from_text(essay))}"
    return Writer(lambda: on_record).blank(prompt)


@pytest.mark.parametrize(
    ("heading", "hidden"),
    [
        ("Wanjiru Kamau\nMs Hale\nEnglish 10, Period 3\n12/03/2026\nThe Late Bus", ["Wanjiru Kamau"]),
        ("The Late Bus\nby Wanjiru J. Kamau", ["Wanjiru J. Kamau"]),
        ("KAMAU, Wanjiru (B0048213)\n2025-2026", ["KAMAU, Wanjiru", "B0048213"]),
        ("Name: wanjiru kamau  Candidate no. 4821  Date: 2026-03-12", ["wanjiru kamau", "4821"]),
        ("Wanjiru Kamau | 20-481-177 | w.k@example.edu", ["Wanjiru Kamau", "20-481-177", "w.k@example.edu"]),
        ("Wanjiru Kamau Mr. Hale English 10", ["Wanjiru Kamau"]),
        ("Grace King\nDr Hale\nLincoln High School\nSalt Circle", ["Grace King"]),
        ("José de la Peña and Siobhán O'Neill-Li", ["José de la Peña", "Siobhán O'Neill-Li"]),
        ("姓名：李小明", ["李小明"]),
        ("Grace King", ["Grace King"]),
        ("Walking Home", []),
        ("Haunted by Memories", []),
        ("Why 10,000 Steps Are Too Many", []),
    ],
)
def test_a_heading_loses_its_name_number_and_email_and_keeps_the_rest(heading, hidden):
    assert list(sent(f"{heading}\n\n{BODY}").hidden.values()) == hidden


def test_a_name_that_the_essay_is_about_is_its_title():
    assert not sent("Harriet Tubman\n\nTubman was born a slave. Tubman escaped, and Tubman went back.").hidden
    headed = sent(
        "Harriet Tubman\nWanjiru Kamau\nMs Hale\n\nTubman was born a slave. Tubman fled, and Tubman went back."
    )
    assert list(headed.hidden.values()) == ["Wanjiru Kamau"]
    assert not sent(f"Jane Eyre\n\n{BODY}", question="What does Jane Eyre want?").hidden


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "Zoë Kamau",
            "Mum calls, “Zoe!” I am zoe kamau, or kamau_zoe.",
            "Mum calls, “[name]!” I am [name], or [name].",
        ),
        ("Will Hope", "Will it rain? I hope it will, said Will.", "Will it rain? I hope it will, said [name]."),
        ("Joy So", "Joy\n\nIt rained. So I ran. “So, what?”", "[name]\n\nIt rained. So I ran. “So, what?”"),
        ("May Kamau", "It opened on May 3. Mum said, “Run, May!”", "It opened on May 3. Mum said, “Run, [name]!”"),
        ("Adam Kamau", "Adam Smith met my aunt, Njeri Kamau.", "Adam Smith met my aunt, Njeri [name]."),
        ("Mei Chen", "Sleep helps (Chen, 2020). Thanks, Mei Chen", "Sleep helps (Chen, 2020). Thanks, [name]"),
        ("李 小明", "我是李小明。", "我是[name]。"),
    ],
)
def test_a_known_name_is_blanked_wherever_it_is_the_writers(name, text, expected):
    assert without_people(text, [name]) == expected


class Quoted(BaseModel):
    words: list[str]


def test_a_reply_gets_its_words_back_and_is_cached_without_them(model_server, session):
    session.blank = Writer().blank
    model_server.on("Quoted", {"words": ["I am [NAME2], said NAME1", "[NAME9]"]})
    material = essay_material(from_text(f"Wanjiru Kamau\n\n{BODY} I am Wanjiru, and I walk."))

    first, cached = (session.ask(Quoted, "Quote it.", material) for _ in range(2))
    session.ask(Quoted, "Is it true that Wanjiru walks?")

    assert first.words == cached.words == ["I am Wanjiru, said Wanjiru Kamau", "[NAME9]"]
    assert len(prompts := model_server.prompts("Quoted")) == 2
    assert not any("Wanjiru" in prompt or "Kamau" in prompt for prompt in prompts)
