"""The ways in which asking the model can fail."""

from storage.errors import Kind, NeedsPerson, RubricateError, Service

NO_MODEL = "no language model is set up"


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


class ModelRefused(ModelError):
    """The endpoint refused a request, and its error does not show whether the fault is its own or the request's."""

    def __init__(self, status: int, may_be_the_text: bool) -> None:
        super().__init__(f"the model refused the request (HTTP {status})")
        self.status, self.may_be_the_text = status, may_be_the_text


def key_refused() -> ModelNeedsPerson:
    cure = "Put a key that may be used from this machine in OPENAI_API_KEY, and restart."
    return ModelNeedsPerson("the model's endpoint refused the API key", cure)


def every_request_refused(status: int) -> ModelNeedsPerson:
    if status == 403:
        return key_refused()
    cure = "Check OPENAI_API_KEY, its account's credit, and that RUBRICATE_MODEL takes JSON schemas in response_format."
    return ModelNeedsPerson(f"the model's endpoint refuses every request (HTTP {status})", cure)
