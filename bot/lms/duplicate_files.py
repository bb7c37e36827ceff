"""One essay that was handed in twice over, as a Word file and a PDF, say."""

from collections.abc import Mapping

from bot.lms.archive import Member
from bot.lms.identity import folded
from storage.documents import Document

_PIECE, _MOST_PIECES = 30, 200  # in letters, so that hyphens, line ends and scripts without spaces do not matter
_NEARLY_ALL = 0.9


def copies_among(parts: Mapping[Member, Document]) -> dict[Member, Member]:
    """Each part whose wording another has, with that other. Of equals the Word file stays, or else the longer."""
    letters = {member: folded(part.text) for member, part in parts.items()} if len(parts) > 1 else {}
    copies: dict[Member, Member] = {}
    for member in sorted(letters, key=lambda m: (m.name.casefold().endswith(".docx"), len(letters[m]))):
        others = (other for other in letters if other != member and other not in copies)
        if original := next((other for other in others if _within(letters[member], letters[other])), None):
            copies = {copy: original if of == member else of for copy, of in copies.items()} | {member: original}
    return copies


def _within(one: str, other: str) -> bool:
    starts = range(0, len(one) - _PIECE + 1, max(_PIECE, len(one) // _MOST_PIECES))
    return bool(starts) and sum(one[at : at + _PIECE] in other for at in starts) >= _NEARLY_ALL * len(starts)
