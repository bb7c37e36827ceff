import re
import subprocess
import sys
from pathlib import Path

import pytest

from bot.settings import load_settings, unknown_variables, variables
from storage.errors import Refused

ROOT = Path(__file__).parents[3]


def test_the_manual_lists_every_setting_with_its_default():
    rows = re.findall(r"^\| `([A-Z_]+)` \| (?:`(.*?)`)?.*?\|", (ROOT / "docs/settings.md").read_text(), re.MULTILINE)
    defaults = {name: "" if field.default_factory else field.default for name, field in variables().items()}

    def written(value):
        return str(value).lower() if isinstance(value, bool) else str(value or "")

    assert sorted(rows) == sorted((name, written(value)) for name, value in defaults.items())


def test_the_example_file_holds_only_real_settings_and_sets_nothing_by_itself():
    example, defaults = (ROOT / ".env.example").read_text(), load_settings()
    Path(".env").write_text(example)
    assert load_settings() == defaults

    Path(".env").write_text(re.sub(r"^# (?=[A-Z_]+=)", "", example, flags=re.MULTILINE))
    assert load_settings() != defaults
    assert unknown_variables() == []


def test_the_docs_name_no_setting_that_does_not_exist():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    named = {name for page in pages for name in re.findall(r"RUBRICATE_[A-Z_]*[A-Z]\b", page.read_text())}
    assert named - variables().keys() <= {"RUBRICATE_SHARED", "RUBRICATE_TEST_MODEL_URL"}


def test_the_file_is_read_as_an_editor_leaves_it_and_the_environment_wins(monkeypatch):
    lines = (
        'SLACK_BOT_TOKEN=" xoxb-1 "\r\nRUBRICATE_TEACHERS=u1, U2\r\nRUBRICATE_MODEL=a\r\nRUBRICATE_DATA_DIR=~/class\r\n'
    )
    Path(".env").write_text(lines, encoding="utf-8-sig")
    monkeypatch.setenv("RUBRICATE_MODEL", "b")
    settings = load_settings()

    assert settings.slack_bot_token.get_secret_value() == "xoxb-1"
    assert (settings.teachers, settings.model, settings.data_dir) == (("U1", "U2"), "b", Path.home() / "class")
    assert "xoxb-1" not in repr(settings)


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("RUBRICATE_PROFILE", "lenient", "'quick'"),
        ("RUBRICATE_MODEL_TIMEOUT", "-5", "greater than 0"),
        ("RUBRICATE_PAPER__REFINE", "perhaps", "boolean"),
        ("RUBRICATE_PAPER", "fast", "Set its parts"),
        ("RUBRICATE_DATABASE_URL", "mysql://me:hunter2@db/x", "postgresql://"),
        ("RUBRICATE_DATABASE_URL", "postgresql://me:hunter2@db:port/x", "postgresql://"),
        ("RUBRICATE_DATABASE_URL", "postgres", "postgresql://"),
        ("OPENAI_BASE_URL", "localhost:11434", "http://"),
        ("SLACK_BOT_TOKEN", "“xoxb-hunter2”", "copy it again"),
        ("LANGSMITH_TRACING", "sometimes", "boolean"),
    ],
)
def test_a_bad_value_is_refused_by_name_and_never_repeated(monkeypatch, name, value, words):
    monkeypatch.setenv(name, value)
    with pytest.raises(Refused, match=rf"\b{name} is not .*{words}") as refusal:
        load_settings()
    assert "hunter2" not in str(refusal.value)


def test_a_file_in_another_encoding_is_refused():
    Path(".env").write_text("RUBRICATE_MODEL=a", encoding="utf-16")
    with pytest.raises(Refused, match="UTF-8"):
        load_settings()


@pytest.mark.parametrize(("options", "second"), [([], "APP_TOKEN"), (["--http", "3000"], "SIGNING_SECRET")])
def test_with_no_settings_serve_says_what_to_do(options, second):
    done = subprocess.run([sys.executable, "-m", "bot", "serve", *options], capture_output=True, text=True, timeout=120)

    assert (done.returncode, done.stdout, list(Path().iterdir())) == (2, "", [])
    assert done.stderr.startswith(f"SLACK_BOT_TOKEN and SLACK_{second} are not set.")
    assert all(f"`rubricate {command}`" in done.stderr for command in ("manifest", "doctor", "demo"))
