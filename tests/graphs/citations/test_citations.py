import re

import pytest

from graphs.citations.entries import read_entries, read_entry
from graphs.facts.rules import checkable
from storage.documents import from_text, read
from tests.support import files

APA = """Hedges and Fields

{}

References

Oakes, R. (2018). What the hedges hold. Field Studies, 12(3), 40–52.

van der Berg, L., Achebe, T., & Müller, K. (2020). Runoff on slopes. Soil, 4(1), 1–9. https://doi.org/10.5555/soil.41.

World Wildlife Fund. (2021). Farmland birds. https://example.org/birds/2019
"""
SOUND = "Oakes (2018) counts beetles. Water slows (van der Berg et al., 2020). Birds nest (World Wildlife Fund, 2021)."
MLA = """Hedges and Fields

{}

Works Cited

Oakes, Rhiannon. "What the Hedges Hold." Field Studies, vol. 12, no. 3, 2018, pp. 40-52.

"Farmland Birds in Decline." Country News, 4 May 2021, example.org/birds.
"""
NUMBERED = """Hedges and Fields

{}

References

[1] R. Oakes, "What the hedges hold," Field Studies, vol. 12, pp. 40-52, 2018.

[2] T. Achebe, Runoff on Slopes. Leeds: Tarn Press, 2020.

[3] K. Muller and J. Day, "Farmland birds," Bird Notes, vol. 2, pp. 1-9, 2021.
"""
NOTES = """Hedges and Fields

Hedges shelter beetles.¹ They also last.² Water slows behind them.³

Notes

1. Rhiannon Oakes, What the Hedges Hold (Leeds: Tarn Press, 2018), 41.

2. Ibid., 44.

3. {}

Bibliography

Achebe, Tom. Runoff on Slopes. York: Ouse Books, 2020.

Oakes, Rhiannon. What the Hedges Hold. Leeds: Tarn Press, 2018.
"""
NO_ENTRY, NEVER_CITED, YEAR = "Citation with no entry", "Entry never cited", "Year differs"
NOT_LISTED = "Name and year not in the list"


@pytest.mark.parametrize(
    ("text", "author", "year", "title"),
    [
        ("Oakes, R., & Day, J. (2018a). Hedges. Field, 1, 2–9.", "Oakes", 2018, "Hedges"),
        (
            'Oakes, Rhiannon. "Hedges in 1900." Field, vol. 1, 2018. Accessed 2 May 2024.',
            "Oakes",
            2018,
            "Hedges in 1900",
        ),
        ("Oakes, R. and Day, J. (2018) ‘Old hedges’, Field, 1(2), pp. 1990–1999.", "Oakes", 2018, "Old hedges"),
        ("[4] R. K. Oakes and J. Day, “Old hedges,” Field, vol. 1, 2018.", "Oakes", 2018, "Old hedges"),
        ("4. Oakes RK, Day J. Old hedges. Field. 2018;1(2):3-9.", "Oakes", 2018, "Old hedges"),
        ("de la Cruz, M. (n.d.). Old hedges. https://example.org/2019", "de la Cruz", None, "Old hedges"),
        (
            "Office for National Statistics (2022) Land use. London: ONS.",
            "Office for National Statistics",
            2022,
            "Land use",
        ),
    ],
)
def test_an_entry_is_read_in_any_style(text, author, year, title):
    entry = read_entry(text)

    assert (entry.author, entry.year, entry.title) == (author, year, title)


@pytest.mark.parametrize("name", ["essay.txt", "essay.docx", "essay.pdf"])
def test_a_list_is_the_same_in_any_file(name, faults):
    text = APA.format(SOUND)
    essay = read(name, {"txt": str.encode, "docx": files.docx, "pdf": files.pdf}[name[6:]](text))

    assert [(e.author, e.year, e.doi) for e in read_entries(essay)] == [
        ("Oakes", 2018, ""),
        ("van der Berg", 2020, "10.5555/soil.41"),
        ("World Wildlife Fund", 2021, ""),
    ]
    assert essay.words == len(f"Hedges and Fields {SOUND}".split())
    assert faults(essay) == []


