"""The records: one module for each area, holding its tables and the queries on them."""

from storage.records.database import Database, Row, digest, new_id

__all__ = ["Database", "Row", "digest", "new_id"]
