"""The README's lines, in a clean environment outside the checkout."""

import os
import re
import subprocess
import sys
from pathlib import Path

import numpy
import pyarrow

ROOT = Path(__file__).parents[2]


def test_the_installed_wheel_runs_the_lines_of_the_readme(tmp_path, request):
    environment = {
        name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "MILLRACE_JAVA_OPTS")
    }

    def run(*command):
        return subprocess.run(
            command, cwd=tmp_path, env=environment, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    python = tmp_path / "env/bin/python"
    run(sys.executable, "-m", "venv", "--without-pip", "env")
    source = f"git+{ROOT.as_uri()}#subdirectory=python" if request.config.getoption("from_git") else ROOT / "python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "-q", "--no-index", "--no-deps", source)
    # The two dependencies are linked in, so that no index is needed and nothing else is there.
    (packages,) = tmp_path.glob("env/lib/python*/site-packages")
    for package in (numpy, pyarrow):
        for part in Path(package.__file__).parents[1].glob(package.__name__ + "*"):
            (packages / part.name).symlink_to(part.resolve())

    (lines,) = re.findall(
        r"```python\n(from millrace import Loader.*?)```", (ROOT / "README.md").read_text(), re.DOTALL
    )
    program = f"""
import millrace
millrace.write("data", ({{"id": i}} for i in range(1000)), {{"id": "int64"}})
seen = []
{lines.replace("...", "seen += batch['id'].tolist()")}
print(millrace.__file__, sorted(seen) == list(range(1000)) != seen)
"""
    assert run(python, "-c", program).split() == [str(packages / "millrace/__init__.py"), "True"]
