import os
import subprocess
from pathlib import Path

import pytest

MILLRACE = Path(__file__).resolve().parents[2] / "bin" / "millrace"


@pytest.fixture
def millrace():
    """Runs the real launcher, and returns the finished process."""

    def run(*args, check=True, **env):
        done = subprocess.run([MILLRACE, *map(str, args)], capture_output=True, timeout=900, env=os.environ | env)
        assert not check or done.returncode == 0, done.stderr.decode()
        return done

    return run
