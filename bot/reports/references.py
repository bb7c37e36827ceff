"""Papers as references for a citation manager. They hold only what each paper says of itself."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from storage.documents import Publication, printable
from storage.documents.publication import surname


def bibtex(works: Sequence[Publication]) -> bytes:
    from bibtexparser.entrypoint import write_string
    from bibtexparser.library import Library
    from bibtexparser.model import Entry, Field
    from pylatexenc.latexencode import unicode_to_latex

    def escaped(text: str) -> str:
        return str(unicode_to_latex(_one_line(text), unknown_char_policy="keep", unknown_char_warning=False))

    entries, taken = [], Counter[str]()
    for work in works:
        taken[key := _key(work)] += 1
        fields = {
            "author": " and ".join(map(escaped, _authors(work))),
            "title": f"{{{escaped(work.title)}}}",  # so that no style lowers a name's capitals
            "year": str(work.year or ""),
            "doi": re.sub(r"[{}\\]", "", work.doi or ""),
        }
        unique = key if taken[key] == 1 else f"{key}-{taken[key]}"
        entries.append(Entry("misc", unique, [Field(name, value) for name, value in fields.items() if value]))
    return write_string(Library([*entries])).encode()


def ris(works: Sequence[Publication]) -> bytes:
    import rispy

    class Unnumbered(rispy.RisWriter):  # type: ignore[misc]
        def set_header(self, count: int) -> str:
            return ""  # a record's number is no part of the format

    entries = [
        {"title": _one_line(work.title), "authors": _authors(work), "year": str(work.year or ""), "doi": work.doi}
        for work in works
    ]
    filled = [{"type_of_reference": "GEN", **{name: entry[name] for name in entry if entry[name]}} for entry in entries]
    return str(rispy.dumps(filled, implementation=Unnumbered)).lstrip().encode()


def _authors(work: Publication) -> list[str]:
    """Each name with its surname first, as both formats want it."""
    names = [(name, surname(name)) for name in map(_one_line, work.authors or [])]
    return [f"{last}, {name.removesuffix(last)}".strip(", ") for name, last in names]


def _key(work: Publication) -> str:
    """Such as "cruz2021"."""
    name = surname(work.authors[0]) if work.authors else " ".join(work.title.split()[:2])
    return f"{re.sub('[^a-z]', '', unicodedata.normalize('NFKD', name).lower()) or 'paper'}{work.year or ''}"


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())
