"""Names whose parts are run together in lower case, as in Canvas's zip."""

from collections.abc import Iterable

from graphs.anonymity.heading import NAME_PART
from storage.text.words import FUNCTION_WORDS, fold

_BY_CHANCE = 3  # so many letters are found inside many a name


class JoinedNames:
    def __init__(self, names: Iterable[str]) -> None:
        joined = (name for name in names if name.islower() and " " not in name)
        self._joined = {fold(part) for name in joined for part in NAME_PART.findall(name)}

    def __contains__(self, word: str) -> bool:
        """Say whether a folded word begins or ends one or, being too long to be there by chance, stands inside it."""
        return word not in FUNCTION_WORDS and any(
            word in name if len(word) > _BY_CHANCE else name.startswith(word) or name.endswith(word)
            for name in self._joined
        )
