"""Turning papers into knowledge graphs, each in its own thread."""

import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from typing import Any

from sqlalchemy import select

from bot.actions.allowance import charge_allowance
from bot.actions.cases import open_pause_case, pause_reached
from bot.actions.map_paper import attach_paper, paper_workflow, queue_paper
from bot.actions.runs import advance_run
from bot.features.concerns.checks import check_for_concern, in_a_paper
from bot.features.library.jobs import library_of, shelf_to_add_to
from bot.features.library.views import added
from bot.features.papers import views
from bot.features.papers.digest_views import digest_message
from bot.features.papers.ids import PaperJob
from bot.features.papers.matrix import matrix_in, with_papers
from bot.features.papers.payloads import OnRuns, PaperInputs
from bot.features.papers.private_threads import move_to_dm
from bot.jobs.names import Job, SharedJob, lane_of
from bot.jobs.run_jobs import job_for, post_cards
from bot.payloads import OnRun
from bot.reports import graph_files
from bot.reports.explorer import explorer
from bot.reports.graph_picture import has_picture, picture
from bot.slack.blocks import notice
from bot.slack.context import Bot, Handlers, place_of
from bot.slack.decisions import post_withdrawal
from bot.slack.files import describe, essentials, fetch, linked_file, name_of
from bot.slack.markup import bold, md, person
from bot.slack.model_sessions import session_on
from bot.slack.posting import Place
from graphs.gate import Decision
from graphs.paper.result import Paper, Point
from storage import clock
from storage.documents import PAPER, TooLong, publication_of
from storage.errors import Refused, RubricateError
from storage.library import Library
from storage.records import digest
from storage.records.files import load_document
from storage.records.messages import Request
from storage.records.runs import Run, RunKind, RunState, course_holding

MOST_SAID = 2
SLOW_DOWNLOAD = 10  # seconds
STILL_FETCHING = "The download is slow. I will keep trying for a few minutes. If you have the PDF, send it with /paper."


