"""What a strategy proposes, before any of it is believed. These are also the model's reply schemas."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import BaseModel, BeforeValidator
from pydantic.json_schema import SkipJsonSchema

from graphs.paper.names import key_of
from graphs.paper.result import ENTITY_TYPES, EntityType, Origin

_TYPES: dict[str, EntityType] = {
    **{key_of(kind): kind for kind in ENTITY_TYPES},
    **dict.fromkeys(("model", "algorithm", "tool", "technique", "system", "architecture"), "Method"),
    **dict.fromkeys(("data", "corpus", "benchmark"), "Dataset"),
    **dict.fromkeys(("measure", "score"), "Metric"),
    **dict.fromkeys(("participant", "sample", "group"), "Population"),
    **dict.fromkeys(("exposure", "treatment", "interventionorexposure", "interventionexposure"), "Intervention"),
    **dict.fromkeys(("questionnaire", "scale"), "Instrument"),
    "problem": "Task",
}

# Not every server holds a model to the schema, and one odd type should not cost a whole reply.
LooseType = Annotated[EntityType, BeforeValidator(lambda kind: _TYPES.get(key_of(str(kind)), "Concept"))]
LooseOrigin = Annotated[Origin, BeforeValidator(lambda origin: origin if origin in ("own", "cited") else "unknown")]
LooseText = Annotated[str, BeforeValidator(lambda text: text or "")]


class ProposedEntity(BaseModel):
    name: str
    type: LooseType
    sentence: Annotated[int, BeforeValidator(lambda number: number or 0)] = 0  # the one that says what it is
    description: SkipJsonSchema[LooseText] = ""  # not asked for, since a sentence's number costs less


class ProposedLink(BaseModel, frozen=True):
    sentence: int
    source: str
    type: str
    target: str
    origin: LooseOrigin = "unknown"


class Extraction(BaseModel):
    entities: list[ProposedEntity]
    relationships: list[ProposedLink]


class Definition(BaseModel):
    number: int
    description: LooseText = ""
    type: LooseType


class Definitions(BaseModel):
    definitions: list[Definition]


def joined(parts: Iterable[Extraction]) -> Extraction:
    whole = Extraction(entities=[], relationships=[])
    for part in parts:
        whole.entities += part.entities
        whole.relationships += part.relationships
    return whole