@pytest.mark.parametrize(
    "essay",
    [
        APA.format("Much is known (see Oakes, 2018, pp. 41–42; Van der Berg et al., 2020; WWF, 2021)."),
        APA.format("Oakes’s (2018) count and van der Berg and colleagues (2020) agree (World Wildlife Fund 2021: 4)."),
        APA.format(f"{SOUND} The Enclosure Act (1773) and the film Kes (1969) show this (see Figure 2), as in (1945)."),
        APA.format(f"{SOUND} Cutting is cheap (Pryce, 2009, as cited in Oakes, 2018)."),
        APA.format(f"{SOUND} It is hard work (J. Pryce, personal communication, May 4, 2022)."),
        APA.format(f"{SOUND} The treaty (Paris, 2015) and Hurricane Sandy (2012) matter. Toy Story (1995) amuses."),
        APA.format(f"{SOUND} Bambi (1972) made people love deer, and Watership Down (1978) shows that rabbits fight."),
        APA.format(f"{SOUND} Pryce (1990), as cited in Oakes (2018), found bats."),
        APA.format(f"{SOUND} Pryce and Day (1990) found bats (as cited in Oakes, 2018)."),
        APA.format(f"{SOUND} Oakes (2002) found bats (quoted in van der Berg et al., 2020)."),
        APA.format(f"{SOUND} Oakes (2018) cites Pryce et al. (1990) for this."),
        MLA.format('Beetles thrive (Oakes 41; "Farmland Birds"). So do sites of special interest (SSSIs).'),
        NUMBERED.format(
            "Hedges matter [1], [2], [3]. Talks were held on bats (Oakes, 2011) and on badgers (TB, 2016)."
        ),
        NUMBERED.format("Hedges matter (1), for twelve (12) reasons (2,3)."),
        MLA.format('Oakes counts beetles (41). Birds have gone ("Farmland Birds"), in Kent (England) too.'),
        NUMBERED.format("Hedges matter [1]–[3], on a scale of [0, 1] at least [2, p. 96]."),
        NUMBERED.format("Hedges matter.¹,² Birds need 4 m² each.³"),
        NOTES.format("Tom Achebe, Runoff on Slopes (York: Ouse Books, 2020), 7."),
        'My uncle (Tom, 54) said, "you never know what a hedge is hiding." We moved there (in 2019) from Leeds.',
        "Dracula (1897) is scarier than Frankenstein (1818), and Smith (2019) agrees.",
    ],
)
def test_sound_citing_and_no_citing_get_no_comment(essay, faults):
    assert faults(essay) == []


@pytest.mark.parametrize(
    ("essay", "topic", "quote"),
    [
        (APA.format(f"{SOUND} Bats follow them (Pryce, 2009)."), NOT_LISTED, "(Pryce, 2009)"),
        (APA.format(f"{SOUND} Pryce and Day (2009) found bats."), NO_ENTRY, "Pryce and Day (2009)"),
        (APA.format(f"{SOUND} Johnson (2019) argues so."), NO_ENTRY, "Johnson (2019)"),
        (APA.format(f"{SOUND} According to Johnson (2019), it is so."), NO_ENTRY, "Johnson (2019)"),
        (APA.format(f"{SOUND} Day (1990) found bats (as cited in Pryce, 2009)."), NO_ENTRY, "(as cited in Pryce"),
        (APA.format(f"{SOUND} Owls are rare (RSPB, 2017)."), NOT_LISTED, "(RSPB, 2017)"),
        (APA.format(SOUND.replace("(2018)", "(2016)")), YEAR, "Oakes (2016)"),
        (APA.format(SOUND.replace("Oakes", "Oaks")), "Name differs", "Oaks (2018)"),
        (APA.format(SOUND.partition(". ")[2]), NEVER_CITED, "Oakes, R. (2018)"),
        (
            APA.format(f'{SOUND}\n\nOne study found that "bats steer by the line of a hedge".'),
            "Quotation with no citation",
            "bats steer",
        ),
        (
            MLA.format('Beetles thrive (Oakes 41), birds less ("Farmland Birds"), and bats (Pryce 7).'),
            NO_ENTRY,
            "(Pryce 7)",
        ),
        (MLA.format("Beetles thrive (Oakes 41)."), NEVER_CITED, '"Farmland Birds'),
        (NUMBERED.format("Hedges matter [1-3], and to bats [5]."), NO_ENTRY, "[5]"),
        (NUMBERED.format("Hedges matter [1], [3]."), NEVER_CITED, "[2] T. Achebe"),
        (NOTES.format("Oakes, Hedges, 50."), NEVER_CITED, "Achebe, Tom"),
        (NOTES.format("Tom Achebe, Runoff on Slopes (York: Ouse Books, 2002), 7."), YEAR, "3. Tom Achebe"),
        ("Beetles thrive (Oakes, 2018). Bats follow hedges (Pryce, 2009).", "No list of sources", "(Oakes, 2018)"),
    ],
)
def test_one_fault_gets_one_comment(essay, topic, quote, faults):
    [(found, quoted)] = faults(essay)

    assert (found, quoted[: len(quote)]) == (topic, quote)


