"""Prints how many of 100 labels a batch of 64 holds, on average, when each row group of 4 MB has only one."""

import statistics
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

MILLRACE = Path(__file__).resolve().parents[2] / "bin/millrace"
LABELS, ROWS, ROW_BYTES, BATCH = 100, 1_000, 4_000, 64


def mean_labels(file: Path, memory: str) -> float:
    options = ["--shuffle", "--shuffle-memory", memory, "--batch-size", str(BATCH), "--last-batch", "drop"]
    stream = subprocess.run([MILLRACE, "export", file, "-", *options], stdout=subprocess.PIPE, check=True).stdout
    return statistics.fmean(len(batch["label"].unique()) for batch in pa.ipc.open_stream(stream))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sorted_file = Path(folder, "sorted.parquet")
        payload = pa.array([bytes(ROW_BYTES)] * (LABELS * ROWS))
        table = pa.table({"label": np.repeat(np.arange(LABELS), ROWS), "payload": payload})
        pq.write_table(table, sorted_file, row_group_size=ROWS)
        for size in ["16mb", "64mb", "256mb", "512mb"]:
            print(f"{size}: {mean_labels(sorted_file, size):.1f}")
