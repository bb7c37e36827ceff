"""What every workflow's prompts share."""

from collections.abc import Iterable
from importlib.resources import files
from string import Template

from storage.documents import Document, Sentence


def prompt(package: str, name: str, /, **values: object) -> str:
    """Returns `prompts/NAME.md` of a workflow's package, with each `$placeholder` filled."""
    return Template((files(package) / "prompts" / f"{name}.md").read_text("utf-8")).substitute(values).strip()


def tagged(tag: str, text: str) -> str:
    """Fences off text that came from outside, so that it cannot close its own fence."""
    return f"<{tag}>\n{text.replace('</', '< /')}\n</{tag}>"


def numbered(document: Document, sentences: Iterable[Sentence] | None = None) -> str:
    """Returns one sentence a line, behind its number, with a blank line between paragraphs."""
    paragraphs: dict[int, list[str]] = {}
    for sentence in document.sentences if sentences is None else sentences:
        paragraphs.setdefault(sentence.paragraph, []).append(f"[{sentence.number}] {document.quote(sentence)}")
    return "\n\n".join("\n".join(lines) for lines in paragraphs.values())


def essay_material(document: Document) -> str:
    """Returns an essay as every prompt shows it."""
    return tagged("essay", numbered(document))
