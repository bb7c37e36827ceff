"""An LMS's zip of submissions: whose each file is. It is read in memory, so no member's name becomes a path."""

import io
import re
import struct
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from bot.lms.identity import Identity, Scheme, folded
from storage.documents import ESSAY, Limits, one_line
from storage.documents.limits import MB
from storage.errors import Refused

_MOST_ENTRIES, MOST_FILES_EACH = 10_000, 20
_LONGEST_LISTING = 1000 * _MOST_ENTRIES  # bytes
_IN_PARTS = "Download the submissions in parts, and import each."

_MOODLE = re.compile(
    r"(?:.*?/)??(?P<prefix>(?P<name>[^/]*?)(?:_(?P<number>\d+))?_assignsubmission_[a-z]+)(?P<joint>_?/|_)(?P<file>.+)"
)
_AFTER_THE_ID = r"_(?:(?P<file_id>\d+)_(?P<file>.+)|(?P<page>text|link)\.html)"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?anon_(?P<number>[A-Za-z0-9]{{5}}){_AFTER_THE_ID}")
_CANVAS = re.compile(rf"(?P<late>_LATE)?_(?P<number>\d+){_AFTER_THE_ID}", re.IGNORECASE)
_DAMAGED = (zipfile.BadZipFile, zlib.error, OSError, EOFError, NotImplementedError, ValueError)


class _ZipLimits(Limits):
    def check_size(self, name: str, n_bytes: int) -> None:
        if n_bytes > self.megabytes * MB:
            raise Refused(f"“{name}” is {n_bytes / MB:,.0f} MB, over the limit of {self.megabytes} MB. {_IN_PARTS}")


ZIP: Limits = _ZipLimits("zip", megabytes=250, unpacked_megabytes=1000)


@dataclass(frozen=True)
class Member:
    path: str
    who: Identity
    name: str  # as the student gave it
    prefix: str  # what the name of a file starts with, for the LMS to return it to them
    late: bool = False
    file_id: str = ""  # Canvas's
    page: str = ""  # "text" or "link": a page that Canvas wrote


@dataclass
class Download:
    archive: zipfile.ZipFile
    entries: dict[str, zipfile.ZipInfo]
    submissions: dict[Identity, list[Member]] = field(default_factory=dict)
    strays: list[str] = field(default_factory=list)  # files whose names do not say whose they are

    def read(self, member: Member) -> bytes:
        return self.read_path(member.path, member.name)

    def read_path(self, path: str, name: str) -> bytes:
        """Return the bytes of a file in the zip, or refuse it by this name."""
        entry = self.entries[path]
        ESSAY.check_size(name, entry.file_size)
        if entry.flag_bits & 1:
            raise Refused(f"“{name}” is locked with the zip's password. Use the zip as the LMS gave it.")
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # only these unpack in steps
            raise Refused(f"“{name}” is packed in an unusual way. Use the zip as the LMS gave it.")
        try:
            with self.archive.open(entry) as packed:
                return packed.read(entry.file_size + 1)
        except _DAMAGED:
            raise Refused(f"“{name}” is damaged in the zip. Download the submissions again.") from None


def open_zip(name: str, data: bytes) -> Download:
    """Open a zip within the limits, and list its files without the clutter that a computer adds."""
    archive = _opened(name, data)
    paths = ((_path_of(entry), entry) for entry in archive.infolist())
    return Download(archive, {path: entry for path, entry in paths if not _is_clutter(path)})


