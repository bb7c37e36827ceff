"""Making whole a long paste that Slack has cut into several messages."""

import re
from collections.abc import Sequence

from bot.classroom import adjustments
from bot.slack.context import place_of
from storage import clock
from storage.records import Database
from storage.records.classwork import Draft, drafts_of, work_in_thread
from storage.records.messages import Request, recent_messages

CUT = range(2000, 4200)  # the lengths of a piece that Slack cut from a longer paste
GAP = 1.2  # seconds between the pieces of one paste
SETTLE = 0.3  # for a mention's twin event, which may be the one with the files
_ONE_PASTE = 5  # seconds from its first piece to its last


def pieces_of(db: Database, request: Request, *, with_files: bool) -> list[Request]:
    """Return the pieces that a message belongs with, or none if another job is to deal with them.

    The piece that arrived last acts for all. So a piece that comes late still makes the essay whole.
    """
    if with_files and not request.text:
        return [request]
    wait = GAP if len(request.text) in CUT else 0 if with_files else SETTLE
    clock.sleep(request.created + wait - clock.now())
    chains: list[list[Request]] = []
    for other in recent_messages(db, request.owner, request.channel, since=request.created - 600):
        if other.id == request.id and other.files and not with_files:
            return []
        if (other.text or not other.files) and other.thread_ts == request.thread_ts:
            last = chains[-1][-1] if chains else None
            if last and len(last.text) in CUT and other.sent_at - last.sent_at <= GAP:
                chains[-1].append(other)
            else:
                chains.append([other])
    chain = next((chain for chain in chains if request.id in [piece.id for piece in chain]), [request])
    return chain if max(chain, key=lambda piece: piece.created).id == request.id else []


def join_pieces(db: Database, last: Request, pieces: Sequence[Request]) -> Request:
    """Store one request for the whole paste, and return it. A draft of only its first pieces gives way to it."""
    text = pieces[0].text
    for piece in pieces[1:]:
        # Slack drops the white space at a cut, so a paragraph's end has to be told from its punctuation.
        text += ("\n\n" if re.search(r"[.!?][\"”’')]*$", text) else " ") + piece.text
    whole = Request(
        id=f"{last.id}j",
        owner=last.owner,
        channel=last.channel,
        thread_ts=place_of(pieces[0]).thread_ts,
        text=text,
        files=[file for piece in pieces for file in piece.files],
        created=pieces[0].sent_at,
    )
    db.add(whole)
    for partial in (db.find(Draft, piece.id + end) for piece in pieces for end in ("", "j")):
        if partial and partial.id != whole.id:
            adjustments.discard(db, partial)
    return db.get(Request, whole.id)


def draft_pasted_in(db: Database, message: Request) -> Draft | None:
    """Return the draft that a message is the text of, or a piece of.

    A draft's id is its message's, with a "j" if pieces were joined and a "c" for each choice.
    """
    place = place_of(message)
    work = work_in_thread(db, place.channel, place.thread_ts, place.owner)
    for draft in reversed(drafts_of(db, work_id=work.id) if work else []):
        is_a_piece = draft.id.rstrip("c").endswith("j") and 0 <= message.sent_at - draft.sent_at <= _ONE_PASTE
        if not draft.file_ids and (is_a_piece or draft.id.startswith(message.id)):
            return draft
    return None
