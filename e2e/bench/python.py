"""Measures the Python package: `Loader` beside the pyarrow loader, a cold start, huge batches, and writing.

Each measurement runs in a Python of its own. Exits 1 if a target is missed.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq
from compare import HERE, ROOT, WORKERS, measure, prepare

PARTS = ("rate", "start", "huge", "write")
WORKLOADS = ("wide", "tabular", "ndarray")
TIMES_PYARROW = 1.5
FIRST_BATCH_SECONDS = 5
HUGE_ROWS = 500_000
WRITE_MEMORY = 2e9
PROBE = [sys.executable, str(HERE / "python_probe.py")]


def probe(*arguments: object) -> Any:
    return json.loads(subprocess.run([*PROBE, *map(str, arguments)], stdout=subprocess.PIPE, check=True).stdout)


def report(line: str, met: bool) -> bool:
    print(line + ("" if met else "  MISSED"), flush=True)
    return met


def rate(dataset: Path) -> bool:
    rows = sum(pq.read_metadata(file).num_rows for file in dataset.glob("*.parquet"))
    peer = measure(rows, sys.executable, HERE / "pyarrow_loader.py", dataset, "--threads", WORKERS, "--runs", 5)
    own = measure(rows, *PROBE, "rate", dataset, WORKERS)
    ratio = own.warm / peer.warm
    return report(f"{dataset.name}: {own} rows a second; pyarrow {peer}; {ratio:.2f} times", ratio >= TIMES_PYARROW)


def start(dataset: Path) -> bool:
    seconds = probe("start", dataset)["seconds"]
    return report(f"{dataset.name}: the first batch {seconds:.1f} s after Python began", seconds <= FIRST_BATCH_SECONDS)


def huge(dataset: Path) -> bool:
    result = probe("huge", dataset, HUGE_ROWS)
    line = (
        f"Batches of {result['rows']} rows, the first of {result['bytes'] / 1e9:.1f} GB, in {result['seconds']:.0f} s"
    )
    return report(line, result["whole"] and result["rows"][:2] == [HUGE_ROWS] * 2)


def write(data: Path) -> bool:
    with tempfile.TemporaryDirectory(dir=data) as folder:
        result = probe("write", folder)
    line = (
        f"Wrote {result['bytes'] / 1e9:.1f} GB of 20 MB rows in {result['seconds']:.0f} s, at a peak of "
        f"{result['python'] / 1e6:.0f} MB in Python and {result['jvm'] / 1e6:.0f} MB in the JVM"
    )
    return report(line, result["whole"] and result["python"] + result["jvm"] < WRITE_MEMORY)


def main() -> int:
    parser = argparse.ArgumentParser(prog="e2e/benchmark python", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; all by default")
    parser.add_argument("--workload", action="append", help=f"for rate and start; {', '.join(WORKLOADS)} by default")
    parser.add_argument("--data", type=Path, default=ROOT / ".build/workloads", help="where the workloads are kept")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"there is no part {', '.join(sorted(unknown))}")
    parts, met = args.parts or PARTS, []
    datasets = [prepare(args.data, name) for name in args.workload or WORKLOADS]
    with tempfile.TemporaryDirectory() as installed:
        # What is measured is the wheel, as users get it.
        build = "import backend, sys, zipfile as z; z.ZipFile(backend.build_wheel('.')).extractall()"
        os.environ["PYTHONPATH"] = str(ROOT / "python/wheelbuild")
        subprocess.run([sys.executable, "-c", build], cwd=installed, check=True)
        os.environ["PYTHONPATH"] = installed
        for part, run in (("start", start), ("rate", rate)):
            met += [run(dataset) for dataset in datasets if part in parts]
        if "huge" in parts:
            met.append(huge(prepare(args.data, "wide")))
        if "write" in parts:
            met.append(write(args.data))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
