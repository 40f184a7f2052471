import atexit
import json
import os
import shutil
import tempfile
from pathlib import Path

import pytest
from mock_models import MockModels
from program import Program
from reviews import Desk

ROOT = Path(__file__).resolve().parent.parent

# No test may find the developer's configuration or keys.
for name in list(os.environ):
    if name.startswith(("SAYSO_CONFIG", "SAYSO_LOG", "TYPESAFE_", "OPENAI_", "ANTHROPIC_")):
        del os.environ[name]
os.environ["SAYSO_HOME"] = tempfile.mkdtemp(prefix="sayso-test-")
atexit.register(shutil.rmtree, os.environ["SAYSO_HOME"])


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


@pytest.fixture
def configured(build, tmp_path):
    """Gives the program with that configuration, as text or as a value, and no model downloaded."""

    def program(config=None, **variables):
        if config is not None:
            written = config if isinstance(config, str) else json.dumps(config, indent=1)
            (tmp_path / "config.json5").write_text(written)
        folders = {"SAYSO_HOME": tmp_path, "HF_HUB_CACHE": tmp_path, "HF_HUB_OFFLINE": 1}
        return Program(build / "sayso", dict(os.environ)).having(**folders | variables)

    return program


@pytest.fixture(scope="session")
def sayso(build, model_env):
    """The program, with its default model ready."""
    program = Program(build / "sayso", model_env)
    pulled = program("pull")
    assert pulled.status == 0, pulled.err
    return program


@pytest.fixture
def server():
    with MockModels() as mock:
        yield mock


@pytest.fixture
def desk(configured, tmp_path_factory):
    """Gives a Desk with that configuration. Its folders lie outside the guarded SAYSO_HOME."""
    folder = tmp_path_factory.mktemp("desk")
    return lambda config=None: Desk(configured(config), folder)