@pytest.mark.parametrize(
    ("group", "first_use", "initials"),
    [
        ("Wild Otter Network", "(Wild Otter Network [WON], {})", "WON"),
        ("Hedge and Orchard Workers", "(Hedge and Orchard Workers [HOW], {})", "HOW"),
        ("Council for Rural Land and Water", "the Council for Rural Land and Water (CRL, {})", "CRL"),
        ("National Hedge Survey", "the National Hedge Survey (NAHSU, {})", "NAHSU"),
    ],
)
def test_a_groups_initials_lead_to_its_entry(group, first_use, initials, faults):
    essay = f"Hedges\n\nSo says {first_use.format(2020)}. They last ({initials}, {{}}).\n\nReferences\n\n"
    essay += f"{group}. (2020). Old hedges. https://example.org/hedges"

    assert faults(essay.format(2020)) == []
    assert faults(essay.format(2002)) == [(YEAR, f"({initials}, 2002)")]


@pytest.mark.parametrize(
    "passage",
    [
        '"Shut the gate before the cows get into the lane," said the farmer.',
        'The form has a line such as:\n\n"the hedge was last cut in the winter of that year"',
        "We used the ‘hedge-finder-large-second-edition-with-maps’ model.",
        '# One study found that "bats steer by the line of a hedge"',
        "```\nwidths = grid(Pryce, 2009)\n```",
    ],
)
def test_dialogue_examples_headings_and_code_need_no_citation(passage, faults):
    assert faults(read("essay.md", APA.format(f"{SOUND}\n\n{passage}").encode())) == []


def test_a_citation_counts_in_a_bullet_and_under_a_figure(faults):
    body = "Hedges matter [1].\n\n- They slow the water that runs off a slope [2].\n\nFigure 1: Nests by month\n\n[3]"

    assert faults(NUMBERED.format(body)) == []
    assert [topic for topic, _ in faults(NUMBERED.format(body.removesuffix("[3]")))] == [NEVER_CITED]


def test_a_list_that_opens_a_page_keeps_its_first_entry(faults):
    pages = NUMBERED.format("Hedges matter [1], [2], and birds use them [3], as we saw on the").replace(
        "\n\nRef", "\fRef"
    )

    essay = read("essay.pdf", files.pdf(pages))

    assert [entry.number for entry in read_entries(essay)] == [1, 2, 3] and faults(essay) == []


def test_a_place_and_a_year_are_not_called_a_citation(comments):
    [comment] = comments(APA.format(f"{SOUND} Hedges are named in the treaty (Lisbon, 2007)."))

    assert comment.topic == NOT_LISTED
    assert comment.message == "“Lisbon, 2007” is not in your list. If it is a source, add an entry for it."


def test_a_fault_that_recurs_is_one_comment(comments):
    [comment] = comments(APA.format(f"{SOUND} Bats follow them (Pryce, 2009, p. 2). Owls too (Pryce, 2009, p. 4)."))

    assert comment.message.startswith("Your list has no entry for Pryce (2009).") and len(comment.repeats) == 1


