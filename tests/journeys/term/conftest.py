import pytest

from tests.support.school import school_in


@pytest.fixture
def school(sandbox, tmp_path, monkeypatch, model):
    with school_in(sandbox, tmp_path / "data", monkeypatch, model) as school:
        yield school


@pytest.fixture
def unaided(sandbox, tmp_path, monkeypatch):
    with school_in(sandbox, tmp_path / "data", monkeypatch) as school:
        yield school
