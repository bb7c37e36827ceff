import pytest

from tests.graphs.citations.conftest import HEDGES, OAKES
from tests.support import files

DIFFERS = "Quotation differs from the reading"


def citing(words, entry=OAKES, author="Oakes (2018)"):
    return f'Hedges\n\nWe should keep them. {author} writes that "{words}" (p. 41).\n\nReferences\n\n{entry}'


@pytest.mark.parametrize(
    "words",
    [
        "old hedges shelter far more kinds of beetle",
        "farmers who cut them every third winter . . . seldom lose any crop",
        "Farmers who cut [hedges] every third winter […] seldom lose any crop.",
        "[a] hedge that is laid by hand can stand for two centuries,",
        "it slow[ed] the water that runs off a ploughed slope [sic]",
        "seldom lose any crop. A hedge that is laid by hand",
    ],
)
def test_a_quoters_liberties_are_no_alteration(words, faults):
    assert faults(citing(words)) == []


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("rather than every year, never lose any crop", "You have “never” for “seldom”."),
        ("a hedge that is laid by hand can stand for three centuries", "You have “three” for “two”."),
        ("old hedges shelter more kinds of beetle than the fields", "You have left out “far” with no ellipsis."),
        ("it greatly slows the water that runs off a ploughed slope", "You have added “greatly”."),
    ],
)
def test_an_altered_quotation_is_set_beside_the_reading(words, said, comments):
    [comment] = comments(citing(words))

    assert (comment.topic, comment.quote) == (DIFFERS, words)
    assert comment.message.startswith(f"{said} “What the hedges hold” has: “")


def test_a_pdf_gives_its_page_and_its_line_ends_alter_nothing(shelf, comments):
    pages = HEDGES.replace("A hedge that", "\fA hedge that")
    shelf.of("paged").add_file("Oakes 2018.pdf", files.pdf(pages), owner="T1")

    [comment] = comments(citing("it stops the water that runs off a ploughed slope"), course="paged")

    assert ", p. 2 has: “it slows the water that runs off a ploughed slope”" in comment.message
    assert (
        comments(
            citing("far more kinds of beetle than the fields on either side. Farmers who cut them"), course="paged"
        )
        == []
    )


def test_a_quotation_is_missed_only_in_a_source_that_the_library_has(faults):
    words = "bats steer by the line of the tallest trees"

    assert faults(citing(words)) == [("Quotation not found", words)]
    assert faults(citing(words, "Pryce, J. (2009). Bats by night. Avon Press.", "Pryce (2009)")) == []


def test_a_readings_words_need_marks_or_a_citation(comments, faults):
    words = "A hedge that is laid by hand can stand for two centuries, and it slows the water"

    [close] = comments(f"We should keep them. {words} too.")

    assert (close.topic, close.quote) == ("Close to a reading", words) and "Quote it and cite it" in close.message
    assert faults(f'We should keep them. "{words}."') == [("Quotation with no citation", f"{words}.")]
    assert faults(f"We should keep them. {words} (Oakes, 2018).\n\nReferences\n\n{OAKES}") == []
    assert faults(f"{words}. I agree with that, and would keep them.", f"“{words}.” Discuss.") == []


def test_another_courses_reading_is_never_shown(comments):
    essay = citing("rather than every year, never lose any crop")

    assert comments(essay, course="another") == [] != comments(essay)


BATS = "bats steer by the line of the tallest trees"


@pytest.mark.parametrize(
    "sentence",
    [
        'My uncle used to say "{}," and Oakes (2018) would agree.',
        'Oakes (2018) dismisses the saying "{}" as folklore.',
        'Oakes (2018) counts beetles, and I asked ten farmers whether "{}" is true.',
        'Most walkers think "{}," but hedges matter more (Oakes, 2018, p. 41).',
        'Oakes (2018) argues that hedges matter, but foresters claim "{}."',
        'Oakes (2018) shows that my uncle was wrong to say "{}."',
        'Oakes (2018) argues against the idea that "{}."',
        'Oakes (2018) never says that "{}."',
        'When the warden told us "{}," Oakes (2018) came to mind.',
        'Our guide said that "{}" (cf. Oakes, 2018).',
        'Pryce says that "{}," unlike Oakes (2018).',
    ],
)
def test_words_that_only_share_a_sentence_with_a_citation_are_not_missed(sentence, faults):
    assert faults(f"Hedges\n\n{sentence.format(BATS)}\n\nReferences\n\n{OAKES}") == []


@pytest.mark.parametrize(
    "sentence",
    [
        'It seems that "{}" (Oakes, 2018).',
        'It seems that "{}" in late summer (Oakes, 2018, p. 41).',
        'Oakes (2018) also argues that at dusk "{}."',
        'According to Oakes (2018), "{}."',
        'As Oakes (2018, p. 41) puts it, "{}."',
        'In Oakes’s (2018) words, "{}."',
        '"{}," Oakes (2018) insists.',
        '"{}," writes Oakes (2018).',
        'Oakes (2018) writes that "{}," but Dracula (1897) has other ideas.',
        'Oakes says that "{}" when it is dark (41).',
    ],
)
def test_words_that_are_given_to_the_source_are_missed(sentence, faults):
    [(topic, quote)] = faults(f"Hedges\n\n{sentence.format(BATS)}\n\nReferences\n\n{OAKES}")

    assert (topic, quote.rstrip(".,")) == ("Quotation not found", BATS)


def test_a_reading_is_known_by_its_doi(shelf, comments):
    signed = HEDGES.replace("Rhiannon Oakes, 2018", "doi:10.5555/hedge.12")
    shelf.of("doi").add_file("scan.txt", signed.encode(), owner="T1", title="Week 3")
    entry = "Oakes, R. (2018). On field edges. Field Studies, 12(3), 40–52."
    made_up = "every farmer should be paid to plant willow beside the road"

    assert comments(citing(made_up, entry), course="doi") == []
    [comment] = comments(citing(made_up, f"{entry} https://doi.org/10.5555/hedge.12"), course="doi")
    assert "could not find these words" in comment.message
