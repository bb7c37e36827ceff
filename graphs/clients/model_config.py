"""Which model is asked, and within what limits."""

from pydantic import BaseModel, SecretStr

BREAKPOINT = "prompt_cache_breakpoint"  # marks the part of a message that ends what many calls share


class ModelConfig(BaseModel, frozen=True):
    name: str
    base_url: str | None = None
    is_openai: bool = False  # its own API, which takes parameters that other servers may refuse
    api_key: SecretStr | None = None
    timeout: float = 120
    retries: int = 2
    concurrency: int = 32
    reply_tokens: int = 4000
    effort: str | None = None  # how much to reason; None leaves it to the server
    temperature: float | None = None
    patience: float = 3600  # seconds to wait for a rate limit that lets no call through
