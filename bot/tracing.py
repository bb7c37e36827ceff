"""LangSmith traces, for those who ask for them."""

from collections.abc import Iterator
from contextlib import contextmanager

import langsmith

from bot.settings import Settings

LAST_TRACES = 10  # seconds that closing waits for them


@contextmanager
def tracing(settings: Settings) -> Iterator[None]:
    """The settings decide, so `.env` can turn traces on, and another project's LANGCHAIN_TRACING_V2 cannot."""
    client = _client(settings) if settings.langsmith_tracing else None
    langsmith.configure(client, enabled=client is not None, project_name=settings.langsmith_project)
    try:
        yield
    finally:
        langsmith.configure(None, enabled=False)
        if client:
            client.flush(LAST_TRACES)


def _client(settings: Settings) -> langsmith.Client:
    key = settings.langsmith_api_key
    return langsmith.Client(
        settings.langsmith_endpoint,
        api_key=key.get_secret_value() if key else None,
        hide_inputs=not settings.trace_text,
        hide_outputs=not settings.trace_text,
        # A server's error can quote the essay or the key.
        anonymizer=lambda data: {"error": "hidden"} if data.keys() == {"error"} else data,
    )
