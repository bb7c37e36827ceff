"""Which model is asked, how much it reasons, and when it shuts down."""

import inspect
import typing

import pytest
from openai.types.shared import chat_model
from pydantic import BaseModel

from bot.doctor import model as checkup
from bot.services import model_of
from bot.settings import Settings
from graphs.clients.model import ModelSession


class Marked(BaseModel):
    score: int


def settings_for(server, **changes):
    return Settings(_env_file=None, openai_base_url=server.url, **changes)


def test_the_default_model_is_one_that_the_sdk_lists_with_no_shutdown():
    name = Settings(_env_file=None).model
    deprecated = inspect.getsource(chat_model).partition("Deprecated values")[2]

    assert name in typing.get_args(chat_model.ChatModel)
    assert "shutdown date" in deprecated and f'"{name}"' not in deprecated


@pytest.mark.parametrize(
    ("changes", "effort", "caps"),
    [
        ({}, "none", [4000, 4000]),
        ({"model": "openai/gpt-6-luna"}, "none", [4000, 4000]),
        ({"model_effort": "high"}, "high", [20_000, 20_000]),
        ({"model": "another"}, None, [4000, 20_000, 20_000]),
    ],
)
def test_reasoning_is_off_by_default_and_otherwise_has_room(model_server, db, changes, effort, caps):
    model_server.reasoning = 6000
    model_server.on("Marked", {"score": 3})
    session = ModelSession(model_of(settings_for(model_server, **changes)), db, "U1")

    assert [session.ask(Marked, task).score for task in ("Mark one.", "Mark another.")] == [3, 3]
    assert {call.body.get("reasoning_effort") for call in model_server.calls} == {effort}
    assert [call.body["max_tokens"] for call in model_server.calls] == caps


def test_doctor_warns_of_a_shutdown(model_server):
    model_server.shutdown_dates["old-mini"] = "2099-01-14"
    warning = next(checkup.examine(settings_for(model_server, model="old-mini")))

    assert (warning.status, warning.detail) == ("warning", "old-mini shuts down on 2099-01-14.")
    assert "RUBRICATE_MODEL" in warning.fix
    assert next(checkup.examine(settings_for(model_server))).check == "model"
