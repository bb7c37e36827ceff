"""Which model is asked, and within what limits."""

from pydantic import BaseModel, SecretStr


class ModelConfig(BaseModel, frozen=True):
    name: str
    base_url: str | None = None
    api_key: SecretStr | None = None
    timeout: float = 120
    retries: int = 2
    concurrency: int = 32
    reply_tokens: int = 4000
    effort: str | None = None  # how much to reason; None leaves it to the server
    patience: float = 3600  # seconds to wait for a rate limit that lets no call through
