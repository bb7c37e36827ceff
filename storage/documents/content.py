"""What a parser finds in a file."""

from dataclasses import dataclass, field

from storage.documents.document import BlockKind, Table


@dataclass(frozen=True)
class Content:
    """A file's text, and all that the file says about it. Paragraphs are named by their words, which tidying moves."""

    text: str  # a blank line parts paragraphs, and `PAGE` starts a page
    title: str = ""
    imprint: str = ""
    file_authors: str = ""
    hidden_text: str = ""
    comments: list[str] = field(default_factory=list)  # those in the margin
    kinds: list[tuple[BlockKind, str]] = field(default_factory=list)  # each paragraph's, in order
    indented: list[str] = field(default_factory=list)  # paragraphs that are set in from the margin
    notes: list[tuple[str, str]] = field(default_factory=list)  # the words just before a note's mark, and the note
    tables: list[Table] = field(default_factory=list)
    layout: list[str | Table] = field(default_factory=list)  # lines and outer tables in order; "#" opens a heading
