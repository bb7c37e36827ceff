"""Text to a Document: its paragraphs, sentences, pages and blocks."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from storage.documents.annotations import find_annotated_list
from storage.documents.clean import PAGE, one_line, smuggled, stacked, tidy_lines, unwrap, with_cell_breaks
from storage.documents.comments import split_comments
from storage.documents.content import Content
from storage.documents.document import CELL_BREAK, BlockKind, Document, Sentence, Span, blocks_from
from storage.documents.feedback import without_feedback
from storage.documents.notes import find_notes
from storage.documents.quotations import indented_lines
from storage.documents.references import find_references
from storage.documents.structure import is_statement, kinds_of, leads_to_a_page
from storage.text.sentences import sentence_bounds

LONGEST_TITLE = 200
_TURN = "\U0010fffd"  # a private character that carries a page break through the tidying of white space
_UNSPLIT = (BlockKind.TABLE, BlockKind.CODE, BlockKind.CONTENTS)  # a line of these is one sentence


def from_text(text: str) -> Document:
    """Plain text as a document. Clean text is kept exactly, whether one line break or two part its paragraphs."""
    content = _own_words(plain(text))
    return _segment(stacked(_unwrapped(content.text.replace(PAGE, "\n"), content)), [0], content)


def plain(text: str) -> Content:
    """What plain text shows of its structure: its indents, and the rows whose cells are parted by tabs."""
    return Content(with_cell_breaks(text), indented=indented_lines(text))


def from_content(content: Content) -> Document:
    """What a parser found, as a document. Every format ends up with a blank line between its paragraphs."""
    content = _own_words(content)
    marked = re.sub(rf"{PAGE}\s*", lambda gap: gap[0].replace(PAGE, "") + _TURN * gap[0].count(PAGE), content.text)
    pages = "\n\n".join(filter(None, _unwrapped(marked, content))).rstrip(f"{_TURN} \n").split(_TURN)
    starts = [0]
    for page in pages[:-1]:
        starts.append(starts[-1] + len(page))
    return _segment("".join(pages), starts, content)


def join(documents: Sequence[Document]) -> Document:
    """Several files or pages as one document. A sentence that runs over from one to the next stays whole."""
    text, starts = "", []
    for document in documents:
        if text and document.text:
            text += " " if document.text[0].islower() and (text[-1].isalnum() or text[-1] in ",;") else "\n\n"
        starts += [len(text) + page.start for page in document.pages]
        text += document.text
    content = Content(
        text,
        title=documents[0].title if documents else "",
        hidden_text=" ".join(document.hidden_text for document in documents),
        comments=[comment for document in documents for comment in document.left_out.split("\n")],
        kinds=[
            (block.kind, document.quote(block))
            for document in documents
            for block in document.blocks
            if block.kind != BlockKind.REFERENCE  # the list is found afresh, in the whole
        ],
        notes=[
            (document.text[: note.mark].rpartition("\n")[2], document.quote(note))
            for document in documents
            for note in document.notes
            if note.mark is not None
        ],
    )
    return _segment(text, starts or [0], content)


def _own_words(content: Content) -> Content:
    """The content with typed comments, Rubricate's feedback and invisible characters taken out of its text."""
    text, comments = split_comments(content.text)
    return replace(
        content,
        text=without_feedback(text),
        comments=[*content.comments, *comments],
        hidden_text=f"{content.hidden_text} {smuggled(content.text)}",
    )


def _unwrapped(text: str, content: Content) -> list[str]:
    """The text's tidy lines, with wrapped prose rejoined. A row or a line of code ends where it ends."""
    code = {line for kind, words in content.kinds if kind == BlockKind.CODE for line in tidy_lines(words)}

    def stands_alone(line: str) -> bool:
        return line in code or CELL_BREAK in line or is_statement(line) or leads_to_a_page(line)

    return unwrap(tidy_lines(text), stands_alone)


def _segment(text: str, page_starts: list[int], content: Content) -> Document:
    paragraphs = [Span(start=line.start(), end=line.end()) for line in re.finditer(r"\S(?:[^\n]*\S)?", text)]
    lines = [text[paragraph.start : paragraph.end] for paragraph in paragraphs]
    kinds = kinds_of(lines, content.kinds, content.indented)
    start, end, annotations = find_annotated_list(text, paragraphs) or (*find_references(text, paragraphs, kinds), [])
    listed = None if start is None else Span(start=start, end=end or len(text))
    notes = find_notes(text, paragraphs, content.notes, listed)
    if notes and notes[0].mark is not None and listed:  # a file's own notes follow its list
        end = min(listed.end, notes[0].start)
        listed = Span(start=listed.start, end=end) if listed.start < end else None
    by_start = {paragraph.start: kind for paragraph, kind in zip(paragraphs, kinds, strict=True)}
    return Document(
        text=text,
        paragraphs=paragraphs,
        sentences=_sentences(paragraphs, lines, kinds),
        pages=[Span(start=first, end=last) for first, last in pairwise([*page_starts, len(text)])],
        blocks=blocks_from(paragraphs, by_start, listed, annotations, notes),
        title=(one_line(content.title) or _first_line_as_title(text))[:LONGEST_TITLE],
        imprint=content.imprint,
        file_authors=content.file_authors,
        hidden_text=one_line(content.hidden_text),
        left_out="\n".join(filter(None, map(one_line, content.comments))),
        references_start=listed.start if listed else None,
        references_end=end if listed else None,
        notes=notes,
    )


def _sentences(paragraphs: Sequence[Span], lines: Sequence[str], kinds: Sequence[BlockKind]) -> list[Sentence]:
    sentences: list[Sentence] = []
    for index, (paragraph, line, kind) in enumerate(zip(paragraphs, lines, kinds, strict=True), 1):
        at = paragraph.start
        for start, end in [(0, len(line))] if kind in _UNSPLIT else sentence_bounds(line):
            sentences.append(Sentence(start=at + start, end=at + end, number=len(sentences) + 1, paragraph=index))
    return sentences


def _first_line_as_title(text: str) -> str:
    first, more, _ = text.partition("\n")
    is_a_section = re.fullmatch(r"(?i)abstract|background|objectives?", first)
    return (
        first if more and len(first.split()) <= 20 and not first.endswith((".", ",", ":")) and not is_a_section else ""
    )
