from dataclasses import replace

import pytest

from graphs.transcription.transcribe import read_essay
from storage.documents import ESSAY
from storage.errors import Refused
from tests.support.files import docx, photo
from tests.support.model_server import Failure


def test_typed_files_need_no_model(no_model):
    essay, transcribed = read_essay([("a.docx", docx("Trees help.")), ("b.txt", b"They cost little.")], no_model)
    assert (essay.text, transcribed) == ("Trees help.\n\nThey cost little.", False)


def test_photos_and_text_make_one_essay_in_order_with_its_errors(session, model_server):
    model_server.on("Transcript", {"paragraphs": ["My esay", "Trees is good for\nthe"]})
    files = [("1.png", photo(kind="PNG")), ("2.txt", b"street.")]
    essay, transcribed = read_essay(files, session)
    assert (essay.text, len(essay.pages), transcribed) == ("My esay\n\nTrees is good for the street.", 2, True)
    assert model_server.calls[0].body["messages"][1]["content"][0]["image_url"]["url"].startswith("data:image/jpeg")
    assert read_essay(files, session)[0] == essay
    assert len(model_server.calls) == 1


def test_a_scan_with_no_model_is_refused_with_the_way_out(no_model):
    with pytest.raises(Refused, match=r"scan\.pdf.*reads images.*no language model.*typed text"):
        read_essay([("scan.pdf", photo(kind="PDF"))], no_model)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [(Failure(400, "image input is not supported"), "does not read images"), ({"paragraphs": []}, "No writing")],
)
def test_a_photo_that_the_model_cannot_read_is_refused(session, model_server, reply, cause):
    model_server.on("Transcript", reply)
    with pytest.raises(Refused, match=cause):
        read_essay([("a.jpg", photo())], session)


def test_limits_hold_for_the_files_together(session, model_server):
    with pytest.raises(Refused, match="3 scanned pages"):
        read_essay([("a.jpg", photo())] * 3, session, replace(ESSAY, scanned_pages=2))
    with pytest.raises(Refused, match="4 words"):
        read_essay([("a.txt", b"Trees help.")] * 2, session, replace(ESSAY, words=3))
    assert not model_server.calls
