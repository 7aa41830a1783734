"""Measures the planned shuffle: how well it mixes, how much a rank reads, and how soon the first batch comes.

Exits 1 if a target is missed.
"""

import argparse
import itertools
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from compare import ROOT, prepare

MILLRACE = ROOT / "bin/millrace"
LABELS, ROWS, ROW_BYTES, BATCH = 100, 1_000, 4_096, 64

# pyarrow looks at a page's size only after each write_batch_size values.
INDEXED: dict[str, Any] = {
    "data_page_size": 64 << 10,
    "write_batch_size": 16,
    "write_page_index": True,
    "use_dictionary": False,
}


class Figure(NamedTuple):
    what: str
    value: float
    least: float | None = None
    most: float | None = None

    def is_met(self) -> bool:
        return (self.least is None or self.value >= self.least) and (self.most is None or self.value <= self.most)

    def __str__(self) -> str:
        bound = f"at least {self.least:g}" if self.least else f"at most {self.most:g}" if self.most else ""
        return f"| {self.what} | {self.value:.2f} | {bound if self.is_met() else 'MISSES ' + bound} |"


def run(*arguments: object) -> bytes:
    words = [str(word) for word in (MILLRACE, *arguments)]
    print(" ".join(words), file=sys.stderr, flush=True)
    return subprocess.run(words, stdout=subprocess.PIPE, check=True).stdout


def bench(dataset: Path, passes: int, *options: object) -> dict[str, Any]:
    report: dict[str, Any] = json.loads(run("bench", dataset, "--json", "--shuffle", "--passes", passes, *options))
    return report


def sorted_by_label(as_floats: bool) -> pa.Table:
    floats = np.random.default_rng(0).standard_normal(LABELS * ROWS * ROW_BYTES // 4, np.float32)
    offsets = np.arange(LABELS * ROWS + 1, dtype=np.int32) * ROW_BYTES
    if as_floats:
        payload = pa.ListArray.from_arrays(pa.array(offsets // 4), pa.array(floats))
    else:
        payload = pa.Array.from_buffers(pa.binary(), LABELS * ROWS, [None, pa.py_buffer(offsets), pa.py_buffer(floats)])
    return pa.table({"label": np.repeat(np.arange(LABELS), ROWS), "payload": payload})


def mean_labels(file: Path, memory: str) -> float:
    options = ["--shuffle", "--shuffle-memory", memory, "--batch-size", BATCH, "--last-batch", "drop"]
    batches = pa.ipc.open_stream(run("export", file, "-", *options))
    return statistics.fmean(len(batch["label"].unique()) for batch in batches)


def quality() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "sorted.parquet")
        for kind in ["floats", "bytes"]:
            table = sorted_by_label(kind == "floats")
            for layout, settings, least in [("64 KB pages, indexed", INDEXED, 40), ("pyarrow's defaults", {}, 30)]:
                pq.write_table(table, file, row_group_size=ROWS, **settings)
                for memory in ["16mb", "64mb", "256mb"] if kind == "floats" else ["64mb"]:
                    name = f"{kind}, {layout}, {memory}"
                    yield Figure(f"Labels in a batch: {name}", mean_labels(file, memory), least * (memory == "64mb"))
                    read = bench(file, 1, "--shuffle-memory", memory, "--batch-size", BATCH)["bytes_read"]
                    yield Figure(f"Bytes read ÷ stored: {name}", read / file.stat().st_size)


def share(dataset: Path, ranks: int, rank: int, memory: str = "64mb") -> float:
    """The bytes that a rank reads, as a multiple of its share of the files."""
    read: int = bench(dataset, 1, "--world-size", ranks, "--rank", rank, "--shuffle-memory", memory)["bytes_read"]
    return read * ranks / sum(file.stat().st_size for file in dataset.glob("*.parquet"))


def shares(data: Path) -> Iterator[Figure]:
    for ranks in [2, 4, 8]:
        worst = max(share(prepare(data, "wide"), ranks, rank) for rank in range(ranks))
        yield Figure(f"Bytes read ÷ its share: wide, the worst of {ranks} ranks", worst, most=1.5)
    for name, memory in itertools.product(["tabular", "ragged", "ndarray"], ["64mb", "512mb"]):
        yield Figure(f"Bytes read ÷ its share: {name}, rank 3 of 8, {memory}", share(prepare(data, name), 8, 3, memory))


def seconds_to_first_batch(dataset: Path, *options: object) -> float:
    """The median of five whole commands, each with its JVM's start, listing and planning."""
    times = []
    for _ in range(5):
        began = time.perf_counter()
        words = [str(word) for word in (MILLRACE, "export", dataset, "-", "--shuffle", *options)]
        with subprocess.Popen(words, stdout=subprocess.PIPE) as export:
            pa.ipc.open_stream(export.stdout).read_next_batch()
            times.append(time.perf_counter() - began)
            export.terminate()
    return statistics.median(times)


def first_batches(wide: Path) -> Iterator[Figure]:
    steps = json.loads(run("inspect", wide, "--json"))["steps_per_epoch"]
    with tempfile.TemporaryDirectory() as folder:
        for copy in range(10):
            for file in wide.glob("*.parquet"):
                Path(folder, f"{copy}-{file.name}").symlink_to(file.resolve())
        measures: dict[str, Callable[..., float]] = {
            "in a warm job": lambda data, *options: bench(data, 9, *options)["first_batch_seconds"],
            "of a whole command": seconds_to_first_batch,
        }
        for kind, measure in measures.items():
            fresh = measure(wide)
            yield Figure(f"First batch {kind}, seconds", fresh)
            yield Figure("At 90% of the epoch ÷ that", measure(wide, "--start-step", steps * 9 // 10) / fresh, most=2)
            yield Figure("Of ten times the files ÷ that", measure(Path(folder)) / fresh, most=1.5)


def main() -> int:
    parser = argparse.ArgumentParser(prog="e2e/benchmark training", description=__doc__)
    parser.add_argument("--data", type=Path, default=ROOT / ".build/workloads", help="where the workloads are kept")
    data = parser.parse_args().data
    figures = [*quality(), *shares(data), *first_batches(prepare(data, "wide"))]
    print("| Measure | Value | Target |\n|---|---|---|", *figures, sep="\n")
    return 0 if all(figure.is_met() for figure in figures) else 1


if __name__ == "__main__":
    sys.exit(main())
