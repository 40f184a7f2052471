import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def build():
    """The build folder under test: `sayso` is at its top, and the tool_* programs in tests/."""
    return Path(os.environ.get("SAYSO_BUILD", ROOT / "build")).resolve()
