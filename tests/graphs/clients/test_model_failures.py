"""How OpenAI, Azure and local servers say no, and what is made of it."""

import subprocess
import sys

import pytest
from pydantic import BaseModel

from bot.doctor import model as checkup
from bot.settings import Settings
from graphs.clients.model import ModelSession
from graphs.clients.model_errors import ModelDeclined, ModelError
from graphs.essay.analysts import LogicNotes
from tests.support.model_server import NO_CREDIT, Failure, ModelServer, Raw, as_azure, as_vllm
from tests.support.processes import ROOT
from tests.support.tls import secured

GOOD = {"score": 3}
PASSING, PERSON, WRONG = "passing", "needs a person", "wrong request"


class Marked(BaseModel):
    score: int


def coded(status, code, message="No.", **more):
    return Failure(status, message, details={"code": code, **more})


def failure_of(session, task="Mark it."):
    with pytest.raises(ModelError) as raised:
        session.ask(Marked, task)
    return raised.value


@pytest.mark.parametrize(
    ("failure", "named", "kind"),
    [
        (NO_CREDIT, "run out of credit", PERSON),
        (coded(429, "project_spend_limit_exceeded"), "run out of credit", PERSON),
        (Failure(402), "run out of credit", PERSON),
        (Failure(429, "Please try again in 7h12m."), "quota for the day", PERSON),
        (Failure(400, "Your credit balance is too low to access the Anthropic API."), "run out of credit", PERSON),
        (Failure(400, "API key not valid. Please pass a valid API key."), "refused the API key", PERSON),
        (coded(401, "invalid_api_key"), "refused the API key", PERSON),
        (coded(403, "model_not_found"), "no model of that name", PERSON),
        (coded(404, "DeploymentNotFound"), "no model of that name", PERSON),
        (Failure(404, 'model "llama3.2-vision" not found, try pulling it first'), "no model of that name", PERSON),
        (Failure(500, "context canceled"), "server failed", PASSING),
        (coded(503, {"odd": "code"}), "server failed", PASSING),
        (Failure(408), "server failed", PASSING),
        (
            Failure(400, "Invalid schema: 'required' is missing.", details={"param": "response_format"}),
            "refused the request",
            WRONG,
        ),
        (coded(400, "context_length_exceeded"), "context is too small", WRONG),
        (coded(400, 400, type="exceed_context_size_error"), "context is too small", WRONG),
        (Failure(500, "image input is not supported"), "does not read images", WRONG),
        (coded(429, "rate_limit_exceeded", "Request too large for it."), "larger than the account's rate", WRONG),
    ],
)
def test_a_failure_is_sorted_by_its_status_and_code(session, model_server, failure, named, kind):
    model_server.on("Marked", failure)
    error = failure_of(session)

    assert named in str(error)
    assert error.kind == kind


def test_spent_credit_is_not_retried_and_is_seen_to_be_mended(model_server, db):
    model = model_server.model(retries=2)
    model_server.fault = lambda call: NO_CREDIT
    model_server.on("Marked", GOOD)
    heard = []
    for _ in range(5):
        failure_of(ModelSession(model, db, "U1", on_failure=heard.append))

    assert len(model_server.calls) == 3  # the last two were turned away by the breaker
    assert [(fault.service, "billing" in fault.cure) for fault in heard] == [("model", True)] * 5
    assert model.probe().cause == "the model's account has run out of credit"

    model_server.fault = lambda call: None
    assert model.probe() is None
    assert ModelSession(model, db, "U1").ask(Marked, "Mark it.").score == 3


def test_an_outage_that_does_not_pass_needs_a_person(session, model_server, clock):
    model_server.fault = down = lambda call: Failure(502)
    assert {failure_of(session).kind for _ in range(5)} == {PASSING}

    clock.skip(15 * 60)
    assert "OPENAI_BASE_URL" in failure_of(session).cure

    model_server.fault = lambda call: None
    assert session.model.probe() is None
    model_server.fault = down
    assert failure_of(session).kind == PASSING


@pytest.mark.parametrize(
    ("reply", "named"),
    [
        (Raw("", refusal="I'm sorry, I can't help with that."), "declined"),
        (Raw('{"sco', "content_filter"), "content filter"),
        (coded(400, "content_filter"), "content filter"),
        (Raw("", "content_filter: PROHIBITED_CONTENT"), "content filter"),
        (Raw("", "SAFETY"), "content filter"),
        (coded(400, "invalid_prompt", "Your prompt was flagged."), "declined"),
        (coded(403, 403, "Your input was flagged", metadata={"reasons": ["violence"]}), "declined"),
    ],
)
def test_a_refusal_is_asked_for_once_and_named(session, model_server, reply, named):
    model_server.on("Marked", reply, GOOD)

    error = failure_of(session)

    assert isinstance(error, ModelDeclined) and named in str(error)
    assert len(model_server.calls) == 1
    assert session.model.breaker.failures == 0


@pytest.mark.parametrize(("status", "named"), [(400, "refuses every request"), (403, "refused the API key")])
def test_a_refusal_that_a_tiny_request_also_gets_needs_a_person(session, model_server, status, named):
    model_server.fault = lambda call: Failure(status, "Something that no list has.")
    error = failure_of(session)

    assert (error.kind, named in str(error)) == (PERSON, True)
    assert named in session.model.probe().cause


def test_a_cap_that_does_not_fit_the_context_is_left_out_and_not_sent_again(model_server, db):
    model_server.fault = as_vllm(16_384)
    model_server.on("Marked", GOOD)
    session = ModelSession(model_server.model(effort="low"), db, "U1")

    assert [session.ask(Marked, task).score for task in ("One.", "Two.")] == [3, 3]
    assert [call.body.get("max_tokens") for call in model_server.calls] == [20_000, None, None]
    assert "context is too small" in str(failure_of(session, "word " * 14_000))


