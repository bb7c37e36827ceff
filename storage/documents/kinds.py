"""Telling what a file is, by its content where that shows, and refusing what cannot be read."""

import io
import re
import zipfile
from pathlib import PurePath
from typing import Literal

import chardet

from storage.documents.limits import MB, Limits
from storage.errors import Refused

Kind = Literal["pdf", "docx", "odt", "xlsx", "rtf", "image", "html", "markdown", "text"]

WORD_BODY = r"word/document\d*\.xml"  # the member of a Word file that holds its text
EXPORT = "Save or export it as Word (.docx) or PDF, and send that."
FROM_GOOGLE = "In Google Docs, choose File > Download > Microsoft Word (.docx), and send that file."
_AS_SHEET = "Save or export it as Excel (.xlsx) or CSV, and send that."
_SLIDES = f"a slide show. {EXPORT}"
_UNREAD = {
    ".doc": f"in Word's old .doc format. {EXPORT}",
    ".pages": "an Apple Pages file. In Pages, choose File > Export To > Word or PDF, and send that.",
    ".gdoc": f"only a link to a Google Doc. {FROM_GOOGLE}",
    ".gsheet": f"only a link to a Google Sheet. {_AS_SHEET}",
    ".xls": f"in Excel's old .xls format. {_AS_SHEET}",
    ".ods": f"an OpenDocument spreadsheet. {_AS_SHEET}",
    ".numbers": f"an Apple Numbers file. {_AS_SHEET}",
    ".zip": "a zip archive. Unpack it, and send the files themselves.",
    **dict.fromkeys([".ppt", ".pptx", ".odp", ".key"], _SLIDES),
}
_BY_SUFFIX: dict[str, Kind] = {".md": "markdown", ".markdown": "markdown", ".html": "html", ".htm": "html"}
_NEVER_TEXT = {".pdf", ".docx", ".odt", ".xlsx", ".jpg", ".jpeg", ".png", ".heic", ".heif"}
_IMAGE = re.compile(
    rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0\0\0|....ftyp(?:avif|hei[cxms]|mif1)",
    re.DOTALL,
)
_HTML = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)", re.IGNORECASE)
_ENCODINGS = [  # those that Windows, Excel and macOS save in
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac_roman"),
    *("cp932", "gb18030", "cp949", "big5hkscs", *(f"cp{page}" for page in range(1250, 1257))),
]
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*m")  # a terminal's, around output that was saved
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


def kind_of(name: str, data: bytes, limits: Limits) -> Kind:
    """Which parser reads this file. Raises `Refused`, with how to export it, if none does."""
    suffix = PurePath(name).suffix.lower()
    if data.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        return "pdf"
    if data.startswith(b"PK\x03\x04") and (kind := _zipped_kind(name, data, limits)):
        return kind
    if data[:64].lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{\\rtf"):
        return "rtf"
    if _IMAGE.match(data):
        return "image"
    if data.startswith(_OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise locked(name)
        suffix = suffix if suffix in _UNREAD else ".doc"
    if suffix in _UNREAD:
        raise Refused(f"“{name}” is {_UNREAD[suffix]}")
    if suffix in _NEVER_TEXT:
        raise Refused(f"“{name}” is damaged, or is not really a {suffix} file. Save a new copy, and send that.")
    return "html" if _HTML.match(data) else _BY_SUFFIX.get(suffix, "text")


def locked(name: str) -> Refused:
    return Refused(f"“{name}” is locked with a password. Save or export a copy without one, and send that.")


def encoding_of(name: str, data: bytes) -> str:
    """The encoding in which these bytes are text. Raises `Refused` if they are not text."""
    guess = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True, include_encodings=_ENCODINGS)
    if (encoding := guess["encoding"]) is None:
        raise Refused(f"“{name}” is not a kind of file that can be read. {EXPORT}")
    return encoding


def decode(name: str, data: bytes) -> str:
    """A text file's text. Raises `Refused` if it is not one."""
    text = data.decode(encoding_of(name, data), "replace")
    text = _COLOUR_CODE.sub("", text)
    text = (text if "\n" in text else text.replace("\r", "\n")).removeprefix("\ufeff")
    # Text copied from a chat often comes in its code fence.
    fenced = text.count("```") == 2 and re.fullmatch(r"(?s)\s*```\w*\r?\n(.*)```\s*", text)
    return fenced[1] if fenced else text


def _zipped_kind(name: str, data: bytes, limits: Limits) -> Kind | None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        # zipfile never reads past a member's declared size, so the declared sizes can be trusted.
        if sum(member.file_size for member in archive.infolist()) > limits.unpacked_megabytes * MB:
            raise Refused(
                f"“{name}” unpacks to more than the limit of {limits.unpacked_megabytes} MB. "
                "Copy its text into a new file, and send that."
            )
        names = archive.namelist()
        if any(re.fullmatch(WORD_BODY, member) for member in names):
            return "docx"
        if "mimetype" in names and b"opendocument.text" in archive.read("mimetype"):
            if "META-INF/manifest.xml" in names and b"encryption-data" in archive.read("META-INF/manifest.xml"):
                raise locked(name)
            return "odt"
    return "xlsx" if "xl/workbook.xml" in names else None
