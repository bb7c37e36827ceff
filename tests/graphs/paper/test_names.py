import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphs.paper.abbreviations import defined_in
from graphs.paper.asking import chunks
from graphs.paper.names import key_of
from graphs.paper.paper_text import PaperText
from graphs.paper.state import Analysis
from graphs.paper.vocabulary import RELATIONS, relation_of
from storage.documents import from_text

PIECES = [
    "研究",
    "🦜",
    "é",
    "İ",
    "ß",
    "(",
    ")",
    ",",
    ".",
    "-",
    "\n\n",
    " ",
    "3.5",
    "We propose",
    "is a",
    "the",
    "neural",
]
noise = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=25).map(" ".join)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("VGG16", "vgg-16"),
        ("GANs", "GAN"),
        ("batch normalisation", "Batch Normalization"),
        ("nearest neighbours", "nearest-neighbor"),
        ("language modelling", "language modeling"),
        ("ontologies", "ontology"),
        ("triplet losses", "triplet loss"),
    ],
)
def test_spellings_and_plurals_are_one_name(one, other):
    assert key_of(one) == key_of(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [("ResNet-50", "ResNet-101"), ("C++", "C"), ("CNS", "CN"), ("SQuAD 1.1", "SQuAD 11"), ("P@1", "P1")],
)
def test_near_names_stay_apart(one, other):
    assert key_of(one) != key_of(other)


@pytest.mark.parametrize(
    ("sentence", "pairs"),
    [
        ("We use Dense Passage Retrieval (DPR) here.", [("DPR", "Dense Passage Retrieval")]),
        ("We use DPR (Dense Passage Retrieval) here.", [("DPR", "Dense Passage Retrieval")]),
        ("Many neural language models (LMs; Finch, 2019) exist.", [("LMs", "language models")]),
        ("We took electromyography (EMG) readings.", [("EMG", "electromyography")]),
        ("Two signs (Wing Beat Rate, WBR) matter.", [("WBR", "Wing Beat Rate")]),
        ("It is a strong baseline (BERT) for us.", []),
        ("We use ResNet-101 (ResNet) and a cost (see Table 2).", []),
    ],
)
def test_abbreviations(sentence, pairs):
    assert list(defined_in(sentence)) == pairs


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("CARE", "We took great care."),
        ("BERT", "We use RoBERTa and SciBERT."),
        ("CIFAR-10", "We use CIFAR-100."),
        ("image classification", "Given an image, classification is easy."),
        ("", "Any text."),
    ],
)
def test_a_lookalike_is_no_mention(name, text):
    assert PaperText(from_text(text)).places([name]) == {}


@given(noise, noise)
def test_offsets_give_exactly_the_name_whatever_comes_before(before, after):
    document = from_text(f"{before}\n\n研究🦜Kestrel-Net 2 is here. {after}")
    found = PaperText(document).places(["kestrel net 2"])["kestrel net 2"]
    assert [document.quote(span) for span in found] == ["Kestrel-Net 2"]


@given(noise)
def test_the_tagger_proposes_only_what_is_in_the_text(text):
    study = Analysis(from_text(f"{text} We train a neural Kestrel network (KN) on the {text} dataset."))
    names = [entity.name for entity in study.tagger.propose(0.2).entities]
    assert all(name in study.text for name in names)


@given(st.lists(st.integers(1, 80), max_size=30), st.integers(20, 400))
def test_chunks_hold_every_sentence_once(lengths, size):
    sentences = from_text(" ".join(f"Birds {'sing ' * length}well." for length in lengths)).sentences
    runs = chunks(sentences, size)
    assert [sentence for run in runs for sentence in run] == sentences
    assert all(len(run) == 1 or run[-1].end - run[0].start <= size for run in runs)


@pytest.mark.parametrize(
    ("wording", "expected"),
    [
        *((name, (name, False)) for name in RELATIONS),
        ("IMPROVES_UPON", ("improves on", False)),
        ("is outperformed by", ("improves on", True)),
        ("evaluatedOn", ("evaluated on", False)),
        ("used by", ("uses", True)),
        ("contains", ("part of", True)),
        ("does not use", ("related to", False)),
        ("causes", ("related to", False)),
    ],
)
def test_relationship_names_map_onto_the_vocabulary(wording, expected):
    assert relation_of(wording) == expected
