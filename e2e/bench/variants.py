"""Measures the lead beyond the benchmark's own files: the same rows with zstd, with 5% nulls, and as parquet-java and
DuckDB write them; and the benchmark's files with a network exchange between the source and its consumer.

Exits 1 if a variant keeps less than half of the lead over the pyarrow loader that the original has in this run.
"""

import argparse
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from compare import HERE, ROOT, TARGETS, WORKERS, count_rows, measure, prepare, print_table

NULLS = 0.05
PASSES = 7


def with_pyarrow(source: Path, target: Path, compression: str, change: Callable[[pa.Table], pa.Table]) -> None:
    for file in sorted(source.glob("*.parquet")):
        reader = pq.ParquetFile(file)
        with pq.ParquetWriter(target / file.name, reader.schema_arrow, compression=compression) as writer:
            for group in range(reader.num_row_groups):
                writer.write_table(change(reader.read_row_group(group)))


def zstd(source: Path, target: Path) -> None:
    with_pyarrow(source, target, "zstd", lambda table: table)


def nulls(source: Path, target: Path) -> None:
    """Each cell but the id is null by chance, whatever its column holds."""
    rng = np.random.default_rng(0)

    def change(table: pa.Table) -> pa.Table:
        rows = np.arange(len(table))
        others = [pc.take(column, pa.array(rows, mask=rng.random(len(rows)) < NULLS)) for column in table.columns[1:]]
        return pa.table([table["id"], *others], schema=table.schema)

    with_pyarrow(source, target, "snappy", change)


def parquet_java(source: Path, target: Path) -> None:
    subprocess.run([HERE / "java-tool", "ParquetJavaCopy", source, target], check=True)


def duck(source: Path, target: Path) -> None:
    for file in sorted(source.glob("*.parquet")):
        duckdb.read_parquet(str(file)).write_parquet(str(target / file.name))


VARIANTS = {"zstd": zstd, "nulls": nulls, "parquet-java": parquet_java, "duckdb": duck}


def variant_of(original: Path, name: str) -> Path:
    dataset = original.with_name(f"{original.name}-{name}")
    if not dataset.exists():
        partial = dataset.with_name(f".{dataset.name}.partial")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir()
        VARIANTS[name](original, partial)
        for schema in original.glob("_common_metadata"):
            shutil.copy(schema, partial)
        partial.rename(dataset)
    return dataset


def lead(dataset: Path, loader: str = "pyarrow_loader.py") -> tuple[int, float]:
    """Millrace's rate, and its multiple of the pyarrow loader's."""
    rows = count_rows(dataset)
    peer = measure(rows, sys.executable, HERE / loader, dataset, "--threads", WORKERS)
    options = ["--json", "--shuffle", "--parallelism", WORKERS, "--passes", PASSES]
    rate = measure(rows, ROOT / "bin/millrace", "bench", dataset, *options).warm
    return rate, rate / peer.warm


def compare(original: Path, cases: list[str]) -> tuple[list[str], bool]:
    datasets = {name: variant_of(original, name) for name in cases if name in VARIANTS}
    rate, usual = lead(original)
    cells, met = [original.name, f"{rate:,}, {usual:.2f}"], True
    for name in cases:
        if name == "exchange":
            far = measure(count_rows(original), HERE / "java-tool", "ExchangeBenchmark", original, PASSES).warm
            cells.append(f"{far:,}, {usual * far / rate:.2f}")
            continue
        other, ratio = lead(datasets[name], "pyarrow_nulls.py" if name == "nulls" else "pyarrow_loader.py")
        met &= ratio >= usual / 2
        cells.append(f"{other:,}, {ratio:.2f}" + ("" if ratio >= usual / 2 else " MISSES"))
    return cells, met


def main() -> int:
    parser = argparse.ArgumentParser(prog="e2e/benchmark variants", description=__doc__)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=f"of {', '.join(TARGETS)}; all by default")
    parser.add_argument("--case", action="append", choices=[*VARIANTS, "exchange"], help="all by default")
    parser.add_argument("--data", type=Path, default=ROOT / ".build/workloads", help="where the 14 GB are kept")
    args = parser.parse_args()
    cases = args.case or [*VARIANTS, "exchange"]
    results = [compare(prepare(args.data, name), cases) for name in args.workloads or TARGETS]
    print("Millrace's rows a second, and their multiple of the pyarrow loader's on the same files.\n")
    print_table(["Workload", "original", *cases], [cells for cells, _ in results])
    return 0 if all(met for _, met in results) else 1


if __name__ == "__main__":
    sys.exit(main())
