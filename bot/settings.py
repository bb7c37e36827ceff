"""Settings, from the environment or `.env`."""

import os
import socket
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from dotenv import dotenv_values
from pydantic import Field, PositiveFloat, PositiveInt, SecretStr, ValidationError, field_validator
from pydantic.fields import FieldInfo
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict, SettingsError
from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from graphs.paper.settings import PaperSettings
from storage.errors import Refused

if TYPE_CHECKING:
    from storage.deletion_list import DeletionList

PREFIX = "RUBRICATE_"
ENV_FILE = ".env"
DEFAULT_MODEL = "gpt-6-luna"


class Settings(BaseSettings):
    """Each field is `RUBRICATE_<NAME>`, but for those that Slack, OpenAI, Tavily and LangSmith have a name for."""

    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_file=ENV_FILE,
        env_file_encoding="utf-8-sig",
        env_nested_delimiter="__",
        env_ignore_empty=True,
        extra="ignore",
        populate_by_name=True,
    )

    slack_bot_token: SecretStr | None = Field(None, validation_alias="SLACK_BOT_TOKEN")
    slack_app_token: SecretStr | None = Field(None, validation_alias="SLACK_APP_TOKEN")
    slack_signing_secret: SecretStr | None = Field(None, validation_alias="SLACK_SIGNING_SECRET")
    slack_api_url: str = Field("https://slack.com/api/", validation_alias="SLACK_API_URL")
    command_prefix: str = Field("", pattern=r"^[a-z0-9_-]{0,20}$")
    slack_timeout: PositiveInt = 30
    teachers: Annotated[tuple[str, ...], NoDecode] = ()
    teachers_channel: str | None = None
    help_text: str = ""

    openai_api_key: SecretStr | None = Field(None, validation_alias="OPENAI_API_KEY")
    openai_base_url: str | None = Field(None, validation_alias="OPENAI_BASE_URL")
    model: str = DEFAULT_MODEL
    model_effort: Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"] | None = None
    model_temperature: float = Field(0.2, ge=0, le=2)
    model_timeout: PositiveFloat = 120
    model_concurrency: PositiveInt = 32
    model_reply_tokens: PositiveInt = 4000

    tavily_api_key: SecretStr | None = Field(None, validation_alias="TAVILY_API_KEY")
    tavily_url: str | None = None
    arxiv_url: str = "https://arxiv.org"
    wikipedia_url: str = "https://{language}.wikipedia.org"
    contact: str | None = None
    look_up_sources: bool = False
    crossref_url: str = "https://api.crossref.org"
    doi_url: str = "https://doi.org"

    profile: Literal["quick", "standard", "critical", "default"] = "default"
    run_seconds: PositiveFloat = 900
    run_tokens: PositiveInt = 1_000_000
    max_claims: PositiveInt = 20
    paper: PaperSettings = PaperSettings()

    student_briefs: bool = False
    daily_allowance: PositiveInt = 60
    daily_practice: PositiveInt = 30
    daily_tokens: PositiveInt | None = None
    retention_days: PositiveInt | None = None

    langsmith_tracing: bool = Field(False, validation_alias="LANGSMITH_TRACING")
    langsmith_api_key: SecretStr | None = Field(None, validation_alias="LANGSMITH_API_KEY")
    langsmith_endpoint: str | None = Field(None, validation_alias="LANGSMITH_ENDPOINT")
    langsmith_project: str = Field("rubricate", validation_alias="LANGSMITH_PROJECT")
    trace_text: bool = False

    data_dir: Path = Path("data")
    deletions_file: Path | None = None
    database_url: SecretStr | None = None
    chroma_url: str | None = None
    worker: str = Field(default_factory=socket.gethostname)

    @field_validator("teachers", mode="before")
    @classmethod
    def _split(cls, value: object) -> object:
        return value.upper().replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("data_dir")
    @classmethod
    def _find_home(cls, value: Path) -> Path:
        return value.expanduser()  # no shell does so for `.env`

    @field_validator(
        "slack_api_url",
        "openai_base_url",
        "tavily_url",
        "arxiv_url",
        "wikipedia_url",
        "crossref_url",
        "doi_url",
        "langsmith_endpoint",
    )
    @classmethod
    def _web_address(cls, value: str | None) -> str | None:
        if value and not value.startswith(("http://", "https://")):
            raise ValueError("it must start with http:// or https://")
        return value

    @field_validator(
        "slack_bot_token",
        "slack_app_token",
        "slack_signing_secret",
        "openai_api_key",
        "tavily_api_key",
        "langsmith_api_key",
    )
    @classmethod
    def _fits_a_header(cls, value: SecretStr | None) -> SecretStr | None:
        """An HTTP client refuses anything else with an error that quotes it."""
        key = value.get_secret_value().strip() if value else ""
        if not (key.isascii() and key.isprintable()):
            raise ValueError("it holds a character that no key has, such as a curly quote, so copy it again")
        return SecretStr(key) if key else None

    @field_validator("contact")
    @classmethod
    def _way_to_reach(cls, value: str | None) -> str | None:
        if value and not (value.isascii() and value.isprintable() and ("@" in value or "://" in value)):
            raise ValueError("it must be an email or web address, in plain letters")
        return value

    @field_validator("slack_api_url")
    @classmethod
    def _end_with_slash(cls, value: str) -> str:
        return value.rstrip("/") + "/"

    @property
    def deletions(self) -> "DeletionList":
        """The list of deletions, which by default lies beside the data folder."""
        from storage.deletion_list import DeletionList  # on use, since it brings every table with it

        file = self.deletions_file or Path(f"{os.path.normpath(self.data_dir.absolute())}.deletions")
        return DeletionList(file.expanduser().absolute(), self.data_dir)

    def url_of(self, name: str) -> str:
        """The SQLAlchemy address of one store: its own SQLite file, or the shared PostgreSQL database."""
        if self.database_url is None:
            return f"sqlite:///{self.data_dir.resolve() / name}.sqlite"
        return "postgresql+psycopg://" + self.database_url.get_secret_value().partition("://")[2]

    @property
    def postgres_url(self) -> str:
        """The shared database's address, as its driver takes it."""
        return self.url_of("records").replace("+psycopg", "", 1)

    @field_validator("database_url")
    @classmethod
    def _postgres_only(cls, value: SecretStr | None) -> SecretStr | None:
        with suppress(ArgumentError, ValueError):  # their messages can quote the password
            if value is None or make_url(value.get_secret_value()).get_backend_name() in ("postgres", "postgresql"):
                return value
        raise ValueError("it must look like postgresql://USER:PASSWORD@HOST/DATABASE (leave it unset for SQLite)")


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        name = "__".join(map(str, first["loc"])).upper()
        name, cause = name if name in variables() else PREFIX + name, first["msg"].removeprefix("Value error, ")
        raise Refused(f"The setting {name} is not valid: {cause}.") from None
    except SettingsError:
        raise Refused(f"{PREFIX}PAPER is not a setting. Set its parts, as in {PREFIX}PAPER__REFINE.") from None
    except (OSError, UnicodeError):
        raise Refused(f"{ENV_FILE} could not be read. Save it as UTF-8 text that this account may read.") from None


def variables() -> dict[str, FieldInfo]:
    """Every setting, by its name in the environment."""
    own = {str(field.validation_alias or PREFIX + name): field for name, field in Settings.model_fields.items()}
    del own[f"{PREFIX}paper"]
    nested = {f"{PREFIX}paper__{name}": field for name, field in PaperSettings.model_fields.items()}
    return {name.upper(): field for name, field in (own | nested).items()}


def unknown_variables() -> list[str]:
    """Return the names that look like settings but are none, and so are probably misspelt."""
    in_file = {name.upper() for name in dotenv_values(ENV_FILE, encoding="utf-8-sig")}
    return sorted({*in_file, *(name for name in os.environ if name.startswith(PREFIX))} - variables().keys())