def test_notes_and_numbers_are_no_claims_and_no_prose():
    noted = from_text(NOTES.format("Tom Achebe, Runoff on Slopes (York: Ouse Books, 2020), 7."))
    numbered = from_text(
        NUMBERED.format("Hedges slow the water on a slope [2, p. 96]. The oldest is 900 years old [1].")
    )

    assert noted.words == 13 and checkable(noted, noted.body_sentences) == []
    assert list(map(numbered.quote, checkable(numbered, numbered.body_sentences))) == [
        "The oldest is 900 years old [1]."
    ]


@pytest.mark.parametrize("kind", ["docx", "odt", "rtf"])
def test_a_word_processors_footnotes_are_citations(kind, faults):
    cited, bare = 'One study found that "bats steer by the line of a hedge."', "Water slows."
    note = "Jo Pryce, Bats by Night (Bath: Avon Press, 2009), 7."
    rest = [bare, "Bibliography", "Achebe, Tom. Runoff on Slopes. York: Ouse Books, 2020."]
    rest.append("Pryce, Jo. Bats by Night. Bath: Avon Press, 2009.")
    data = {
        "docx": files.word(
            f'<w:p>{files.run(cited)}<w:r><w:footnoteReference w:id="2"/></w:r></w:p>'
            + "".join(f"<w:p>{files.run(line)}</w:p>" for line in rest),
            footnotes=f'<w:footnote w:id="2"><w:p>{files.run(note)}</w:p></w:footnote>',
        ),
        "odt": files.odt(
            f"<p>{cited}<note><note-body><p>{note}</p></note-body></note></p>" + "".join(f"<p>{r}</p>" for r in rest)
        ),
        "rtf": files.rtf(rf"{cited}{{\footnote {note}}}\par " + r"\par ".join(rest)),
    }[kind]

    essay = read(f"essay.{kind}", data)

    assert faults(essay) == [(NEVER_CITED, rest[2])]
    assert essay.words == len(f"{cited} {bare}".split())


def test_a_pdfs_notes_are_known_without_their_numbers(faults):
    body = 'Hedges\nOne study found that "old hedges shelter far more kinds of beetle than the fields."'
    notes = "Rhiannon Oakes, What the Hedges Hold (Leeds: Tarn Press, 2018), 41.\nIbid., 44."

    essay = read("essay.pdf", files.pdf(f"{body}\n{notes}\f{NOTES[NOTES.index('Bibliography') :]}"))

    assert essay.words == len(body.split())
    assert faults(essay) == [(NEVER_CITED, "Achebe, Tom. Runoff on Slopes. York: Ouse Books, 2020.")]


SQUARE, ROUND = "Hedges matter [1], [2], and birds use them [3]. ", "Hedges matter (1,2), and birds use them (3). "


@pytest.mark.parametrize(
    "body",
    [
        SQUARE + "The median height was 6 m [4, 11].",
        SQUARE + "We kept each count in totals[8] and grid[2][9].",
        SQUARE + "Scores lie in the range [1, 10], and v = [4, 5, 9].",
        "Hedges matter[1][2], and birds use them[3]. We read n[7].",
        ROUND + "We walked the farms (9) in June.",
        ROUND + "Few farmers wrote back (7).",
        "Hedges matter.¹ They last.² Birds use them.³ We tried the widths [3, 6, 9].",
        ROUND + "We counted nests (215) and hedges (14).",
        ROUND + "Their mean age was 54 (12), and the median gap was 7 m (5-16).",
    ],
)
def test_numbers_that_are_data_need_no_entry(body, faults):
    assert faults(NUMBERED.format(body)) == []


@pytest.mark.parametrize(
    ("body", "quote"),
    [
        (SQUARE + "Bats fell by 40% in 9 years [7].", "[7]"),
        (SQUARE + "Bats [12] follow them.", "[12]"),
        ("Hedges matter[1][2], and birds use them[3]. So do bats[7].", "[7]"),
    ],
)
def test_a_number_in_a_citations_place_needs_its_entry(body, quote, faults):
    assert faults(NUMBERED.format(body)) == [(NO_ENTRY, quote)]


