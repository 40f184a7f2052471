import os
from pathlib import Path

import pytest
from program import Program

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def build():
    """The build folder under test: `sayso` is at its top, and the tool_* programs in tests/."""
    return Path(os.environ.get("SAYSO_BUILD", ROOT / "build")).resolve()


@pytest.fixture(scope="session")
def sayso_home(tmp_path_factory):
    """One SAYSO_HOME for the whole run, since packing a model's weights takes seconds."""
    return tmp_path_factory.mktemp("sayso-home")


@pytest.fixture(scope="session")
def model_env(sayso_home):
    """An environment that has the pulled models, and downloads nothing."""
    return os.environ | {"SAYSO_HOME": str(sayso_home), "HF_HUB_OFFLINE": "1"}


@pytest.fixture(scope="session")
def sayso(build, model_env):
    """The program, with its default model ready."""
    program = Program(build / "sayso", model_env)
    pulled = program("pull")
    assert pulled.status == 0, pulled.err
    return program
