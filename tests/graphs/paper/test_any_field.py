"""Empirical types, denials, key terms, variants of a name, and what a model is asked again."""

import re

import pytest

from graphs.paper.asking import ask_extraction
from graphs.paper.canonical import canonical
from graphs.paper.ground import ground
from graphs.paper.paper_text import PaperText
from graphs.paper.proposal import Extraction
from graphs.paper.vocabulary import RELATIONS, relation_of
from storage.documents import from_text, read
from tests.support.files import pdf_line, pdf_pages
from tests.support.model_server import Failure
from tests.support.paper_replies import PAPER_TEXT, TYPES, extraction, script_paper

STUDY = """\
Shift Work and Chronic Kidney Disease

We followed 900 nurses for ten years. Shift work is associated with chronic kidney disease. Studies reporting on \
shift work are few, and studies reporting on chronic kidney disease are fewer. Two studies reporting on well-being \
agree. Shift work reduced well-being. We asked whether shift work increases blood pressure. Caffeine had no effect \
on blood pressure. Blood pressure was taken with a wrist cuff. Chronic kidney disease was rare, and well-being rose \
with age. See Additional file 1. Additional file 2 has the forms, and Additional file 3 has the code.
"""


def reply(names, links=()):
    return {
        "entities": [{"name": name, "type": kind} for name, kind in names.items()],
        "relationships": [dict(zip(("sentence", "source", "type", "target"), link, strict=True)) for link in links],
    }


def checked(text, names, links=()):
    reading = PaperText(from_text(text))
    found = ground(Extraction.model_validate(reply(names, links)), reading)
    return found, canonical(found.graph, reading)


@pytest.mark.parametrize(
    ("sentence", "stands"),
    [
        ("Wren was not tested on BirdQA.", False),
        ("Wren wasn’t tested on BirdQA.", False),
        ("None of the runs of Wren was tested on BirdQA.", False),
        ("At no point was Wren tested on BirdQA.", False),
        ("Neither Finch nor Wren was tested on BirdQA.", False),
        ("It is false that Wren was tested on BirdQA.", False),
        ("We did not test Finch, Wren, or Lark on NestQA, EggQA, and BirdQA.", False),
        ("Wren has yet to be tested on BirdQA.", False),
        ("Testing Wren on BirdQA was not possible.", False),
        ("Unlike Wren, Finch was tested on BirdQA.", False),
        ("Wren was tested on NestQA rather than on BirdQA.", False),
        ("Wren was tested on NestQA but not on BirdQA.", False),
        ("We avoided testing Wren on BirdQA.", False),
        ("We skip the evaluation of Wren on BirdQA.", False),
        ("The authors refrained from running Wren on BirdQA.", False),
        ("We decided against testing Wren on BirdQA.", False),
        ("We leave testing Wren on BirdQA for future work.", False),
        ("In future work, we will test Wren on BirdQA.", False),
        ("We plan to train and test Wren on BirdQA.", False),
        ("We plan to test Wren on BirdQA.", False),
        ("Testing Wren on BirdQA is beyond the scope of this paper.", False),
        ("The test of Wren on BirdQA was omitted.", False),
        ("To avoid training twice, we tested Wren on BirdQA.", True),
        ("We avoid tuning by testing Wren on BirdQA.", True),
        ("With skip connections Wren avoids overfitting when tested on BirdQA.", True),
        ("We test Wren on BirdQA and leave NestQA to future work.", True),
        ("We leave NestQA to future work, but test Wren on BirdQA.", True),
        ("We leave NestQA to future work and test Wren on BirdQA.", True),
        ("Wren was tested on BirdQA but not on NestQA.", True),
        ("Wren was not tested on NestQA but on BirdQA.", True),
        ("Wren was tested not only on NestQA and BirdQA.", True),
        ("Finch was not tested, and Wren was tested on BirdQA.", True),
        ("Although no labels exist, Wren was tested on BirdQA.", True),
        ("Wren, which has no decoder, was tested on BirdQA.", True),
        ("Wren (not Finch) was tested on BirdQA, which is not public.", True),
        ("Wren was tested on BirdQA without tuning.", True),
    ],
)
def test_a_denied_relationship_is_left_out_and_is_no_invention(sentence, stands):
    found, graph = checked(sentence, {"Wren": "Method", "BirdQA": "Dataset"}, [(1, "Wren", "evaluated on", "BirdQA")])
    assert (len(graph.relationships), found.dropped) == (stands, 0)


