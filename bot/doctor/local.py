"""This machine: the settings' names, the data folder, the stores and the embedding model."""

import difflib
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bot.doctor.finding import Finding
from bot.services import open_records
from bot.settings import Settings, unknown_variables, variables
from storage.disk import probe_disk
from storage.errors import RubricateError, needs_person
from storage.library.embeddings import MODEL, probe_embeddings
from storage.library.vectors import server_answers

GB = 10**9
OTHERS = 0o077


def examine(settings: Settings) -> Iterator[Finding]:
    for name in unknown_variables():
        meant = difflib.get_close_matches(name, variables(), 1, cutoff=0.8)
        fix = f"Did you mean {meant[0]}?" if meant else "docs/settings.md lists them all."
        yield Finding("settings", "warning", f"{name} is not a setting, so it does nothing.", fix)
    yield (folder := _folder(settings.data_dir.resolve()))
    if folder.status != "failed":
        yield _records(settings)
        if not os.access(file if (file := settings.deletions.file).exists() else file.parent, os.W_OK):
            fix = "Set RUBRICATE_DELETIONS_FILE to a file outside the data folder that this account can write to."
            yield Finding(
                "deletions", "failed", f"{file} cannot be written to, so a restore would undo deletions.", fix
            )
    if settings.chroma_url:
        yield _chroma(settings.chroma_url)
    yield _embeddings()


def _folder(folder: Path) -> Finding:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        full = needs_person(error)
        fix = full.cure if full else "Set RUBRICATE_DATA_DIR to a folder that this account can write to."
        return Finding("data folder", "failed", f"{folder} cannot be written to: {error.strerror}.", fix)
    if (free := shutil.disk_usage(folder).free) < GB:
        return Finding(
            "data folder", "warning", f"{folder} has only {free / GB:.1f} GB free.", "Make room on its disk."
        )
    if folder.stat().st_mode & OTHERS:
        detail = f"Other accounts on this machine can open {folder}, which holds students' work."
        return Finding("data folder", "warning", detail, "Close it to them with `chmod 700`.")
    return Finding("data folder", "ok", f"{folder} can be written to, and has {free // GB} GB free.")


def _records(settings: Settings) -> Finding:
    try:
        with open_records(settings) as db:
            if full := probe_disk(db, settings.data_dir):
                raise full
            return Finding("records", "ok", f"Up to date, in {'PostgreSQL' if settings.database_url else 'SQLite'}.")
    except RubricateError as error:
        return _failed("records", error)


def _chroma(url: str) -> Finding:
    if server_answers(url):
        return Finding("Chroma", "ok", "The server answers.")
    fix = "Start it with `chroma run`, or check RUBRICATE_CHROMA_URL."
    return Finding("Chroma", "warning", "The server does not answer, so searches are slower.", fix)


def _embeddings() -> Finding:
    if error := probe_embeddings(afresh=True):
        return _failed("embedding model", error)
    return Finding("embedding model", "ok", f"{MODEL} is on this machine.")


def _failed(check: str, error: RubricateError) -> Finding:
    """Returns one of our errors as a failed check. Its last sentence is the way out."""
    if mend := needs_person(error):
        return Finding(check, "failed", mend.advice.removesuffix(f" {mend.cure}"), mend.cure)
    cause, _, way_out = str(error).rpartition(". ")
    return Finding(check, "failed", f"{cause}.", way_out)
