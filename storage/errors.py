"""The product's one family of errors."""


class RubricateError(Exception):
    """A failure whose message is a plain sentence, fit to show a user."""


class Refused(RubricateError):
    """An input or request that cannot be used. The message names the cause and the way out."""
