"""What can be tuned about reading a paper."""

from pydantic import BaseModel, Field


class PaperSettings(BaseModel, frozen=True, extra="forbid"):
    extraction_bar: float = Field(0.6, ge=0, le=1)  # on the weighted structure score
    grounding_bar: float = Field(0.7, ge=0, le=1)
    coverage_bar: float = Field(0.3, ge=0, le=1)
    extraction_attempts: int = Field(3, ge=1, le=10)
    refine: bool = True  # whether types and descriptions are gone over again
    definition_bar: float = Field(0.7, ge=0, le=1)  # on the type distribution
    definition_attempts: int = Field(2, ge=1, le=10)
    hints: bool = True
    hint_below: float = Field(0.7, ge=0, le=1)
    concise_prompt: bool = False  # a second prompt beside the detailed one, which doubles the cost
    chunk_characters: int = Field(15000, ge=500)
    tagger_threshold: float = Field(0.5, gt=0, le=1)
    max_attempts: int = Field(15, ge=1)  # of both kinds, through every Retry
