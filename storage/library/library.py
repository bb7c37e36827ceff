"""Adding, removing and searching readings."""

import copy
import threading
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import groupby
from pathlib import Path, PurePath
from typing import Any

from sqlalchemy import Select, select

from storage.documents import PAPER, Document, one_line, publication_of, read
from storage.documents.kinds import decode
from storage.errors import Refused
from storage.library.embeddings import Vectors, embed
from storage.library.keywords import Keywords, terms
from storage.library.passages import Addition, Passage, Source, cut, from_rows
from storage.library.phrases import Phrases
from storage.library.vectors import Chroma, matrix, scan
from storage.records import Database, digest
from storage.records.classwork import Assignment, AssignmentState
from storage.records.courses import FIRST
from storage.records.library import Reading, StoredPassage, delete_reading, library_version, replace_reading
from storage.text.stems import stems

CANDIDATES = 50  # from each of the two indexes
KEYWORD_WEIGHT = 0.3  # beside a cosine
LONGEST_QUERY = 2000
UNRELATED = 0.2  # the cosine below which a passage is about something else

Track = Callable[[Sequence[Passage]], Iterable[Passage]]  # wraps the slow loop, as a progress bar does


class Library:
    """Every course's readings, or just some. Every thread and process that shares the records sees the same ones."""

    def __init__(self, db: Database, folder: Path, chroma_url: str | None = None) -> None:
        self._db = db
        self._chroma = Chroma(db, folder, chroma_url)
        self._keywords: list[Keywords] = []  # the latest, shared with every part of this library
        self._phrases: list[Phrases] = []
        self._loading = threading.Lock()
        self._courses: tuple[str, ...] | None = None
        self._assignment = ""
        self._only_announced = False

    def of(self, *course_ids: str, assignment_id: str = "") -> "Library":
        """Returns the part that these courses see or, given an assignment, their common readings and its own.

        A reading added to a part belongs to its first course, and to its assignment.
        """
        part = copy.copy(self)
        part._courses, part._assignment = course_ids, assignment_id
        return part

    def announced(self) -> "Library":
        """Returns this part without the readings of assignments that the class has not been given yet."""
        part = copy.copy(self)
        part._only_announced = True
        return part

    def add(
        self, document: Document, *, title: str, owner: str, key: str, url: str = "", track: Track = iter
    ) -> Source:
        """Add a reading, in place of any with the same `key`."""
        passages = [
            Passage(id=f"{_source_id(self._own(key))}:{number}", text=text, source=title, page=page, url=url)
            for number, (text, page) in enumerate(cut(document), 1)
        ]
        about = publication_of(document).model_dump(exclude={"title"}, exclude_none=True)
        return self.add_passages(passages, title=title, owner=owner, key=key, url=url, track=track, publication=about)

    def add_file(
        self, name: str, data: bytes, *, owner: str, key: str = "", title: str = "", url: str = "", track: Track = iter
    ) -> Source:
        """Add a document, or the rows of a `.jsonl` file. By default its name is its key, and it keeps its title."""
        key, stem = key or f"file:{name}", one_line(PurePath(name).stem)
        if name.lower().endswith(".jsonl"):
            PAPER.check_size(name, len(data))
            rows = list(from_rows(name, decode(name, data), title or stem))
            return self.add_passages(rows, title=title or stem, owner=owner, key=key, url=url, track=track)
        document = read(name, data, PAPER)
        assert isinstance(document, Document)  # PAPER refuses scans
        return self.add(document, title=title or document.title or stem, owner=owner, key=key, url=url, track=track)

    def add_passages(
        self,
        passages: Sequence[Passage],
        *,
        title: str,
        owner: str,
        key: str,
        url: str = "",
        track: Track = iter,
        publication: dict[str, Any] | None = None,
    ) -> Source:
        """Add a reading that is already cut up. Its passages keep their ids. A copy gives the one that is there."""
        if not passages:
            raise Refused(f"{title} has no text in it, so it was not added.")
        source_id = _source_id(self._own(key))
        revision = digest(self._own(key), title, url, *(passage.model_dump_json() for passage in passages))
        reading = Reading(id=source_id, owner=owner, title=title, url=url, passages=len(passages), revision=revision)
        reading.course_id, reading.assignment_id = self._course, self._assignment
        reading.key, reading.publication = key, publication or {}
        known = self._db.find(Reading, source_id)
        if not known and (original := self._original_of(reading, passages)):
            reading = original
        elif not known or known.revision != revision:
            rows = [_stored(passage, number, reading) for number, passage in enumerate(track(passages))]
            replace_reading(self._db, reading, rows)
        elif known.publication != reading.publication:
            self._db.change(known, publication=reading.publication)
        return _source(reading)

    def outcome_of(self, adding: Callable[[], Source]) -> Addition:
        """Run one of the ways to add a reading, and say what it did to the library."""
        before = {reading.id: reading for reading in self._db.all(self._readings)}
        source = adding()
        if (was := before.get(source.id)) is None:
            return Addition(source)
        now = self._db.find(Reading, source.id)
        return Addition(source, known=True) if now and now.revision == was.revision else Addition(source, was.title)

    def copy_of(self, source_id: str) -> Source | None:
        """Add a reading from anywhere in the library to this part of it, unless it has been removed."""
        if (reading := self._db.find(Reading, source_id)) is None:
            return None
        rows = self._db.all(select(StoredPassage).filter_by(reading=source_id).order_by(StoredPassage.id))
        passages, key = [_passage(row) for row in rows], reading.key or f"copy:{source_id}"
        return self.add_passages(
            passages,
            title=reading.title,
            owner=reading.owner,
            key=key,
            url=reading.url,
            publication=reading.publication,
        )

    def sources(self) -> list[Source]:
        readings = self._db.all(self._readings.order_by(Reading.added, Reading.id))
        return [_source(reading) for reading in readings]

    def remove(self, source_id: str) -> bool:
        return source_id in self._db.all(self._ids) and delete_reading(self._db, source_id)

    def version(self) -> str:
        """Returns a digest that changes whenever the library does, and is empty when the library is."""
        return library_version(self._db, self._readings)

    def passages(self, passage_id: str) -> list[Passage]:
        """Returns the passages with this id. Two `.jsonl` files can use the same one, and a long row is several."""
        named = select(StoredPassage).filter_by(name=passage_id).where(StoredPassage.reading.in_(self._ids))
        return [_passage(row) for row in self._db.all(named.order_by(StoredPassage.id))]

    def around(self, passage: Passage, before: int, after: int) -> list[Passage]:
        """Returns the passages on each side of one in its reading."""
        reading, _, number = passage.id.rpartition(":")
        if not reading or not number.isdecimal():
            return []
        names = [f"{reading}:{int(number) + step}" for step in range(-before, after + 1) if step]
        rows = select(StoredPassage).where(StoredPassage.name.in_(names), StoredPassage.reading.in_(self._ids))
        return [_passage(row) for row in self._db.all(rows.filter_by(title=passage.source).order_by(StoredPassage.id))]

    def search(self, query: str, limit: int = 5, within: Collection[str] = ()) -> list[Passage]:
        """Returns the best passages by meaning and by keywords together, from all sources or just those `within`."""
        query = one_line(query[:LONGEST_QUERY])
        if not query or not (version := library_version(self._db)):
            return []
        if self._courses is not None and self.version() != version:
            within = [reading for reading in self._db.all(self._ids) if not within or reading in within]
            if not within:
                return []
        vector, keywords, count = vector_of(query), self._keywords_of(version), max(CANDIDATES, limit)
        # An assignment's few readings are quicker to scan than to filter for.
        near = (not within and self._chroma.nearest(vector, count, version)) or scan(self._db, vector, count, within)
        matches = keywords.scores(query)
        candidates = {*near, *keywords.best(matches, count, within)} & keywords.places.keys()
        rows = self._db.all(select(StoredPassage).where(StoredPassage.id.in_(candidates)).order_by(StoredPassage.id))
        similarities = matrix(row.vector for row in rows) @ vector
        scores = similarities + KEYWORD_WEIGHT * matches[[keywords.places[row.id] for row in rows]]
        # A course and one of its assignments can each hold the same reading.
        best: dict[tuple[str, str], int] = {}
        for n in (-scores).argsort(kind="stable"):
            best.setdefault((rows[n].title, rows[n].text), n)
        return [_passage(rows[n], float(similarities[n])) for n in list(best.values())[:limit]]

    def look_up(self, query: str, limit: int = 5, within: Collection[str] = ()) -> list[Passage]:
        """Returns the results of a search that are worth showing to a person.

        A passage that is far in meaning is left out, unless it has most of the query's words.
        """
        words = set(stems(query[:LONGEST_QUERY]))
        return [
            passage
            for passage in self.search(query, limit, within)
            if passage.similarity >= UNRELATED
            or 2 * len(words.intersection(stems(f"{passage.source} {passage.text}"))) > len(words)
        ]

    def sharing_words(self, text: str, least: int, limit: int) -> list[list[Passage]]:
        """Returns runs of passages, around those that have at least so many of this text's phrases."""
        version = library_version(self._db)
        with self._loading:
            if not self._phrases or self._phrases[0].version != version:
                self._phrases[:] = [Phrases(self._db, version)]
            phrases = self._phrases[0]
        found = [passage.split(":") for passage in phrases.sharing(text, least, set(self._db.all(self._ids)))[:limit]]
        around = {f"{revision}:{int(number) + step:06}" for revision, number in found for step in (-1, 0, 1)}
        rows = self._db.all(select(StoredPassage).where(StoredPassage.id.in_(around)).order_by(StoredPassage.id))
        runs = groupby(enumerate(rows), lambda at: (at[1].reading, at[1].title, int(at[1].id[-6:]) - at[0]))
        return [[_passage(row) for _, row in run] for _, run in runs]

    def text_of(self, source_id: str) -> list[Passage]:
        rows = select(StoredPassage).filter_by(reading=source_id).where(StoredPassage.reading.in_(self._ids))
        return [_passage(row) for row in self._db.all(rows.order_by(StoredPassage.id))]

    def openings(self) -> dict[str, str]:
        """Returns each reading's first passage, by the reading's id."""
        first = self._readings.with_only_columns(Reading.revision + ":000000")
        return {row.reading: row.text for row in self._db.all(select(StoredPassage).where(StoredPassage.id.in_(first)))}

    def catch_up(self) -> bool:
        """Bring Chroma up to date now rather than at the next search, and say whether this process could."""
        return not (version := library_version(self._db)) or self._chroma.catch_up(version)

    def close(self) -> None:
        self._chroma.close()

    @property
    def _course(self) -> str:
        return self._courses[0] if self._courses else FIRST

    @property
    def _readings(self) -> Select[Reading]:
        readings = select(Reading)
        if self._courses is not None:
            readings = readings.where(Reading.course_id.in_(self._courses))
        if self._only_announced:
            unannounced = select(Assignment.id).filter_by(state=AssignmentState.UNANNOUNCED)
            readings = readings.where(Reading.assignment_id.not_in(unannounced))
        return readings.where(Reading.assignment_id.in_(("", self._assignment))) if self._assignment else readings

    @property
    def _ids(self) -> Select[str]:
        return self._readings.with_only_columns(Reading.id)

    def _own(self, key: str) -> str:
        """Returns the key as it is stored for this course or assignment, since two can each have a file of one name."""
        place = self._assignment or self._course
        return key if place == FIRST else f"{place}:{key}"

    def _original_of(self, new: Reading, passages: Sequence[Passage]) -> Reading | None:
        """Returns the reading that has the same text in the same place, under another name.

        Rows with ids of their own must also have the same ids.
        """
        wanted = [(passage.id.removeprefix(new.id), passage.text) for passage in passages]
        place = {"course_id": new.course_id, "assignment_id": new.assignment_id}
        for reading in self._db.all(select(Reading).filter_by(**place, passages=new.passages)):
            rows = self._db.all(select(StoredPassage).filter_by(reading=reading.id).order_by(StoredPassage.id))
            if [(row.name.removeprefix(reading.id), row.text) for row in rows] == wanted:
                return reading
        return None

    def _keywords_of(self, version: str) -> Keywords:
        with self._loading:
            if not self._keywords or self._keywords[0].version != version:
                self._keywords[:] = [Keywords(self._db, version)]
            return self._keywords[0]


def vector_of(text: str) -> Vectors:
    vector: Vectors = embed([text])[0]
    return vector


def _source(reading: Reading) -> Source:
    return Source(id=reading.id, title=reading.title, url=reading.url, passages=reading.passages, **reading.publication)


def _source_id(key: str) -> str:
    return digest(key)[:10]


def _stored(passage: Passage, number: int, reading: Reading) -> StoredPassage:
    # A passage often says "it" for what its title names.
    searched = f"{passage.source}. {passage.text}"
    return StoredPassage(
        id=f"{reading.revision}:{number:06}",
        owner=reading.owner,
        reading=reading.id,
        name=passage.id,
        title=passage.source,
        url=passage.url,
        page=passage.page,
        text=passage.text,
        terms=terms(searched).tobytes(),
        vector=vector_of(searched).tobytes(),
    )


def _passage(row: StoredPassage, similarity: float = 0) -> Passage:
    return Passage(id=row.name, text=row.text, source=row.title, page=row.page, url=row.url, similarity=similarity)
