"""Arrow arrays of single values as NumPy arrays, without regard to nulls where they are not objects."""

import functools
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

_SAMPLE = 256


class _Writable:
    """pyarrow's views are read-only, and PyTorch warns of those. No two batches share a byte, so writing is safe."""

    def __init__(self, buffer: pa.Buffer, dtype: "np.dtype[Any]", first: int, count: int) -> None:
        self._buffer = buffer
        address = buffer.address + first * dtype.itemsize
        self.__array_interface__ = {"version": 3, "shape": (count,), "typestr": dtype.str, "data": (address, False)}


def view(buffer: pa.Buffer | None, dtype: "np.dtype[Any]", first: int, count: int) -> NDArray[Any]:
    if count == 0 or buffer is None:
        return np.zeros(count, dtype)
    values = np.asarray(_Writable(buffer, dtype, first, count))
    return values if values.flags.aligned else values.copy()


def bits(buffer: pa.Buffer | None, first: int, count: int) -> NDArray[np.bool_]:
    packed = view(buffer, np.dtype(np.uint8), 0, (first + count + 7) // 8)
    return np.unpackbits(packed, count=first + count, bitorder="little")[first:].view(np.bool_)


@functools.cache
def numpy_type(kind: pa.DataType) -> "np.dtype[Any]":
    if pa.types.is_boolean(kind):
        return np.dtype(bool)
    if pa.types.is_integer(kind) or pa.types.is_floating(kind):
        letter = "f" if pa.types.is_floating(kind) else "i" if pa.types.is_signed_integer(kind) else "u"
        return np.dtype(f"<{letter}{kind.bit_width // 8}")
    if pa.types.is_date32(kind):
        return np.dtype("datetime64[D]")
    if pa.types.is_timestamp(kind):
        return np.dtype(f"datetime64[{kind.unit}]")
    if pa.types.is_time(kind):
        return np.dtype(f"timedelta64[{kind.unit}]")
    return np.dtype(object)


def scalars(array: pa.Array, least_shared: int) -> NDArray[Any]:
    """Fewer bytes than `least_shared` are copied."""
    kind = array.type
    dtype = numpy_type(kind)
    if dtype.kind == "O":
        return _objects(array)
    data, count = array.buffers()[1], len(array)
    if dtype.kind == "b":
        return bits(data, array.offset, count)
    if kind.bit_width < 8 * dtype.itemsize:
        return view(data, np.dtype(np.int32), array.offset, count).astype(np.int64).view(dtype)
    values = view(data, dtype, array.offset, count)
    return values.copy() if values.nbytes < least_shared else values


def _objects(array: pa.Array) -> NDArray[Any]:
    if pa.types.is_null(array.type):
        return np.full(len(array), None, object)
    if pa.types.is_string(array.type) and _repeats(array):
        # Making a str costs several times as much as finding it again.
        coded = array.dictionary_encode(null_encoding="encode")
        codes = view(coded.indices.buffers()[1], np.dtype(np.int32), 0, len(array))
        words: NDArray[Any] = coded.dictionary.to_numpy(zero_copy_only=False)
        return words.take(codes)
    objects: NDArray[Any] = array.to_numpy(zero_copy_only=False)
    return objects


def _repeats(strings: pa.Array) -> bool:
    """Whether these look like many values of a category."""
    many_short = len(strings) >= 8 * _SAMPLE and strings.nbytes < 64 * len(strings)
    return bool(many_short and len(strings.slice(0, _SAMPLE).unique()) < _SAMPLE * 0.95)
