import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from note_archiver import state
from tests.folders import SAMPLES
from tests.scripted import ScriptedServer

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("fuzz", settings.get_profile("quick"), derandomize=False, max_examples=2500)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(autouse=True)
def own_state(tmp_path_factory, monkeypatch):
    """No test sees the user's settings, keys or history, or needs an encoder unless it asks for one."""
    for name in [name for name in os.environ if name.startswith(("NOTE_ARCHIVER_", "OPENAI_", "XDG_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv(state.HOME_VARIABLE, str(tmp_path_factory.mktemp("state")))
    monkeypatch.setenv("NOTE_ARCHIVER_ENCODER", "none")
    monkeypatch.setenv("NOTE_ARCHIVER_MULTILINGUAL_ENCODER", "none")


@pytest.fixture
def root(tmp_path) -> Path:
    (tmp_path / "notes").mkdir()
    return (tmp_path / "notes").resolve()


@pytest.fixture
def samples(root) -> Path:
    return shutil.copytree(SAMPLES, root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("ARCHIVE_PLAN.md"))


@pytest.fixture
def cli():
    """The real command, with no terminal."""

    def run(*arguments, status=0):
        command = [sys.executable, "-m", "note_archiver", *map(str, arguments)]
        done = subprocess.run(command, input="", capture_output=True, encoding="utf-8", check=False)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def server():
    with ScriptedServer() as scripted:
        yield scripted
