import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
CONFIGS = ROOT / "configs"
HARL = [sys.executable, "-m", "harlcli"]
not_on_windows = pytest.mark.skipif(sys.platform == "win32", reason="it needs a POSIX system")
only_on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs Linux")


@pytest.fixture(autouse=True)
def no_timed_checkpoints(monkeypatch):
    """Or a slow machine would pause a trial that a test plays directly."""
    monkeypatch.setattr("harlcli.runner.trial_runner.CHECKPOINT_SECONDS", 1e9)


@pytest.fixture
def harl(tmp_path):
    """Calls the command as a user does, in an empty folder, and checks its exit code."""

    def call(*arguments, code=0, **environment):
        done = subprocess.run(
            [*HARL, *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | environment,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == code, done.stderr
        return done

    return call
