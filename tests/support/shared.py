"""The public data sets, which are not part of the project."""

import os
from pathlib import Path

import pytest

SHARED = Path(os.environ.get("RUBRICATE_SHARED", Path(__file__).parents[3] / "shared"))
DATA = SHARED / "data"

needs_shared = pytest.mark.skipif(not DATA.is_dir(), reason="the public data sets are not in ../shared")
