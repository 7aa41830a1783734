"""The pyarrow loader, for files in which encoded cells may be null. Those become zeros, and no mask is made."""

import numpy as np
import pyarrow as pa
import pyarrow_loader

decode_whole = pyarrow_loader.decode


def decode(column: pa.Array) -> np.ndarray | pa.Array:
    if not column.null_count or not pa.types.is_binary(column.type):
        return decode_whole(column)
    present = decode_whole(column.drop_null())
    cells = np.zeros((len(column), *present.shape[1:]), present.dtype)
    cells[column.is_valid().to_numpy(zero_copy_only=False)] = present
    return cells


if __name__ == "__main__":
    pyarrow_loader.decode = decode
    pyarrow_loader.main()
