#!/usr/bin/env python3
"""The peer to beat: the loader that a skilled user writes by hand with pyarrow and NumPy.

usage: pyarrow_loader.py DATASET [--threads 2] [--batch-size 512] [--runs 3]

Each thread takes a row group, decodes it, shuffles its rows and cuts it into dense batches.
It has no cluster, checkpoint or cross-group shuffle to pay for. Prints one JSON line; the first run is a warm-up.
"""

import argparse
import io
import json
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image


def npy_cells(column: pa.Array) -> np.ndarray:
    """Equal-sized float32 .npy cells, viewed in place past their 128-byte headers."""
    offsets = np.frombuffer(column.buffers()[1], np.int32)[column.offset :][: len(column) + 1]
    cells = np.frombuffer(column.buffers()[2], np.uint8)[offsets[0] : offsets[-1]].reshape(len(column), -1)
    return cells[:, 128:].view(np.float32)


def decode(column: pa.Array) -> np.ndarray | pa.Array:
    if pa.types.is_binary(column.type):
        if column[0].as_py().startswith(b"\x93NUMPY"):
            return npy_cells(column)
        return np.stack([np.asarray(Image.open(io.BytesIO(cell))) for cell in column.to_pylist()])
    if pa.types.is_list(column.type):
        lengths = np.diff(column.offsets.to_numpy())
        if (lengths == lengths[0]).all():
            return column.flatten().to_numpy().reshape(len(column), -1)
        return column
    return column if pa.types.is_string(column.type) else column.to_numpy(zero_copy_only=False)


def load(path: Path, group: int, batch_size: int) -> tuple[int, int]:
    table = pq.ParquetFile(path).read_row_group(group, use_threads=False)
    columns = [decode(c.chunk(0) if c.num_chunks == 1 else c.combine_chunks()) for c in table.columns]
    order = np.random.default_rng(group).permutation(len(table))
    id_sum = 0
    for start in range(0, len(order), batch_size):
        rows = order[start : start + batch_size]
        indices = pa.array(rows)
        batch = [c.take(indices) if isinstance(c, pa.Array) else c[rows] for c in columns]
        id_sum += int(batch[0].sum())
    return len(order), id_sum


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--batch-size", type=int, default=512)
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    rates = []
    with ThreadPoolExecutor(args.threads) as pool:
        for _ in range(args.runs + 1):
            began = time.perf_counter()
            files = sorted(args.dataset.glob("*.parquet"))
            groups = [(f, g) for f in files for g in range(pq.read_metadata(f).num_row_groups)]
            rows, id_sum = map(sum, zip(*pool.map(lambda g: load(g[0], g[1], args.batch_size), groups), strict=True))
            rates.append(rows / (time.perf_counter() - began))
    print(json.dumps({"rows": rows, "id_sum": id_sum, "rows_per_second": round(statistics.median(rates[1:]))}))


if __name__ == "__main__":
    main()
