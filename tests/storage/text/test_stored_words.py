"""The library's stems and the index of hand-ins' wording are stored, so these must give what they gave in 0.2.0."""

from storage.text.stems import stems
from storage.text.words import folded_words

TEXT = "The ﬁshers’ nets weren't mended before 3.5 days; Zoë¹ counted each 魚網 twice."


def test_stems_are_as_they_were_stored():
    assert " ".join(stems(TEXT)) == "fisher net weren mend befor 3.5 day zoë1 count each 魚 網 twice"


def test_folded_words_are_as_they_were_stored():
    assert " ".join(folded_words(TEXT)) == "the fishers nets werent mended before 3 5 days zoe counted each 魚 網 twice"