def test_the_tagger_leaves_denials_out_too(run, no_model):
    denials = "The LSTM model does not outperform BERT. None of our CNN models was evaluated on the MNIST dataset."
    done = run(PAPER_TEXT.replace("3 Results", f"{denials}\n\n3 Results"), no_model)
    assert done.paper.find("LSTM") and done.paper.find("MNIST")
    assert not [edge for edge in done.paper.relationships if edge.evidence in denials]


def test_every_relationship_is_its_own_wording():
    assert [relation_of(name) for name in RELATIONS] == [(name, False) for name in RELATIONS]
    assert relation_of("was reduced by") == ("decreases", True)
    assert relation_of("not significantly associated with") == ("no effect on", False)


def test_a_study_with_only_empirical_types_passes(run, session, model_server):
    def at(words):
        return next(s.number for s in document.sentences if words in document.quote(s))

    document = from_text(STUDY)
    names = {"nurses": "Population", "shift work": "exposure", "Caffeine": "Intervention"}
    names |= dict.fromkeys(["chronic kidney disease", "well-being", "blood pressure"], "Outcome")
    links = [
        (at("is associated"), "shift work", "associated with", "chronic kidney disease"),
        (at("reduced"), "shift work", "reduces", "well-being"),
        (at("no effect"), "Caffeine", "no effect on", "blood pressure"),
    ]
    script_paper(model_server)
    model_server.on("Extraction", reply(names, links))
    done = run(document, session)
    done.assert_grounded()
    assert (done.paper.status, done.paper.quality.type_distribution, done.paper.key_terms) == ("passed", 1, [])
    assert sorted(kind for _, kind, _ in done.edges) == ["associated with", "decreases", "no effect on"]
    assert done.paper.find("shift work")[0].type == "Intervention"


def test_outside_machine_learning_no_model_gives_key_terms_and_no_pause(run, no_model):
    done = run(STUDY, no_model)
    done.assert_grounded()
    terms = [term.lower() for term in done.paper.key_terms]
    assert sorted(terms) == ["blood pressure", "chronic kidney disease", "shift work", "well-being"]
    assert terms[0] == "shift work"
    assert (done.paused, done.paper.can_retry, len(done.attempts())) == (False, False, 1)
    assert "key terms" in done.paper.notes[0]


def test_a_model_that_is_down_gives_key_terms_that_can_be_tried_again(run, session, model_server):
    model_server.fault = lambda call: Failure(400)
    done = run(STUDY, session)
    assert (bool(done.paper.key_terms), done.paused, done.paper.can_retry) == (True, False, True)


def test_a_variant_of_a_name_joins_it_but_another_name_does_not():
    text = "We report the F1 and mean reciprocal rank of BM25 and GPT on the Quill corpus."
    variants = ["F1 score", "Okapi BM25", "Mean Reciprocal Rank (MRR)", "GPT-4", "GPT large", "Okapi Ghost"]
    found, graph = checked(text, dict.fromkeys(variants, "Metric"), [(1, "Okapi BM25", "measured by", "MRR")])
    assert [graph.find(name)[0].name for name in ("F1 score", "Okapi BM25", "MRR")] == [
        "F1",
        "BM25",
        "mean reciprocal rank",
    ]
    assert (found.absent_names, len(graph.relationships)) == (["GPT-4", "GPT large", "Okapi Ghost"], 1)


