import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

SOURCE = str(Path(__file__).resolve().parents[1])
sys.path.insert(0, SOURCE)
os.environ["PYTHONPATH"] = SOURCE
# A test's JVM is short-lived, and starts sooner without the optimizing compiler.
os.environ.setdefault("MILLRACE_JAVA_OPTS", "-XX:TieredStopAtLevel=1")
# A shell starts its background jobs with Ctrl-C ignored, and a test sends one.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def uneven(tmp_path_factory):
    """307 rows in row groups of 100, 100, 100 and 7. `x` is [id, -id], and `word` is the id as text."""
    folder = tmp_path_factory.mktemp("uneven")
    ids = np.arange(307)
    x = pa.FixedSizeListArray.from_arrays(np.stack([ids, -ids], 1).astype(np.float32).ravel(), 2)
    table = pa.table({"id": ids, "x": x, "word": [str(i) for i in ids]})
    pq.write_table(table, folder / "part-0.parquet", row_group_size=100)
    return folder


@pytest.fixture(scope="session")
def command_line():
    """Runs the command line, and returns its output."""
    launcher = Path(SOURCE).parent / "bin/millrace"
    return lambda *arguments: subprocess.run([launcher, *arguments], stdout=subprocess.PIPE, check=True).stdout


def pytest_addoption(parser):
    parser.addoption("--release", help="store a loader's state in this folder of e2e/released")
    parser.addoption("--loaders", type=int, default=4, help="how many are opened and closed in the test for leaks")
    parser.addoption("--from-git", action="store_true", help="install the last commit, in place of the working tree")
