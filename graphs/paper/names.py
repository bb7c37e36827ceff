"""When two names are the same name."""

import re


def key_of(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold()).removesuffix("s")
