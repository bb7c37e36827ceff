"""Text to paragraphs, sentences and pages."""

import re
from collections.abc import Sequence
from itertools import pairwise

from storage.documents.annotations import _annotated_list
from storage.documents.clean import PAGE, one_line, smuggled, stacked, tidy_lines, unwrap
from storage.documents.comments import split_comments
from storage.documents.document import BlockKind, Document, Sentence, Span, blocks_from
from storage.documents.feedback import without_feedback
from storage.documents.notes import Declared, find_notes
from storage.documents.quotations import find_quotations, indented_lines
from storage.documents.references import find_references
from storage.text.sentences import sentence_bounds

LONGEST_TITLE = 200
_TURN = "\U0010fffd"  # a private character that carries a page break through the tidying of white space


def from_text(text: str, quoted: Sequence[str] = ()) -> Document:
    """Clean text is kept exactly, whether one line break or two part its paragraphs."""
    body, comments = split_comments(text)
    tidy = stacked(unwrap(tidy_lines(without_feedback(body).replace(PAGE, "\n"))))
    return _segment(tidy, [0], "", one_line(smuggled(text)), quoted, indented_lines(text), (), comments)


def from_pages(
    text: str,
    title: str = "",
    hidden_text: str = "",
    quoted: Sequence[str] = (),
    indented: Sequence[str] = (),
    notes: Sequence[Declared] = (),
    comments: Sequence[str] = (),
) -> Document:
    """A parser's text, in which `PAGE` starts each new page. Every format ends up with the same layout."""
    text, typed = split_comments(text)
    text = without_feedback(text)
    marked = re.sub(rf"{PAGE}(\s*)", lambda turn: turn[0].replace(PAGE, "") + _TURN * turn[0].count(PAGE), text)
    lines = unwrap(tidy_lines(marked))
    pages = "\n\n".join(filter(None, lines)).rstrip(f"{_TURN} \n").split(_TURN)
    starts = [0]
    for page in pages[:-1]:
        starts.append(starts[-1] + len(page))
    return _segment(
        "".join(pages),
        starts,
        one_line(title),
        one_line(f"{hidden_text} {smuggled(text)}"),
        quoted,
        indented,
        notes,
        [*comments, *typed],
    )


def join(documents: Sequence[Document]) -> Document:
    """Several files or pages as one document. A sentence that runs over from one to the next stays whole."""
    text, starts = "", []
    for document in documents:
        if text and document.text:
            text += " " if document.text[0].islower() and (text[-1].isalnum() or text[-1] in ",;") else "\n\n"
        starts += [len(text) + page.start for page in document.pages]
        text += document.text
    hidden = " ".join(filter(None, (document.hidden_text for document in documents)))
    quoted = [document.quote(span) for document in documents for span in document.quotations]
    notes = [
        (d.text[: n.mark].rpartition("\n")[2], d.quote(n)) for d in documents for n in d.notes if n.mark is not None
    ]
    return _segment(
        text,
        starts or [0],
        documents[0].title if documents else "",
        hidden,
        quoted,
        (),
        notes,
        [d.left_out for d in documents],
    )


def _segment(
    text: str,
    page_starts: list[int],
    title: str,
    hidden_text: str,
    quoted: Sequence[str],
    indented: Sequence[str],
    notes: Sequence[Declared] = (),
    comments: Sequence[str] = (),
) -> Document:
    paragraphs = [Span(start=line.start(), end=line.end()) for line in re.finditer(r"\S(?:[^\n]*\S)?", text)]
    sentences: list[Sentence] = []
    for index, paragraph in enumerate(paragraphs, 1):
        at = paragraph.start
        for start, end in sentence_bounds(text[at : paragraph.end]):
            sentences.append(Sentence(start=at + start, end=at + end, number=len(sentences) + 1, paragraph=index))
    references_start, references_end, annotations = _annotated_list(text, paragraphs) or (
        *find_references(text, paragraphs),
        [],
    )
    listed = None if references_start is None else Span(start=references_start, end=references_end or len(text))
    found = find_notes(text, paragraphs, notes, listed)
    if found and found[0].mark is not None and listed:  # a file's own notes follow its list
        references_end = min(listed.end, found[0].start)
        listed = Span(start=listed.start, end=references_end) if listed.start < references_end else None
    kinds = {span.start: BlockKind.QUOTATION for span in find_quotations(text, paragraphs, quoted, indented)}
    return Document(
        text=text,
        paragraphs=paragraphs,
        sentences=sentences,
        pages=[Span(start=start, end=end) for start, end in pairwise([*page_starts, len(text)])],
        blocks=blocks_from(paragraphs, kinds, listed, annotations, found),
        title=(title or _heading(text))[:LONGEST_TITLE],
        hidden_text=hidden_text,
        left_out="\n".join(filter(None, map(one_line, comments))),
        references_start=listed.start if listed else None,
        references_end=references_end if listed else None,
        notes=found,
    )


def _heading(text: str) -> str:
    first, more, _ = text.partition("\n")
    return first if more and len(first.split()) <= 20 and not first.endswith((".", ",", ":")) else ""
