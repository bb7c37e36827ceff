"""Nearest vectors: from Chroma when it can answer, and otherwise straight from the records."""

import heapq
import logging
import threading
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import Future, wait
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import httpx
import numpy as np
from filelock import FileLock, Timeout
from sqlalchemy import select

from storage.library.embeddings import DIMENSIONS, MODEL, Vectors
from storage.records import Database
from storage.records.library import BATCH, StoredPassage, vector_batches, vectors_of

if TYPE_CHECKING:
    import chromadb

log = logging.getLogger("rubricate.library")

COLLECTION = "passages-" + MODEL.replace("/", "-")
PATIENCE = 1  # seconds that a search waits for Chroma
LAST_BATCH = 10  # seconds that closing waits for it


def matrix(vectors: Iterable[bytes]) -> Vectors:
    return np.frombuffer(b"".join(vectors), np.float32).reshape(-1, DIMENSIONS)


def scan(db: Database, query: Vectors, count: int, within: Collection[str]) -> list[str]:
    """Returns the ids of the nearest passages, exactly, by reading every vector."""
    nearest: list[tuple[float, str]] = []
    for batch in vector_batches(db, within):
        similarities = (matrix(batch.values()) @ query).tolist()
        nearest = heapq.nlargest(count, [*nearest, *zip(similarities, batch, strict=True)])
    return [passage_id for _, passage_id in nearest]


class Chroma:
    """A Chroma server, or an embedded Chroma in `folder` for whichever process holds its lock."""

    def __init__(self, db: Database, folder: Path, url: str | None) -> None:
        self._db, self._folder, self._url = db, folder, url
        self._collection: chromadb.Collection | None = None
        self._version: str | None = None
        self._opened = ExitStack()
        self._lock = threading.Lock()
        self._overdue: Future[list[str] | None] | None = None
        self._closed = False

    def nearest(self, query: Vectors, count: int, version: str) -> list[str] | None:
        """Returns the ids of the nearest passages, or None when Chroma is another process's, down, or catching up."""
        if self._overdue and not self._overdue.done():
            return None
        # Chroma's client has no time-out, so it is called from a thread that can be left behind.
        answer: Future[list[str] | None] = Future()

        def ask(collection: "chromadb.Collection") -> list[str]:
            return collection.query(query_embeddings=query, n_results=count, include=[])["ids"][0]

        threading.Thread(target=lambda: answer.set_result(self._use(version, ask)), daemon=True).start()
        if wait([answer], PATIENCE).done:
            return answer.result()
        self._overdue = answer
        return None

    def catch_up(self, version: str) -> bool:
        return self._use(version, lambda _: []) is not None

    def close(self) -> None:
        self._closed = True
        if self._lock.acquire(timeout=LAST_BATCH):
            self._disconnect()
            self._lock.release()

    def _use(self, version: str, ask: Callable[["chromadb.Collection"], list[str]]) -> list[str] | None:
        """Brings the collection up to this version and asks it. Returns None if it cannot be used."""
        with self._lock:
            if self._closed:
                return None
            try:
                self._collection = self._collection or self._connect()
                if version != self._version:
                    self._copy_records(self._collection)
                    self._version = version
                return ask(self._collection)
            except Timeout:  # another process holds the lock
                return None
            except Exception as error:  # Chroma's errors have no common base
                log.warning("Chroma failed (%s), so the library is searched without it.", type(error).__name__)
                self._disconnect()
                return None

    def _connect(self) -> "chromadb.Collection":
        if not self._url:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._opened.enter_context(FileLock(self._folder / "chroma.lock", blocking=False, thread_local=False))
        import chromadb  # slow to import, and large

        settings = chromadb.config.Settings(anonymized_telemetry=False)
        if self._url:
            client = chromadb.HttpClient(*_address(self._url), settings=settings)
        else:
            client = chromadb.PersistentClient(self._folder / "chroma", settings)
        self._opened.callback(client.close)  # type: ignore[attr-defined]
        # The vectors have unit length, so Chroma's default distance ranks them as the cosine does.
        return client.get_or_create_collection(COLLECTION, embedding_function=None)

    def _disconnect(self) -> None:
        self._collection = self._version = None
        self._opened.close()

    def _copy_records(self, collection: "chromadb.Collection") -> None:
        # Chroma is read first: what another process adds meanwhile must not look like a leftover.
        page = 20 * BATCH
        offsets = range(0, collection.count(), page)
        held = {name for offset in offsets for name in collection.get(include=[], limit=page, offset=offset)["ids"]}
        wanted = set(self._db.all(select(StoredPassage.id)))
        for ids in _batches(held - wanted):
            collection.delete(ids)
        for ids in _batches(wanted - held):
            if not self._closed and (vectors := vectors_of(self._db, ids)):
                collection.upsert(list(vectors), matrix(vectors.values()))


def server_answers(url: str) -> bool:
    try:
        host, port, secure = _address(url)
        heartbeat = httpx.URL(scheme="https" if secure else "http", host=host, port=port, path="/api/v2/heartbeat")
        return httpx.get(heartbeat).is_success
    except (httpx.HTTPError, httpx.InvalidURL, ValueError):
        return False


def _address(url: str) -> tuple[str, int, bool]:
    address = urlsplit(url if "//" in url else f"http://{url}")
    secure = address.scheme == "https"
    return address.hostname or "", address.port or (443 if secure else 8000), secure


def _batches(ids: Collection[str]) -> list[list[str]]:
    ordered = sorted(ids)
    return [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
