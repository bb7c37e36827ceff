"""Files as they were sent, and documents as they were read."""

from typing import Any

from sqlalchemy.orm import Mapped

from storage.documents import Document
from storage.records.database import Database, Dated, Row, digest


class File(Dated, Row):
    __tablename__ = "files"

    name: Mapped[str]
    data: Mapped[bytes]


class StoredDocument(Dated, Row):
    __tablename__ = "documents"

    body: Mapped[dict[str, Any]]


def save_file(db: Database, owner: str, name: str, data: bytes) -> str:
    file_id = digest(owner, name, data)
    db.add(File(id=file_id, owner=owner, name=name, data=data))
    return file_id


def save_document(db: Database, owner: str, document: Document) -> str:
    document_id = digest(owner, document.model_dump_json())
    db.add(StoredDocument(id=document_id, owner=owner, body=document.model_dump()))
    return document_id


def load_document(db: Database, document_id: str) -> Document:
    return Document.model_validate(db.get(StoredDocument, document_id).body)


def has_same_text(db: Database, document_id: str, document: Document) -> bool:
    """Says whether a stored document has this one's text. Hidden text counts, and layout does not."""
    stored = load_document(db, document_id)
    return (stored.text, stored.hidden_text) == (document.text, document.hidden_text)
