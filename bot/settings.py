"""Settings, from the environment or `.env`."""

import socket
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, PositiveFloat, PositiveInt, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from graphs.paper.settings import PaperSettings
from storage.errors import Refused

PREFIX = "RUBRICATE_"


class Settings(BaseSettings):
    """Each field is `RUBRICATE_<NAME>`, but for those that Slack, OpenAI and Tavily have a name for."""

    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_file=".env",
        env_nested_delimiter="__",
        env_ignore_empty=True,
        extra="ignore",
        populate_by_name=True,
    )

    slack_bot_token: SecretStr | None = Field(None, validation_alias="SLACK_BOT_TOKEN")
    slack_app_token: SecretStr | None = Field(None, validation_alias="SLACK_APP_TOKEN")
    slack_signing_secret: SecretStr | None = Field(None, validation_alias="SLACK_SIGNING_SECRET")
    slack_api_url: str = Field("https://slack.com/api/", validation_alias="SLACK_API_URL")
    slack_timeout: PositiveInt = 30
    teachers: Annotated[tuple[str, ...], NoDecode] = ()
    teachers_channel: str | None = None

    openai_api_key: SecretStr | None = Field(None, validation_alias="OPENAI_API_KEY")
    openai_base_url: str | None = Field(None, validation_alias="OPENAI_BASE_URL")
    model: str = "gpt-4.1-mini"
    model_timeout: PositiveFloat = 120
    model_concurrency: PositiveInt = 32
    model_reply_tokens: PositiveInt = 4000

    tavily_api_key: SecretStr | None = Field(None, validation_alias="TAVILY_API_KEY")
    tavily_url: str | None = None
    arxiv_url: str = "https://arxiv.org"
    wikipedia_url: str = "https://{language}.wikipedia.org"

    profile: Literal["quick", "standard", "critical", "default"] = "default"
    run_seconds: PositiveFloat = 900
    run_tokens: PositiveInt = 1_000_000
    max_claims: PositiveInt = 20
    paper: PaperSettings = PaperSettings()

    student_briefs: bool = False
    daily_allowance: PositiveInt = 60
    retention_days: PositiveInt | None = None

    data_dir: Path = Path("data")
    database_url: SecretStr | None = None
    chroma_url: str | None = None
    worker: str = Field(default_factory=socket.gethostname)

    @field_validator("teachers", mode="before")
    @classmethod
    def _split(cls, value: object) -> object:
        return value.upper().replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("slack_api_url")
    @classmethod
    def _end_with_slash(cls, value: str) -> str:
        return value.rstrip("/") + "/"

    def url_of(self, name: str) -> str:
        """The SQLAlchemy address of one store: its own SQLite file, or the shared PostgreSQL database."""
        if self.database_url is None:
            return f"sqlite:///{self.data_dir.resolve() / name}.sqlite"
        return "postgresql+psycopg://" + self.database_url.get_secret_value().partition("://")[2]

    @field_validator("database_url")
    @classmethod
    def _postgres_only(cls, value: SecretStr | None) -> SecretStr | None:
        if value and not value.get_secret_value().startswith("postgres"):
            raise ValueError("it must start with postgresql:// (leave it unset for SQLite in the data folder)")
        return value


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        name = "__".join(map(str, first["loc"])).upper().removeprefix(PREFIX)
        raise Refused(f"The setting {PREFIX}{name} is not valid: {first['msg']}.") from None