def ask(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    charge_allowance(bot.services, request)
    linked = [
        PaperInputs(file=_shared_with(bot, request.owner, f)) if (f := linked_file(ref)) else PaperInputs(reference=ref)
        for ref in request.text.split()
    ]
    runs = _in_own_threads(bot, request, [PaperInputs(file=file) for file in request.files] + linked)
    course_id = course_holding(RunKind.PAPER, request.channel, runs[0].course_id)
    bot.db.change(
        request, channel=request.channel, course_id=course_id, fields=OnRuns(runs=[run.id for run in runs]).stored()
    )
    # The matrix's key sorts after theirs, so in the sender's lane it runs last.
    return [
        *map(job_for, runs),
        *([Job(PaperJob.COMPARE_PAPERS, request.id, lane_of(request.owner))] if len(runs) > 1 else []),
    ]


def in_thread(bot: Bot, request: Request) -> list[Job]:
    """Map the papers of a message in its own thread or, if that is a matrix's, add them to it."""
    if matrix := matrix_in(bot, request):
        runs = _in_own_threads(bot, request, [PaperInputs(file=file) for file in request.files])
        return [*map(job_for, runs), with_papers(bot, request, matrix, runs)]
    ids = (f"{request.id}-{number:02}" if number else request.id for number in count())
    course_id, place = _course_of(bot, request), place_of(request)
    return [job_for(_add_run(bot, next(ids), course_id, place, PaperInputs(file=file))) for file in request.files]


def paper(bot: Bot, job: Job) -> list[Job]:
    """Read a paper, check a student's file for a concern, and map it."""
    run = bot.db.get(Run, job.id)
    if not run.document_id:
        try:
            _load(bot, run)
        except TooLong as refusal:
            _may_disclose(bot, run, refusal.text)
            raise
    document = load_document(bot.db, run.document_id)
    if _may_disclose(bot, run, f"{document.left_out}\n\n{document.text}"):
        move_to_dm(bot, run)
    return map_and_post(bot, run, None)


def map_and_post(bot: Bot, run: Run, decision: Decision | None) -> list[Job]:
    """Map a paper, or resume that with a decision, and post its digest and its graph."""
    if pause := pause_reached(bot.db, run, decision):
        return [post_cards(run, pause)]

    def on_node(name: str, update: Any) -> None:
        if name == "digest":  # the graph can take minutes more
            _post_digest(bot, run, [Point.model_validate(point) for point in update["digest"]])

    workflow = paper_workflow(bot.services, run.document_id, session_on(bot, run))
    advance_run(bot.services, run, workflow, decision, on_node)
    place, result = place_of(run), _result(run)
    if decision and decision.action == "reject":
        post_withdrawal(bot, f"{run.id}:rejected", place, "graph", decision)
        return []
    if not decision:
        _post_digest(bot, run, result.digest)
    accepted = ":accepted" if decision and decision.action != "send_back" else ""
    bot.poster.post(
        f"{run.id}:graph:{run.loop}{accepted}",
        place,
        views.paper_message(result, run.id, below_bar=run.state == RunState.PAUSED),
    )
    drawing = {"graph.png": partial(picture, result)} if has_picture(result) else {}
    bot.poster.upload(
        f"{run.id}:files:{run.loop}{accepted}", place, drawing | {"graph.json": partial(graph_files.graph_json, result)}
    )
    return [post_cards(run, open_pause_case(bot.db, run))] if run.state == RunState.PAUSED else []


def files(bot: Bot, job: Job) -> list[Job]:
    run = bot.db.get(Run, OnRun.of(bot.request(job)).run)
    makers = {
        "graph.graphml": graph_files.graphml,
        "entities.csv": graph_files.entities_csv,
        "relationships.csv": graph_files.relationships_csv,
    }
    bot.poster.upload(
        job.key,
        place_of(run),
        {name: partial(make, _result(run)) for name, make in makers.items()},
    )
    return []


def explore(bot: Bot, job: Job) -> list[Job]:
    run = bot.db.get(Run, OnRun.of(bot.request(job)).run)
    page = {"graph.html": partial(explorer, _result(run), load_document(bot.db, run.document_id))}
    how = "Download this and open it in a browser. It works offline."
    bot.poster.upload(job.key, place_of(run), page, how)
    return []


def to_library(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    run = bot.db.get(Run, OnRun.of(request).run)
    document, origin, shelf = load_document(bot.db, run.document_id), PaperInputs.of(run), shelf_to_add_to(bot, request)
    adding = partial(shelf.add, document, title=run.title, owner=request.owner, key=origin.key, url=origin.url)
    bot.say(run, added(*shelf.outcome_of(adding)), key=f"in the library:{request.id}")
    return []


def find(bot: Bot, job: Job) -> list[Job]:
    request = bot.request(job)
    library = library_of(bot, request.owner, request.channel)
    hits = {
        hit.title: hit
        for hit in (*_in_library(library, request.text), *_in_own_papers(bot, request.owner, request.text))
    }
    bot.poster.whisper(job.key, Place(request.owner, request.channel), views.found(request.text, list(hits.values())))
    return []


def _post_digest(bot: Bot, run: Run, points: Sequence[Point]) -> None:
    publication = publication_of(load_document(bot.db, run.document_id))
    bot.poster.post(f"{run.id}:digest", place_of(run), digest_message(run.title, publication, points))


def _name(source: PaperInputs) -> str:
    return name_of(source.file) if source.file else source.reference


def _in_own_threads(bot: Bot, request: Request, sources: Sequence[PaperInputs]) -> list[Run]:
    runs, course_id = [], _course_of(bot, request)
    for number, source in enumerate(sources):
        sent = md("{} sent {}.", person(request.owner), bold(_name(source)))
        root = notice(md("{} Its digest and knowledge graph will appear in this thread.", sent))
        run_id = f"{request.id}-{number:02}"
        place = bot.poster.start_thread(f"{run_id}:root", Place(request.owner, request.channel), root)
        request.channel = place.channel  # once it has had to answer by DM, it stays there
        runs.append(_add_run(bot, run_id, course_id, place, source))
    return runs


def _course_of(bot: Bot, request: Request) -> str:
    """Return a paper's course. In a DM its sender decides on it, so nobody is asked which course it is for."""
    return bot.people.courses_of(request.owner, request.channel)[0].id


def _add_run(bot: Bot, run_id: str, course_id: str, place: Place, source: PaperInputs) -> Run:
    thread, inputs = (place.channel, place.thread_ts), source.stored(lane=lane_of(place.owner), sent_in=place.channel)
    return queue_paper(
        bot.db, run_id, owner=place.owner, course_id=course_id, thread=thread, name=_name(source), inputs=inputs
    )


def _shared_with(bot: Bot, user: str, file_id: str) -> dict[str, Any]:
    """Return the linked file if this person may read it.

    The bot can read every student's essay, so a link alone must not open one.
    """
    file = describe(bot.api, file_id)
    if file.get("user") != user and not bot.people.is_in(user, [*file.get("channels", []), *file.get("groups", [])]):
        raise Refused("That file is not yours, or shared in a channel of yours. Type /paper and upload it.")
    return essentials(file)


def _may_disclose(bot: Bot, run: Run, text: str) -> bool:
    """Check a student's file, which may be their own, and say whether it raised a concern or the model missed it."""
    if not PaperInputs.of(run).file or bot.people.teaches(run.owner):
        return False
    patient = not place_of(run).private  # a channel must not be given a digest that the check would have stopped
    reading = check_for_concern(bot, run, in_a_paper(text), None, patient=patient)
    return bool(reading.disclosures) or reading.model_gave_no_answer


def _load(bot: Bot, run: Run) -> None:
    if (source := PaperInputs.of(run)).file:
        name, data = fetch(bot.api, source.file, PAPER)
        origin = {"key": f"paper:{digest(data)}", "url": ""}
    else:
        with _saying_if_slow(bot, run):
            fetched = bot.services.sources.fetch(source.reference)
        name, data, origin = fetched.name, fetched.data, {"key": fetched.key, "url": fetched.url}
    attach_paper(bot.db, run, name, data, source.stored(**origin))


@contextmanager
def _saying_if_slow(bot: Bot, run: Run) -> Iterator[None]:
    """Say in the thread if a download is slow, since it can be minutes before it is given up."""
    done = threading.Event()

    def watch() -> None:
        if not clock.wait(done, SLOW_DOWNLOAD):
            with suppress(RubricateError):
                bot.say(run, STILL_FETCHING, key="slow")

    threading.Thread(target=watch, name="slow download", daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _result(run: Run) -> Paper:
    return Paper.model_validate({**run.result, "title": run.title})


def _in_own_papers(bot: Bot, owner: str, name: str) -> Iterator[views.Hit]:
    own = select(Run).filter_by(owner=owner, kind=RunKind.PAPER)
    for run in bot.db.all(own.where(Run.state.in_((RunState.DONE, RunState.PAUSED)))):
        for entity in (result := _result(run)).find(name)[:1]:
            said = {edge.evidence: edge.page for edge in result.relationships_of(entity)}
            document = load_document(bot.db, run.document_id)
            first = {document.quote(document.sentence_at(m.start)): m.page for m in entity.mentions[:MOST_SAID]}
            yield views.Hit(run.title, list((said | first).items())[:MOST_SAID], entity)


def _in_library(library: Library, name: str) -> Sequence[views.Hit]:
    """Return what the readings say of a name. They need no graph: a passage that holds the name is enough."""
    pattern = re.compile(
        r"(?<!\w)" + r"[\s-]*".join(map(re.escape, re.split(r"[\s-]+", name))) + r"s?(?!\w)", re.IGNORECASE
    )
    said: dict[str, list[tuple[str, int | None]]] = {}
    for passage in library.search(name, limit=100):
        sentences = (s for s in passage.sentences if pattern.search(s))
        for sentence in list(sentences)[:1]:
            said.setdefault(passage.source, []).append((sentence, passage.page))
    return [views.Hit(title, sentences[:MOST_SAID]) for title, sentences in said.items()]


HANDLERS: Handlers = {
    PaperJob.ASK_PAPERS: ask,
    SharedJob.PAPER: paper,
    PaperJob.PAPER_EXPLORER: explore,
    PaperJob.PAPER_FILES: files,
    PaperJob.PAPER_TO_LIBRARY: to_library,
    PaperJob.FIND_ENTITY: find,
}