def open_download(name: str, data: bytes, known: Collection[str] = ()) -> Download:
    """Open an LMS's zip, and sort its files by student.

    `known` are Canvas's ids of students, by which a file's name that reads two ways is settled.
    """
    download = open_zip(name, data)
    readings = {path: readings_of(path) for path in sorted(download.entries)}
    usual = Counter(len(only[0].who.number) for only in readings.values() if len(only) == 1)
    first: dict[tuple[str, ...], Identity] = {}
    for path, members in readings.items():
        if not members:
            download.strays.append(path)
            continue
        member = max(members, key=lambda m: (m.who.number in known, usual[len(m.who.number)], len(m.who.number) > 2))
        who = member.who
        key = (who.scheme, who.number, folded(who.name) if who.scheme == Scheme.MOODLE else "")
        download.submissions.setdefault(first.setdefault(key, who), []).append(member)
    if not download.submissions:
        raise Refused(
            f"No file in “{name}” is named as Canvas or Moodle names a submission. "
            "Use the zip from “Download Submissions” or “Download all submissions”, without renaming its files."
        )
    return download


def readings_of(path: str) -> Sequence[Member]:
    """Each way in which the name can be read: a Canvas name may itself end in a number, as “team_7” does."""
    if found := _MOODLE.fullmatch(path):
        name = "" if found["name"] == "Participant" else one_line(found["name"])
        who = Identity(Scheme.MOODLE, found["number"] or "", name)
        return [Member(path, who, found["file"].rpartition("/")[2], found["prefix"] + found["joint"])]
    name = path.rpartition("/")[2]
    if found := _ANONYMOUS.fullmatch(name):
        return [_from_canvas(path, Identity(Scheme.ANONYMOUS, found["number"]), found)]
    splits = list(filter(None, (_CANVAS.fullmatch(name, gap.start()) for gap in re.finditer("_", name[:300]))))
    return [
        _from_canvas(path, Identity(Scheme.CANVAS, split["number"], one_line(name[: split.start()])), split)
        for split in splits
        if not name[: split.start()].upper().endswith("_LATE")
    ]


def _from_canvas(path: str, who: Identity, found: re.Match[str]) -> Member:
    prefix = found.string[: found.start("file" if found["file"] else "page")]
    name, page = found["file"] or f"{found['page']}.html", (found["page"] or "").lower()
    return Member(path, who, name, prefix, bool(found["late"]), found["file_id"] or "", page)


def _opened(name: str, data: bytes) -> zipfile.ZipFile:
    ZIP.check_size(name, len(data))
    too_many = Refused(f"“{name}” has more than the limit of {_MOST_ENTRIES:,} entries. {_IN_PARTS}")
    try:
        # The zip's last record says how long its list is, and merely reading a list of millions would take minutes.
        entries, listing = struct.unpack_from("<HI", data, data.rindex(b"PK\x05\x06") + 10)
        if _MOST_ENTRIES < entries < 0xFFFF or _LONGEST_LISTING < listing < 0xFFFFFFFF:
            raise too_many
        if data.count(b"PK\x01\x02") > 50 * _MOST_ENTRIES:  # a Word file that is not compressed has a list of its own
            raise too_many
        archive = zipfile.ZipFile(io.BytesIO(data))
    except (*_DAMAGED, struct.error):
        raise Refused(f"“{name}” is not a zip, or is damaged. Download the submissions again.") from None
    if len(archive.infolist()) > _MOST_ENTRIES:
        raise too_many
    if sum(entry.file_size for entry in archive.infolist()) > ZIP.unpacked_megabytes * MB:
        raise Refused(f"“{name}” unpacks to more than the limit of {ZIP.unpacked_megabytes:,} MB. {_IN_PARTS}")
    return archive


def _path_of(entry: zipfile.ZipInfo) -> str:
    path = entry.filename
    if not entry.flag_bits & 0x800:  # many programs write UTF-8 without saying so
        with suppress(UnicodeError):
            path = path.encode("cp437").decode()
    return unicodedata.normalize("NFC", path).replace("\\", "/").strip()[-1000:]


def _is_clutter(path: str) -> bool:
    """Say whether an entry is a folder, or something that a computer adds when the zip is packed again."""
    name = path.rpartition("/")[2].casefold()
    return "__MACOSX/" in path or name.startswith((".", "~$")) or name in ("", "thumbs.db", "desktop.ini")
