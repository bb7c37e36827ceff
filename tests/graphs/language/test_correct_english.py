"""Correct English gets no correction, and the errors beside it are still found."""

import pytest

from graphs.language import language_comments, without
from graphs.marking import measure
from storage.documents import from_text, read

SLIPS = "It was late in the year, and most of the town had gone home. We dont recieve the leter."
SLIPPED = ["dont", "recieve", "leter"]

CORRECT = {
    "borrowed": [
        "The doctrine of stare decisis binds the court, and the order was ultra vires.",
        "Ceteris paribus, prices fall, and the same holds mutatis mutandis for wages.",
        "The treaty was a fait accompli, and the land was declared terra nullius.",
        "It was an ex parte order, given per incuriam to a man with no locus standi.",
        "Her joie de vivre was the raison d’être of the club.",
    ],
    "species": [
        "The dog, Canis lupus familiaris, is no kin to Vulpes vulpes or Felis catus.",
        "Both E. coli and S. aureus grew, but B. subtilis did not.",
        "Turdus merula sings at dawn. Erithacus rubecula hides in Urtica dioica.",
    ],
    "rare words": ["The stellate cells lie in clastic rock, and their affective states are unknown."],
    "articles": [
        "A European heir paid a one-off fee for an hour at a university with an MRI scanner.",
        "It was an historic day for a Ukrainian, an Uzbek and a ewe.",
        "An X-ray, an mRNA vaccine, an nth try, a UN envoy and a NASA probe appeared.",
        "Option a involves less work for an IT worker.",
    ],
    "nouns like verbs": [
        "The general will prevailed, and the sheer will of elected officials faded.",
        "Military might depends on money, but the tin can rusted.",
        "The sale will not be complete until they have complete control.",
        "We ignore the debts that we have to banks.",
        "He did complicated drawings until he was broke.",
    ],
    "small first letters": [
        "We agree. de Gaulle did not. al-Khwarizmi was wiser. d'Alembert knew.",
        "We agree. t-tests show it. mRNA decays. n = 30 was enough.",
        "We agree. danah boyd argues that teens care. hooks (1994) calls it freedom.",
        "We agree. bell hooks disagrees, and so does k.d. lang.",
    ],
    "abbreviations": [
        "The dept. head earns approx. twice the avg. wage, excl. bonuses.",
        "Add 2 tsp. salt and 1 gal. water to a nine in. pan, at a max. temp. of 30 deg. or less.",
        "The environ. agency and the agric. board spent 40 mins on it.",
    ],
    "subjunctives": [
        "It is essential she leave, lest he lose more support.",
        "The judge ordered that, before the trial, she surrender her passport.",
        "We suggest he try again, on condition that she have a say.",
    ],
    "other subjects": ["The Times is a paper. AIDS has spread. The teacher and he have met."],
    "one thing after a plural": [
        "There was three weeks' rain, and there is a lot of people's time in it.",
        "There is two-way traffic, and there was three feet of snow.",
    ],
    "other quotation marks": ["One wrote „she have none“ and the other « we was cold » in reply."],
    "modals": [
        "She dare not look. He need only ask. It need not end.",
        "They would of their own free will stay, and we must of necessity leave.",
    ],
    "formulae": [
        "So lim _(n→∞) cosx is found, with 3 mol of salt, and dy/dx = kx + cy.",
        "We take $\\operatorname{var} xs$ from sd(xs, ys), where i is the row. Let a equal one.",
        "We set maxiter = 9 in pd.concat, since maxiter is slow.",
    ],
    "other languages": [
        "My uncle would sigh, wer nicht mit der Zeit geht, der muss im Winter frieren, and go back to his paper.",
        "The song begins quando i bambini dormono tutti insieme nella notte, and it never gets louder.",
    ],
    "words as words": ["It comes from the Latin word portare, and the French verb danser is in it too."],
    "new and derived words": [
        "We swap gifs and plushies, and talk of adhd and improv.",
        "The minoritized pupils were deskilled, and the racialized data were debiased.",
        "He got a faceful of snow.",
        "Such ontologies are fixed a priori.",
    ],
    "verse": ["The tide came over the wall, And we were not at home."],
    "there and self": ["We get there hours early, and there seems to be time to mend my self-respect."],
    "questions": ["Where has she come from? How had he become so rich?"],
    "capitals": ["NOTES FROM SOUTH KOREA AND NEW GUINEA are kept in a box."],
    "nouns that open like verbs": [
        "The price of make believe is high, and the rise of think pieces is clear.",
        "Our chief focus in this chapter is rent.",
    ],
    "citations": ["Rents rose (Mbeki et. al., 2011), as Dunn et. al. had feared."],
    "matters of taste": [
        "First you count the mosquitos. However he did it, it worked. Therefore I agree.",
        "Lastly comes the question of the various software that we use.",
    ],
}


