"""The refusal of one value, which a form shows beside its field."""

from storage.errors import RubricateError


class FieldError(RubricateError):
    def __init__(self, field_name: str, message: str) -> None:
        super().__init__(message)
        self.field_name = field_name
