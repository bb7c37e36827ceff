import os

import pytest

from tests.support.processes import OURS


@pytest.fixture(autouse=True)
def nothing_set(tmp_path, monkeypatch):
    """An empty working folder and none of the caller's own settings, so that no real service is ever reached."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith(OURS):
            monkeypatch.delenv(name)
