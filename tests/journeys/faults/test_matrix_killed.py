"""A matrix whose worker is killed half way."""

import threading

from tests.support.paper_replies import cell_answers, script_paper
from tests.support.people import Workspace
from tests.support.processes import Serve
from tests.support.studies import HISTORY, TRIAL


def test_a_killed_matrix_is_finished_in_its_thread_and_no_row_is_paid_for_twice(sandbox, model, tmp_path):
    killed, people = threading.Event(), Workspace(sandbox)
    script_paper(model)
    model.on("CellAnswers", lambda prompt: ("Salt" in prompt and not killed.wait(120)) or cell_answers(prompt))
    with Serve(sandbox, tmp_path, model).start() as serve:
        people.student.command("/paper")
        people.student.submit({"Papers": [("walks.txt", TRIAL.encode()), ("salt.txt", HISTORY.encode())]})
        people.student.wait_for("1 of 2 papers read")
        serve.stop()
        killed.set()
        serve.start()
        people.student.wait_for("Literature matrix of 2 papers").thread.wait_for_file("matrix.xlsx")

    assert sum("Evening Walks" in prompt for prompt in model.prompts("CellAnswers")) == 1
