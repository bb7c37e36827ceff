"""The ways in which asking the model can fail."""

from storage.errors import Kind, NeedsPerson, RubricateError, Service


class ModelError(RubricateError):
    """The model gave no usable answer. The message is a clause that names the cause."""

    @property
    def failure(self) -> str:
        """Returns the cause, or an empty string when there is no model to fail."""
        return "" if isinstance(self, NoModel) else str(self)


class NoModel(ModelError):
    """No model is set up, so trying again cannot help."""


class ModelDown(ModelError):
    """The endpoint itself failed, whatever was asked of it."""

    kind = Kind.PASSING


class ModelBusy(ModelDown):
    """A rate limit outlasted our patience."""


class ContextTooSmall(ModelError):
    """The model cannot take this much at once. It may take the text in parts."""

    def __init__(self, cause: str = "the model's context is too small for this text") -> None:
        super().__init__(cause)


class ModelOverLimit(ModelError):
    """One request is larger than the account may send in a minute."""

    cure = "Raise the account's limit on tokens a minute."


class ModelNeedsPerson(NeedsPerson, ModelDown):
    """The endpoint will not work until someone mends its key, its credit or a setting."""

    def __init__(self, cause: str, cure: str = "") -> None:  # `copy` passes the cause alone
        super().__init__(Service.MODEL, cause, cure, message=cause)


class ModelDeclined(ModelError):
    """The model, or a filter in front of it, will not handle this text. Asking again would not change that."""

    def __init__(self, filtered: bool) -> None:
        super().__init__("the model's content filter blocked this text" if filtered else "the model declined this text")