@pytest.mark.parametrize(
    ("word", "mark", "note", "read_as"),
    [
        ("BIRDQA", "3", False, "BIRDQA"),
        ("corpus", "16", False, "corpus"),
        ("corpus", "2", True, "corpus"),
        ("speed", "2", False, "speed²"),
        ("km", "2", True, "km²"),
    ],
)
def test_a_footnotes_mark_is_no_part_of_a_name_but_a_power_stays(word, mark, note, read_as):
    end = 72 + 6 * len(f"We use {word}")
    page = pdf_line(f"We use {word}", 72, 700) + pdf_line(mark, end, 704, 6) + pdf_line("here.", end + 14, 700)
    page += (pdf_line(mark, 72, 404, 6) + pdf_line("See the site.", 78, 400)) * note
    assert read("a.pdf", pdf_pages(page)).text.startswith(f"We use {read_as} here.")


def test_a_models_graph_that_passes_is_not_padded(run, session, model_server):
    script_paper(model_server)
    done = run(PAPER_TEXT.replace("3 Results", "We train LSTM models on MNIST. " * 3 + "\n\n3 Results"), session)
    assert done.paper.status == "passed"
    assert {entity.name.lower() for entity in done.paper.entities} <= set(map(str.lower, TYPES))


def test_a_description_is_the_sentence_pointed_at_and_only_the_rest_are_defined(run, session, model_server):
    def pointing(prompt):
        numbers = {text: int(number) for number, text in re.findall(r"^\[(\d+)\] (.{12})", prompt, re.MULTILINE)}
        found = extraction(prompt)
        for entity in found["entities"]:
            if entity["name"] in ("FieldNotes", "ImageNet"):
                entity["sentence"] = numbers["Kestrel is t"]
        return found

    script_paper(model_server)
    model_server.on("Extraction", pointing)
    paper = run(PAPER_TEXT.replace("BirdQA is a benchmark", "BirdQA serves"), session).paper
    assert paper.find("FieldNotes")[0].description.startswith("Kestrel is trained on the FieldNotes corpus")
    assert "FieldNotes" not in paper.find("ImageNet")[0].description
    (asked,) = model_server.prompts("Definitions")
    assert re.findall(r"^\[\d+\] (.*) \(", asked, re.MULTILINE) == ["BirdQA"]


def test_only_the_chunk_that_a_hint_is_about_is_asked_again(run, session, model_server):
    def inventing(prompt):
        found = extraction(prompt)
        if "F1 of 78.2" in prompt and "Not in the paper" not in prompt:
            found["entities"] += reply({f"Ghost{n}": "Method" for n in range(80)})["entities"]
        return found

    script_paper(model_server)
    model_server.on("Extraction", inventing)
    done = run(PAPER_TEXT, session, chunk_characters=520, extraction_bar=1, extraction_attempts=2, hint_below=0.4)
    *first, again = model_server.prompts("Extraction")
    assert len(first) == 3 and "F1 of 78.2" in again and "“Ghost0”" in again
    assert done.attempts()[1].rivals[0].quality.grounding == 1


def test_the_tagger_finds_the_subject_that_only_the_title_points_out(run, no_model):
    text = PAPER_TEXT.replace("Kestrel: Dense Retrieval for Questions About Birds", "A Field Guide for Machines")
    paper = run(
        text.replace("2 Methods", "The field guide is large. Our field guide grows. Ask the field guide."), no_model
    ).paper
    assert paper.subjects()[0].name.lower() == "field guide"


def test_the_model_is_sent_every_name_but_no_citations_thanks_or_rows_of_figures(session, model_server):
    text = (
        "We use Wren (Finch et al., 2019; Lark and Owl, 2020a) and a tagger (NestTag; Rook, 2018) here [3, 4].\n\n"
        "Wren 71.2 80.4 66.0 12.5\n\nWe thank the keepers of the aviary."
    )
    script_paper(model_server)
    ask_extraction(session, PaperText(from_text(text)), "detailed", 6000, "")
    sent = "<paper>\n[1] We use Wren [ref] and a tagger (NestTag; Rook, 2018) here [ref].\n[2] Wren\n</paper>"
    assert model_server.prompts("Extraction")[0].startswith(sent)
