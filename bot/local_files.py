"""Reads and writes the files that someone names in a terminal or in Python. A failure is a plain refusal."""

from collections.abc import Mapping
from pathlib import Path

from storage.documents import ESSAY, Limits
from storage.errors import Refused


def file_bytes(path: str | Path, limits: Limits = ESSAY) -> bytes:
    """Return a file's bytes, unless it is larger than the limits allow."""
    file = Path(path)
    try:
        limits.check_size(file.name, file.stat().st_size)
        return file.read_bytes()
    except OSError as error:
        raise Refused(f"{path} could not be opened: {error.strerror}.") from None


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write each file under its name in a folder, which is made if need be."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, data in files.items():
            (folder / name).write_bytes(data)
    except OSError as error:
        raise Refused(f"Files could not be written to {folder}: {error.strerror}.") from None
