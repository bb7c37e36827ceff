"""Web searches as passages, kept so that they are paid for once and their quotations can be checked."""

from graphs.clients.model import ModelSession
from graphs.clients.web import Page, Web, WebError
from storage.documents import one_line
from storage.library import Passage
from storage.records import Database, digest
from storage.records.replies import Reply

LONGEST_PAGE = 1500  # characters


def search_web(query: str, web: Web, session: ModelSession, library_version: str) -> list[Passage]:
    """The pages found for a query, as passages. Raises `WebError`.

    A search is stored, and a user's retry repeats only one that found nothing.
    """
    key = "web:" + digest(query, library_version)
    kept = session.db.find(Reply, key)
    if kept is None or (not kept.body["passages"] and kept.created < session.fresh_since):
        try:
            pages = web.search(query, session.timer)
        except WebError as error:
            session.note(error)
            raise
        passages = [_passage(f"{key}:{number}", page) for number, page in enumerate(pages, 1)]
        row = Reply(id=key, owner=session.owner, body={"passages": [passage.model_dump() for passage in passages]})
        # When two jobs search at once the first answer stands, since it may already be quoted.
        session.db.put(row) if kept else session.db.add(row)
    return _kept(session.db, key)


def web_passages(db: Database, passage_id: str) -> list[Passage]:
    return [passage for passage in _kept(db, passage_id.rpartition(":")[0]) if passage.id == passage_id]


def _kept(db: Database, key: str) -> list[Passage]:
    row = db.find(Reply, key) if key.startswith("web:") else None
    return [Passage.model_validate(passage) for passage in row.body["passages"]] if row else []


def _passage(passage_id: str, page: Page) -> Passage:
    text = one_line(page.content or "")
    if len(text) > LONGEST_PAGE:
        text = text[: text.rfind(". ", 0, LONGEST_PAGE) + 1 or LONGEST_PAGE]
    title = one_line(page.title or "")[:200] or page.url.split("/")[2]
    return Passage(id=passage_id, text=text, source=title, url=one_line(page.url))