@pytest.mark.parametrize(
    ("entry", "cited"),
    [
        ("The New Jerusalem Bible. Doubleday, 1985.", "(Isa. 5.5)"),
        ("Holy Bible. New International Version, Zondervan, 2011.", "(1 Cor. 3:9)"),
        ("The Bible. Oxford UP, 1998.", "(Genesis 3)"),
        ("Homer. The Odyssey. Translated by Emily Wilson, Norton, 2018.", "(Od. 24.224)"),
    ],
)
def test_a_work_is_cited_by_its_divisions(entry, cited, faults):
    essay = MLA.format('Beetles thrive (Oakes 41), and birds less ("Farmland Birds"). Hedges are old {}.') + entry

    assert faults(essay.format(cited)) == []
    assert faults(essay.format("(see Table 2.1)")) == [(NEVER_CITED, entry)]


def test_markdowns_footnotes_are_notes(faults):
    text = (
        "Hedges shelter beetles.[^oakes] They last.[^2] Some doubt it.[^3] Bats follow them.[^4]\n\n"
        "## Bibliography\n\nOakes, Rhiannon. *What the Hedges Hold*. Leeds: Tarn Press, 2018.\n\n"
        "[^oakes]: Rhiannon Oakes, *What the Hedges Hold* (Leeds: Tarn Press, 2018), 41.\n"
        "[^2]: Ibid.\n[^3]: My uncle does.\n"
    )

    essay = read("essay.md", text.encode())

    assert [(note.number, note.cites) for note in essay.notes] == [(1, True), (2, True), (3, False)]
    assert list(map(essay.quote, essay.body_sentences))[:2] == ["Hedges shelter beetles.[^1]", "They last.[^2]"]
    assert faults(essay) == [(NO_ENTRY, "[^4]")]


def test_a_notes_number_may_touch_its_first_word(faults):
    text = NOTES.format("Tom Achebe, Runoff on Slopes (York: Ouse Books, 2020), 7.").replace("Notes\n\n", "")

    essay = from_text(re.sub(r"(?m)^(\d)\. ", r"\1", text))

    assert [note.number for note in essay.notes] == [1, 2, 3] and faults(essay) == []


LISTED = [
    "Achebe, Tom. Runoff on Slopes. Ouse Books, 2020.",
    "Day, J. (2021). Why it is that we have lost the birds that were here. Tarn Press.",
    "Oakes, R. (2018). What the hedges hold. Field Studies, 12(3), 40–52.",
]
LONG = "The author shows that hedges are worth keeping. It is useful because it has figures that I can use."
SHORT = 'A short survey of hedges, with maps and the remark "bats steer by the line of a hedge".'


@pytest.mark.parametrize(
    ("front", "gap", "annotation"),
    [
        ("Annotated Bibliography", "\n\n", LONG),
        ("Annotated Bibliography", "\n\n", SHORT),
        ("Annotated Bibliography", " ", LONG),
        ("Hedges\n\nThey hold beetles (Oakes, 2018).\n\nReferences", "\n\n", f"{LONG}\n\n{SHORT} It is that good."),
        ("Hedges: An Annotated Bibliography\n\nJo Pryce\n\nBiology 2", "\n\n", LONG),
    ],
)
def test_an_annotated_list_has_entries_and_prose(front, gap, annotation, faults):
    essay = from_text("\n\n".join([front, *(entry + gap + annotation for entry in LISTED)]))

    prose = " ".join(map(essay.quote, essay.body_sentences))
    assert [entry.text for entry in read_entries(essay)] == LISTED
    assert prose.endswith(" ".join(annotation.split() * 3))
    assert faults(essay) == []


def test_prose_after_a_list_does_not_make_it_annotated(faults):
    essay = APA.format(SOUND.partition(". ")[2]) + f"\n{LONG}\n\nDr. Pryce read it in 2022."

    assert [topic for topic, _ in faults(essay)] == [NEVER_CITED]


def test_a_number_alone_under_a_figure_cites_its_entry(faults):
    body = "Hedges shelter beetles [1].\n\nFigure 1: Beetles by hedge\n\n[2]\n\nThey slow water too."
    listed = "[1] R. Oakes. Hedges. Field Press, 2018.\n\n[2] K. Müller. Beetles. Field Press, 2020."
    assert faults(from_text(f"{body}\n\nReferences\n\n{listed}")) == []