def test_a_reply_to_a_prompt_that_the_server_cut_short_is_not_used(session, model_server):
    model_server.reads_at_most = 4096
    model_server.on("Marked", GOOD)

    assert session.ask(Marked, "The harbour froze early. " * 600).score == 3
    assert "context is too small" in str(failure_of(session, "The harbour froze early. " * 1100))


def test_a_temperature_is_sent_unless_the_model_reasons_or_refuses_it(model_server, db):
    model_server.on("Marked", GOOD)
    ModelSession(model_server.model(temperature=0.2, effort="low"), db, "U1").ask(Marked, "One.")
    session = ModelSession(model_server.model(temperature=0.2), db, "U1")
    session.ask(Marked, "Two.")
    refusal = coded(400, "unsupported_value", "Only the default (1) value is supported.", param="temperature")
    model_server.fault = lambda call: refusal if "temperature" in call.body else None

    assert [session.ask(Marked, task).score for task in ("Three.", "Four.")] == [3, 3]
    assert [call.body.get("temperature") for call in model_server.calls] == [None, 0.2, 0.2, None, None]


def test_openai_is_told_to_store_nothing_and_to_cache_only_what_is_shared(model_server, db):
    model_server.on("Marked", GOOD)
    for is_openai in (True, False):
        session = ModelSession(model_server.model(is_openai=is_openai), db, "U1")
        session.ask(Marked, "Mark it.", f"Essay {is_openai}", shared="The rubric.")
    to_openai, to_another = (call.body for call in model_server.calls)
    shared, rest = to_openai["messages"][1]["content"]

    assert (to_openai["store"], to_openai["prompt_cache_options"]) == (False, {"mode": "explicit"})
    assert shared["text"].startswith("The rubric.") and shared["prompt_cache_breakpoint"] == {"mode": "explicit"}
    assert rest["text"].startswith("Essay True") and "prompt_cache_breakpoint" not in rest
    assert not {"store", "prompt_cache_options"} & to_another.keys()
    assert to_another["messages"][1]["content"].startswith(shared["text"])


def test_an_older_model_of_openais_gets_no_options_for_the_cache(model_server, db):
    refusal = Failure(400, "prompt_cache_options is not supported on this model")
    model_server.fault = lambda call: refusal if "prompt_cache" in str(call.body) else None
    model_server.on("Marked", GOOD)
    session = ModelSession(model_server.model(is_openai=True), db, "U1")

    assert session.ask(Marked, "Mark it.", "An essay.", shared="The rubric.").score == 3
    assert model_server.calls[-1].body["store"] is False


def test_the_name_that_azure_wants_for_the_cap_is_learned_once(session, model_server):
    model_server.fault = as_azure
    model_server.on("Marked", GOOD)

    assert [session.ask(Marked, task).score for task in ("One.", "Two.")] == [3, 3]
    assert ["max_tokens" in call.body for call in model_server.calls] == [True, False, False]


def test_a_server_that_refuses_both_names_is_not_asked_for_ever(session, model_server):
    def neither(call):
        name = "max_tokens" if "max_tokens" in call.body else "max_completion_tokens"
        return coded(400, "unsupported_parameter", param=name)

    model_server.fault = neither

    assert "refuses every request" in str(failure_of(session))
    assert len(model_server.calls) == 3


def test_a_strict_schema_has_no_defaults_but_keeps_a_field_of_that_name(session, model_server):
    class Loan(BaseModel):
        default: bool = False

    model_server.fault = as_azure
    model_server.on("LogicNotes", {"summary": "Sound.", "notes": []})
    model_server.on("Loan", {"default": True})

    assert session.ask(LogicNotes, "Read it.").summary == "Sound."
    assert session.ask(Loan, "Was it repaid?").default
    assert list(model_server.calls[-1].body["response_format"]["json_schema"]["schema"]["properties"]) == ["default"]


def test_an_effort_that_the_model_refuses_is_dropped_only_if_it_was_none(model_server, db):
    refusal = coded(400, "unsupported_parameter", param="reasoning_effort")
    model_server.fault = lambda call: refusal if "reasoning_effort" in call.body else None
    model_server.on("Marked", GOOD)

    assert ModelSession(model_server.model(effort="none"), db, "U1").ask(Marked, "Mark it.").score == 3
    assert "RUBRICATE_MODEL_EFFORT" in failure_of(ModelSession(model_server.model(effort="high"), db, "U1")).cure


def test_a_reply_is_kept_for_its_own_endpoint_and_effort(model_server, db):
    with ModelServer() as other:
        model_server.on("Marked", GOOD, {"score": 5})
        other.on("Marked", {"score": 4})
        models = (model_server.model(), other.model(), model_server.model(effort="low"), model_server.model())

        assert [ModelSession(model, db, "U1").ask(Marked, "Mark it.").score for model in models] == [3, 4, 5, 3]


def test_a_certificate_that_is_not_trusted_is_named(certificate, db):
    with secured(ModelServer(), certificate) as server:
        error = failure_of(ModelSession(server.model(), db, "U1"))

    assert "certificate" in str(error) and "SSL_CERT_FILE" in error.cure


def test_doctor_names_billing(model_server):
    model_server.fault = lambda call: NO_CREDIT
    [finding] = checkup.examine(Settings(_env_file=None, openai_base_url=model_server.url))

    assert finding.status == "failed" and "credit" in finding.detail and "billing" in finding.fix


def test_the_clients_are_not_loaded_until_they_are_used():
    program = "import sys, bot.services; print({'openai', 'langchain_openai', 'tavily'} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True) == "set()\n"