def flagged(document):
    places = sorted((p.start, p.end) for c in language_comments(document) for p in (c, *c.repeats))
    return [document.text[start:end] for start, end in places]


@pytest.mark.parametrize("text", [text for texts in CORRECT.values() for text in texts])
def test_only_the_errors_beside_it_are_flagged(text):
    assert flagged(from_text(f"{text} {SLIPS}")) == SLIPPED


@pytest.mark.parametrize(
    ("text", "errors"),
    [
        ("It was a honest answer from an farmer in an car with a old map.", ["a", "an", "an", "a"]),
        ("We got x = 3 becuase i guessed. It cost $5 and we recieved 6$.", ["becuase", "i", "recieved"]),
        ("We waited. the bus was late. I like maps. it is fun.", ["the", "it"]),
        ("It is important because he go there. I suggest it, but she take the bus.", ["go", "take"]),
        ("Churchill belives in the famus man, and our frend says so.", ["belives", "famus", "frend"]),
        (
            "She paid it into my banck acount on a speshial ocasion last year.",
            ["banck", "acount", "speshial", "ocasion"],
        ),
    ],
)
def test_an_error_that_looks_like_an_exception_is_flagged(text, errors):
    assert flagged(from_text(text)) == errors


def test_an_abbreviation_ends_no_sentence():
    assert len(from_text("The shelf, incl. its 9 in. rail, took 2 hrs. to build. we were tired.").sentences) == 2


def test_a_block_quotation_is_neither_corrected_nor_counted():
    own = "The cook kept a diary on the voyage, and we can still read it in the town. She wrote:"
    essay = f"{own}\n\n> i dont no wen we lands and the men is sik\n\nwhich shows her fear. Few of the leters survive."
    document = read("diary.md", essay.encode())

    assert flagged(document) == ["leters"]
    assert measure(without(document, document.sentences[:1])).errors == {"Spelling": 1}
    assert measure(document).errors == {"Spelling": 1}


def test_a_key_held_down_is_not_looked_up():
    assert flagged(from_text(f"The bell went {'o' * 200}h. {SLIPS}")) == SLIPPED


@pytest.mark.parametrize("joint", ["\n\n", " "], ids=["a paragraph a line", "run together"])
@pytest.mark.parametrize(
    "lines",
    [
        ["import scipy", "def mid(vals):", "for i in vals:", "tot += abs(i)", "return tot"],
        ["int idx;", "for (int i = 0; i < argc; i++) {", "printf(fmt, argv[i]);", "}"],
        ["library(dplyr)", "fitt <- lm(wt ~ mpg, mtcars)", "# teh slope", "coef(fitt)"],
        ["$ cd srv", "$ ffmpeg -i clip.mov | wc"],
    ],
    ids=["Python", "C", "R", "shell"],
)
def test_a_listing_is_neither_corrected_nor_counted(lines, joint):
    before, after = (
        "We wanted to find the middle of the list, so we ran the programm below:",
        "Then i saw that it was right.",
    )
    document = from_text(f"{before}\n\n{joint.join(lines)}\n\n{after} {SLIPS}")

    assert flagged(document) == ["programm", "i", *SLIPPED]
    assert sum(measure(document).errors.values()) == 5


def test_lists_are_read_and_headings_tables_and_code_are_not():
    essay = (
        "# Why we beleive it\n\nThe town has three reasons to keep the ferry running.\n\n"
        "- We recieve the post by it.\n- It is cheap.\n\n"
        "| Year | Note |\n|---|---|\n| 2020 | we dont know |\n\n```\nprint the the total\n```\n"
    )
    assert flagged(read("ferry.md", essay.encode())) == ["recieve"]
