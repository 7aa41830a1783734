"""Runs bin/millrace, or the Python package, with none of the caller's own Flink or Hadoop."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping

import components
import pyarrow as pa
from processes import QUICK_JVM

COPY_IN_PYTHON = """
import json, sys, millrace
source, target, options = json.load(sys.stdin)
with millrace.Loader(source, storage_options=options) as loader:
    millrace.write(target, loader, loader.schema, storage_options=options)
"""


def run(env: Mapping[str, str], *arguments: object) -> subprocess.CompletedProcess[bytes]:
    return _start(env, [components.ROOT / "bin/millrace", *arguments], b"")


def copy_in_python(env: Mapping[str, str], source: str, target: str, storage_options: Mapping[str, object]) -> None:
    package = {"PYTHONPATH": str(components.ROOT / "python")}
    given = json.dumps([source, target, storage_options]).encode()
    done = _start({**env, **package}, [sys.executable, "-c", COPY_IN_PYTHON], given)
    assert done.returncode == 0, done.stderr.decode()


def _start(env: Mapping[str, str], words: list[object], given: bytes) -> subprocess.CompletedProcess[bytes]:
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith(("FLINK_", "HADOOP_", "AWS_"))
    }
    inherited["MILLRACE_JAVA_OPTS"] = QUICK_JVM
    command = [str(word) for word in words]
    return subprocess.run(command, env=inherited | dict(env), input=given, capture_output=True, timeout=900)


def output(env: Mapping[str, str], *arguments: object) -> bytes:
    done = run(env, *arguments)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout


def export(env: Mapping[str, str], *arguments: object) -> pa.Table:
    return pa.ipc.open_stream(output(env, "export", *arguments, "-")).read_all()


def refusal(env: Mapping[str, str], *arguments: object) -> str:
    done = run(env, *arguments)
    assert (done.returncode, done.stdout) == (1, b""), done.stderr.decode()
    return done.stderr.decode()
