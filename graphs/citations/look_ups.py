"""Whether the works in a list exist. A review uses only the answers that are kept; asking comes after it."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from sqlalchemy import select

from graphs.citations.comments import Topic, comment
from graphs.citations.entries import Entry, bare_doi, read_entries, years_in
from graphs.citations.words import name_words
from graphs.clients.crossref import Answer, Registry, Work
from graphs.review import Comment, Review, excerpt
from storage import clock
from storage.documents import Document
from storage.downloads import Unreachable
from storage.records import Database, digest
from storage.records.replies import Reply

_TOPICS = (Topic.DEAD_DOI, Topic.OTHER_WORK, Topic.RETRACTED, Topic.NO_RECORD)
_UNCHECKED = "Not every source was looked up, because {}."
_MOST_ENTRIES, _LONGEST_SENT = 100, 500
_KEPT_FOR = 7 * 86400  # seconds; a work can be retracted, and a new DOI takes a while to show
_WELL_COVERED_SINCE = 2000
# A volume with its issue or its pages. Books, newspapers and web pages have neither.
_IN_A_JOURNAL = re.compile(
    r"\b\d{1,3} ?\(\d{1,2}(?:[-–/]\d{1,2})?\)[,:]"
    r"|\d{4}; ?\d+:|\bvol\. ?\d+, (?:no|pp)\.|\d, no\. \d"
)


def wants_looking_up(essay: Document) -> bool:
    return any(_questions(entry) for entry in read_entries(essay))


def known_faults(essay: Document, db: Database) -> list[Comment]:
    """Returns the comments that earlier answers give, however old they are. Nothing is sent."""
    entries = read_entries(essay)[:_MOST_ENTRIES]
    keys = [_key(question) for entry in entries for question in _questions(entry)]
    rows = db.all(select(Reply).where(Reply.id.in_(keys))) if keys else []
    kept = {row.id: Answer.model_validate(row.body) for row in rows}
    found = ((entry, _fault(entry, [kept.get(_key(q)) for q in _questions(entry)])) for entry in entries)
    return [comment(essay, *fault, entry) for entry, fault in found if fault]


def look_up(essay: Document, registry: Registry, db: Database, owner: str) -> str:
    """Asks the registry what is not known, or was known long ago. Returns why some could not be asked, if so."""
    failure = ""
    for entry in read_entries(essay)[:_MOST_ENTRIES]:
        try:
            for question in _questions(entry):
                ask = partial(registry.by_doi if entry.doi else registry.search, question)
                if not _answer(_key(question), ask, db, owner).unregistered:
                    break
        except Unreachable as error:
            failure = str(error)
    return failure


def with_look_ups(review: Review, essay: Document, db: Database, failure: str = "") -> Review:
    """Returns the review with what is now known of its sources."""
    others = [c for c in review.comments if c.kind != "source" or c.topic not in _TOPICS]
    notes = [note for note in review.notes if not note.startswith(_UNCHECKED.partition("{")[0])]
    notes += [_UNCHECKED.format(failure)] if failure else []
    return review.model_copy(update={"comments": others + known_faults(essay, db), "notes": notes})


def _answer(key: str, ask: Callable[[], Answer], db: Database, owner: str) -> Answer:
    if (row := db.find(Reply, key)) and row.created > clock.now() - _KEPT_FOR:
        return Answer.model_validate(row.body)
    answer = ask()
    db.put(Reply(id=key, owner=owner, body=answer.model_dump()))
    return answer


def _key(question: str) -> str:
    return f"work:{digest(question.casefold())}"


def _questions(entry: Entry) -> list[str]:
    """Returns what to ask about an entry: its DOI or, for an article with none, its text.

    A line's end can break a DOI, so the DOI joined to the next word is asked too.
    """
    if entry.doi:
        broken = re.search(rf"{re.escape(entry.doi)}\W? [^\s(\[]*[a-z\d][^\s(\[]*$", entry.text)
        return [entry.doi, *([bare_doi(broken[0])] if broken else [])]
    is_an_article = entry.author and entry.year and entry.title and _IN_A_JOURNAL.search(entry.text)
    return [re.sub(r"^\W*\d+\W* ", "", entry.text)[:_LONGEST_SENT]] if is_an_article else []


def _fault(entry: Entry, answers: list[Answer | None]) -> tuple[Topic, str] | None:
    """Returns the topic and message that the answers to an entry's questions give. One not yet asked is None."""
    for answer in answers:
        if answer is None or not answer.unregistered:
            return next(_against(entry, answer.works), None) if answer else None
    advice = "Copy the DOI again from the work's own page."
    return (Topic.DEAD_DOI, f"doi.org has no record of {entry.doi}. {advice}") if answers else None


def _against(entry: Entry, works: list[Work]) -> Iterator[tuple[Topic, str]]:
    if entry.doi and works and _is_another(entry, works[0]):
        whose = ", ".join(map(str, filter(None, [works[0].author, works[0].year])))
        called = f"“{excerpt(works[0].title, 160)}”{f' ({whose})' if whose else ''}"
        yield Topic.OTHER_WORK, f"At Crossref this DOI belongs to {called}. Copy it again from the work's own page."
    for work in works:
        if work.retracted and (entry.doi or _is_surely(entry, work)) and not re.search(r"(?i)\bretract", entry.text):
            notice = f" (https://doi.org/{work.notice})" if work.notice else ""
            yield Topic.RETRACTED, f"Crossref lists this work as retracted or withdrawn{notice}. Find out why first."
    expected = not entry.doi and (entry.year or 0) >= _WELL_COVERED_SINCE and not re.search(r"http|www\.", entry.text)
    if expected and not any(_has_the_title(entry, work) or _by_the_same(entry, work) for work in works):
        advice = "Check its title, authors and year against the article itself."
        yield Topic.NO_RECORD, f"I did not find this at Crossref, which holds most journals but not all. {advice}"


def _is_another(entry: Entry, work: Work) -> bool:
    """Returns whether the work is plainly not the entry's.

    A title may be translated or left out, so the author and the year can speak for it.
    """
    comparable = work.title and entry.author
    return bool(comparable) and _share(work.title, entry.text) < 0.5 and not _by_the_same(entry, work)


def _is_surely(entry: Entry, work: Work) -> bool:
    return _has_the_title(entry, work) and _by_the_same(entry, work)


def _has_the_title(entry: Entry, work: Work) -> bool:
    """Returns whether the entry and the work have the same title. Either may lack the subtitle."""
    title = re.sub(r"(?i)^retracted(?: article)?:? ", "", work.title)
    shares = _share(title, entry.text), _share(entry.title, title)
    return max(shares) >= 0.8 and min(shares) >= 0.4


def _by_the_same(entry: Entry, work: Work) -> bool:
    """Returns whether the author and year agree. A work can appear online in the year before its issue."""
    dated = work.year is None or any(abs(year - work.year) <= 1 for year in years_in(entry.text))
    return dated and _share(work.author, entry.text) >= 0.5


def _share(words: str, text: str) -> float:
    """Returns the share of these words that the text has."""
    wanted = set(name_words(words))
    return len(wanted.intersection(name_words(text))) / max(len(wanted), 1)
