"""One measurement of `python.py`, printed as JSON. Its imports are late, since a cold start counts them."""

import json
import os
import resource
import statistics
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

PASSES = 7
ROW_VALUES = 5_000_000
WRITTEN_ROWS = 300


def rate(dataset: str, workers: str) -> dict[str, Any]:
    """As in the pyarrow loader, lists of one length become dense arrays."""
    import numpy as np
    from millrace import Loader

    rates, counts = [], set()
    with Loader(dataset, batch_size=512, shuffle=True, seed=7, parallelism=int(workers)) as loader:
        for _ in range(1 + PASSES):
            began, rows, id_sum = time.perf_counter(), 0, 0
            for batch in loader:
                arrays = {name: np.asarray(column) for name, column in batch.items()}
                rows, id_sum = rows + len(arrays["id"]), id_sum + int(arrays["id"].sum())
            rates.append(round(rows / (time.perf_counter() - began)))
            counts.add((rows, id_sum))
    ((rows, id_sum),) = counts
    warm = statistics.median_low(rates[1:])
    return {"rows": rows, "id_sum": id_sum, "rows_per_second": warm, "cold_rows_per_second": rates[0], "all": rates}


def start(dataset: str) -> dict[str, Any]:
    from millrace import Loader

    with Loader(dataset, batch_size=512, shuffle=True, seed=7) as loader:
        next(iter(loader))
        born = int(Path("/proc/self/stat").read_text().rsplit(")", 1)[1].split()[19]) / os.sysconf("SC_CLK_TCK")
        return {"seconds": time.clock_gettime(time.CLOCK_BOOTTIME) - born}


def huge(dataset: str, batch_size: str) -> dict[str, Any]:
    """Reads eight copies of the dataset, and compares every row's bits, summed, with what pyarrow reads."""
    import tempfile

    import numpy as np
    import pyarrow.parquet as pq
    from millrace import Loader

    def sums(columns: list[Any], rows: int) -> Any:
        return sum(np.asarray(column).view(np.uint32).reshape(rows, -1).sum(1, np.uint64) for column in columns)

    files = sorted(Path(dataset).glob("*.parquet"))
    parts = (batch for file in files for batch in pq.ParquetFile(file).iter_batches(4096))
    expected = np.concatenate([sums([column.flatten() for column in part.columns[1:]], len(part)) for part in parts])
    rows, sizes, whole, seen = [], [], True, np.zeros(len(expected), int)
    with tempfile.TemporaryDirectory(dir=Path(dataset).parent) as folder:
        for copy in range(8):
            for file in files:
                os.link(file, Path(folder, f"{copy}-{file.name}"))
        began = time.perf_counter()
        with Loader(folder, batch_size=int(batch_size), shuffle=True) as loader:
            for batch in loader:
                ids = batch.pop("id")
                whole &= bool((sums(list(batch.values()), len(ids)) == expected[ids]).all())
                seen += np.bincount(ids, minlength=len(seen))
                rows.append(len(ids))
                sizes.append(sum(np.asarray(column).nbytes for column in batch.values()))
    whole &= bool((seen == 8).all())
    return {"rows": rows, "bytes": sizes[0], "whole": whole, "seconds": time.perf_counter() - began}


def write(folder: str) -> dict[str, Any]:
    """The peaks are resident sizes, as the kernel counts them."""
    import millrace
    import numpy as np

    noise = np.random.default_rng(0).random(ROW_VALUES, np.float32)

    def rows() -> Iterator[dict[str, Any]]:
        return ({"id": row, "x": noise + np.float32(row)} for row in range(WRITTEN_ROWS))

    began = time.perf_counter()
    millrace.write(folder, rows(), {"id": "int64", "x": ("float32", (ROW_VALUES,))})
    seconds = time.perf_counter() - began
    python, jvm = (resource.getrusage(who).ru_maxrss << 10 for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    with millrace.Loader(folder, batch_size=1) as loader:
        whole = all(np.array_equal(batch["x"][0], row["x"]) for batch, row in zip(loader, rows(), strict=True))
    return {"bytes": 4 * ROW_VALUES * WRITTEN_ROWS, "seconds": seconds, "python": python, "jvm": jvm, "whole": whole}


if __name__ == "__main__":
    probes: dict[str, Any] = {"rate": rate, "start": start, "huge": huge, "write": write}
    print(json.dumps(probes[sys.argv[1]](*sys.argv[2:])))
