"""Two real `rubricate serve` processes, each with its own folder, on one PostgreSQL and one Chroma server."""

import re
import signal
import threading
from contextlib import ExitStack
from urllib.parse import urlsplit

import chromadb
import pytest

from bot.sandbox import Sandbox
from storage.library.vectors import COLLECTION
from tests.support.chroma import chroma_server
from tests.support.essay_replies import APPROVAL, ESSAY, EXAMPLES, script_escalation, script_essay
from tests.support.model_server import ModelServer
from tests.support.people import Workspace
from tests.support.postgres import needs_postgres, postgres_server
from tests.support.processes import Serve
from tests.support.storm import FAILED

pytestmark = needs_postgres
PATIENCE = 120


class Site:
    def __init__(self, stack, folder):
        self.postgres = stack.enter_context(postgres_server())
        self.chroma_url = stack.enter_context(chroma_server(folder / "chroma"))
        self.model = stack.enter_context(ModelServer())
        self.sandbox = stack.enter_context(Sandbox(retry_delays=(0, *[2] * 60)))
        self.people = Workspace(self.sandbox)
        shared = {"RUBRICATE_DATABASE_URL": self.postgres(), "RUBRICATE_CHROMA_URL": self.chroma_url}
        self.workers = {
            name: stack.enter_context(Serve(self.sandbox, folder / name, self.model, RUBRICATE_WORKER=name, **shared))
            for name in ("east", "west")
        }
        self.jobs, self.settle = self.workers["east"].jobs, self.workers["east"].settle

    def start_all(self):
        """At once, which on an empty database is a race to make the tables."""
        for worker in [worker.launch() for worker in self.workers.values() if not worker.alive]:
            worker.wait_ready()

    def send(self):
        student = self.people.add_student(f"Student {len(self.sandbox.users)}")
        return student, student.dm(files=essay(student.name))

    def workers_of(self, job, status="SUCCESS", thread=None):
        return {w for key, w in self.jobs(status) if f":{job}:" in key and (not thread or key.startswith(thread.ts))}

    def hold_a_review(self):
        """A thread whose review is at its last model call, its worker's name, and what lets it go on."""
        reached, go_on = threading.Event(), threading.Event()
        self.model.on("Critique", lambda prompt: (reached.set(), go_on.wait(PATIENCE), APPROVAL)[-1], APPROVAL)
        student, thread = self.send()
        assert reached.wait(PATIENCE)
        [name] = self.workers_of("review", "PENDING")
        return student, thread, name, go_on


def essay(mark):
    return [("essay.txt", f"{ESSAY} This copy belongs to {mark}.".encode())]


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    with ExitStack() as stack:
        yield Site(stack, tmp_path_factory.mktemp("site"))


@pytest.fixture
def site(servers):
    script_essay(servers.model)
    servers.start_all()
    yield servers
    servers.settle()
    assert not servers.sandbox.violations


def test_they_share_the_work(site):
    threads = []
    while len(threads) < 40 and site.workers_of("review") != {"east", "west"}:
        threads += [site.send()[1] for _ in range(4)]
        site.settle()

    assert site.workers_of("review") == {"east", "west"}
    assert all(thread.text.count("Your review") == 1 for thread in threads)


def test_a_threads_turns_stay_in_order(site):
    student, thread, _, go_on = site.hold_a_review()
    for number in (2, 3, 4):
        student.reply(thread, files=essay(f"{student.name}, in draft {number}"))
        site.sandbox.wait_delivered()
    thread.wait_for("Draft 4.", PATIENCE)
    assert len(site.workers_of("review", "PENDING")) == 1
    go_on.set()
    site.settle()

    titles = re.findall(r"Your review|Review of draft \d", thread.text)
    assert titles == ["Your review", "Review of draft 2", "Review of draft 3", "Review of draft 4"]


def test_a_reading_added_through_one_is_found_by_both(site):
    teacher, student = site.people.teacher, site.people.student
    teacher.command("/library")
    teacher.submit({"Files": [("reading.md", (EXAMPLES / "reading.md").read_bytes())]})
    teacher.wait_for("Added Sleep and the school day")
    for _ in range(40):
        student.command("/library", "search how long teenagers sleep")
        assert "8 and 10 hours" in student.last_private_notice()
        site.settle()
        if len(searchers := site.workers_of("library_search")) == 2:
            break

    assert searchers == {"east", "west"}
    chroma = chromadb.HttpClient("127.0.0.1", urlsplit(site.chroma_url).port)
    assert chroma.get_collection(COLLECTION, embedding_function=None).count() > 0
    assert not any("Chroma failed" in worker.log for worker in site.workers.values())


def test_a_review_paused_by_one_is_approved_through_the_other(site):
    script_escalation(site.model)
    _, thread = site.send()
    card = site.people.teacher.wait_for("The quality loop ran out", "CTEACHERS", PATIENCE)
    site.settle()
    [first] = site.workers_of("review", thread=thread)
    assert site.workers[first].stop(signal.SIGTERM) == 0
    site.people.wait_until(lambda: len(site.sandbox.delivery.sockets) == 1)
    site.people.teacher.click(card, "Approve")

    thread.wait_for("has approved this review")


@pytest.mark.parametrize("mend", ["restart", "recover"])
def test_a_dead_workers_review_is_finished_with_no_call_repeated(site, mend):
    letters_before = len(site.model.prompts("Synthesis"))
    _, thread, name, go_on = site.hold_a_review()
    dead, other = site.workers[name], site.workers["west" if name == "east" else "east"]
    if mend == "recover":
        assert "is still running" in other.run("recover", name).stderr
    dead.stop(signal.SIGKILL)
    go_on.set()
    assert site.workers_of("review", "PENDING") == {name}
    if mend == "restart":
        dead.start()
    else:
        assert re.fullmatch(rf"\d jobs? of {name} went back to the queues.\n", other.run("recover", name).stdout)
    site.settle()

    assert thread.text.count("Your review") == 1
    assert len(site.model.prompts("Synthesis")) == letters_before + 1


def test_a_review_outlasts_a_restart_of_the_database(site):
    _, thread, name, go_on = site.hold_a_review()
    worker, before = site.workers[name], len(site.workers[name].log)
    with site.postgres.down():
        go_on.set()
        _, meanwhile = site.send()
        site.people.wait_until(lambda: "rubricate.jobs" in worker.log[before:], PATIENCE)
    site.settle()

    for each in (thread, meanwhile):
        assert each.text.count("Your review") == 1
        assert FAILED not in each.text
    assert not any("belongs to" in worker.log for worker in site.workers.values())
