"""Copies the arrays of an HDF5 file, which must have one length, into a dataset with a column for each.

usage: write_hdf5.py FILE OUT_DIR
"""

import sys
from collections.abc import Iterator
from typing import Any

import h5py
import millrace

BATCH_BYTES = 16 << 20


def batches(arrays: dict[str, h5py.Dataset]) -> Iterator[dict[str, Any]]:
    """Only one batch is in memory at a time, whatever the size of the file."""
    rows = max(len(array) for array in arrays.values())
    step = max(1, rows * BATCH_BYTES // max(1, sum(array.nbytes for array in arrays.values())))
    for start in range(0, rows, step):
        yield {name: array[start : start + step] for name, array in arrays.items()}


def main(source: str, target: str) -> None:
    with h5py.File(source) as file:
        names: list[str] = []
        file.visit(names.append)
        arrays = {name.replace("/", "_"): file[name] for name in names if isinstance(file[name], h5py.Dataset)}
        schema = {
            name: (str if h5py.check_string_dtype(array.dtype) else array.dtype, array.shape[1:])
            for name, array in arrays.items()
        }
        print(f"Wrote {millrace.write(target, batches(arrays), schema):,} rows to {target}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
