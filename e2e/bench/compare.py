"""Runs Millrace's two shuffles, the pyarrow loader and Flink's Parquet source on the same files, one after another.

Each reads Parquet from the page cache with two workers. A rate is the median of the passes after one that warms up,
and counts only if the rows and the sum of `id` are right. Exits 1 if a target is missed.
"""

import argparse
import importlib
import json
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import pyarrow.parquet as pq

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
WORKERS = 2
CROWD = 16
KEPT_IN_A_CROWD = 0.7
INSPECT_SECONDS = 1


class Target(NamedTuple):
    times_pyarrow: float
    times_flink: float | None = None  # Flink's source cannot decode cells.


TARGETS = {
    "wide": Target(4, 8),
    "tabular": Target(6, 2),
    "ragged": Target(4, 8),
    "ndarray": Target(3),
    "images": Target(1.2),
}


class Rate(NamedTuple):
    warm: int
    cold: int | None

    def __str__(self) -> str:
        return f"{self.warm:,}" + (f" ({self.cold:,})" if self.cold else "")


def measure(rows: int, *command: object) -> Rate:
    words = [str(word) for word in command]
    print(" ".join(words), file=sys.stderr, flush=True)
    result = json.loads(subprocess.run(words, stdout=subprocess.PIPE, check=True).stdout)
    if (result["rows"], result["id_sum"]) != (rows, rows * (rows - 1) // 2):
        sys.exit(f"Expected {rows} rows with ids from 0, and got {result}")
    return Rate(result["rows_per_second"], result.get("cold_rows_per_second"))


def prepare(data: Path, workload: str) -> Path:
    dataset = data / workload
    if not dataset.exists():
        # Written aside, so that an interrupted run leaves no half of a dataset to be measured.
        partial = data / f".{workload}.partial"
        shutil.rmtree(partial, ignore_errors=True)
        subprocess.run([sys.executable, HERE / "make_workloads.py", partial, workload], stdout=sys.stderr, check=True)
        (partial / workload).rename(dataset)
        partial.rmdir()
    return dataset


def count_rows(dataset: Path) -> int:
    return sum(pq.read_metadata(file).num_rows for file in dataset.glob("*.parquet"))


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for cells in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(cells + [""] * (len(header) - len(cells))) + " |")


def inspect_seconds(dataset: Path) -> float:
    def once() -> float:
        began = time.perf_counter()
        subprocess.run([ROOT / "bin/millrace", "inspect", dataset], stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - began

    return statistics.median(once() for _ in range(5))


class Result(NamedTuple):
    headline: list[int]
    rates: list[str]
    ratios: list[str]
    met: bool


def compare(dataset: Path, loader: Path, target: Target) -> Result:
    rows = count_rows(dataset)
    bench = [ROOT / "bin/millrace", "bench", dataset, "--json", "--batch-size", 512, "--parallelism"]
    pyarrow = measure(rows, sys.executable, loader, dataset, "--threads", WORKERS, "--runs", 5)
    millrace = measure(rows, *bench, WORKERS, "--shuffle")
    operators = measure(rows, *bench, WORKERS, "--shuffle-buffer")
    limit = int(
        subprocess.run([HERE / "java-tool", "DecompressLimit", dataset], stdout=subprocess.PIPE, check=True).stdout
    )
    inspect = inspect_seconds(dataset)
    headline = [millrace.warm, pyarrow.warm]
    rates = [dataset.name, str(millrace), str(operators), str(pyarrow), f"{limit:,}"]
    goals = [(millrace.warm / pyarrow.warm, target.times_pyarrow)]
    if target.times_flink:
        crowded = measure(rows, *bench, CROWD, "--shuffle")
        flink = measure(rows, HERE / "java-tool", "FlinkBaseline", dataset, WORKERS, 3, "all")
        flink_id = measure(rows, HERE / "java-tool", "FlinkBaseline", dataset, WORKERS, 3, "id")
        headline.append(flink.warm)
        rates += [str(flink), f"{flink_id.warm:,}", f"{crowded.warm:,}"]
        goals += [(millrace.warm / flink.warm, target.times_flink), (crowded.warm / millrace.warm, KEPT_IN_A_CROWD)]
    verdicts = [f"{ratio:.2f} ({'needs' if ratio >= least else 'MISSES'} {least:g})" for ratio, least in goals]
    ratios = [dataset.name, verdicts[0], f"{operators.warm / pyarrow.warm:.2f}", f"{millrace.warm / limit:.1%}"]
    ratios += [f"{inspect:.2f}" + ("" if inspect <= INSPECT_SECONDS else " MISSES"), *verdicts[1:]]
    return Result(headline, rates, ratios, inspect <= INSPECT_SECONDS and all(ratio >= least for ratio, least in goals))


def main() -> int:
    parser = argparse.ArgumentParser(prog="e2e/benchmark", description=__doc__)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=f"of {', '.join(TARGETS)}; all by default")
    parser.add_argument("--data", type=Path, default=ROOT / ".build/workloads", help="where the 2.9 GB are kept")
    parser.add_argument("--loader", type=Path, default=HERE / "pyarrow_loader.py", help="the pyarrow loader to run")
    parser.add_argument("--chart", type=Path, default=ROOT / ".build/speed.svg", help="where the chart is drawn")
    args = parser.parse_args()
    if unknown := set(args.workloads) - set(TARGETS):
        parser.error(f"there is no workload {', '.join(sorted(unknown))}")
    results = {
        name: compare(prepare(args.data, name), args.loader, TARGETS[name]) for name in args.workloads or TARGETS
    }

    print("Rows a second, with the cold first pass in brackets.\n")
    header = [
        "Workload",
        "Millrace",
        "Operators",
        "pyarrow",
        "Limit",
        "Flink",
        "Flink, id only",
        f"Millrace at {CROWD}",
    ]
    print_table(header, [result.rates for result in results.values()])
    print()
    header = ["Workload", "× pyarrow", "Operators × pyarrow", "Of the limit", "inspect, s", "× Flink"]
    print_table([*header, f"{CROWD} ÷ {WORKERS}"], [result.ratios for result in results.values()])
    # Other benchmarks import this module in environments without Matplotlib.
    importlib.import_module("chart").draw({name: result.headline for name, result in results.items()}, args.chart)
    return 0 if all(result.met for result in results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
