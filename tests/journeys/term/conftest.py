import pytest

from tests.support.app import environment
from tests.support.school import school_in


@pytest.fixture
def school(sandbox, tmp_path, monkeypatch, model):
    with school_in(sandbox, tmp_path / "data", monkeypatch, model) as school:
        yield school


@pytest.fixture
def unaided(sandbox, tmp_path, monkeypatch):
    with school_in(sandbox, tmp_path / "data", monkeypatch) as school:
        yield school


@pytest.fixture
def schools_terminal(school, rubricate, monkeypatch):
    """The command line, with the school's data and its model."""
    for name, value in environment(school.sandbox, school.bot.settings.data_dir, school.model).items():
        monkeypatch.setenv(name, value)
    return rubricate
