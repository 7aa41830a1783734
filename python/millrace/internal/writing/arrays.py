"""A column's rows as an Arrow array: from any form that a loader gives, or from a list of rows."""

import itertools
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from millrace.internal.batches.columns import Form
from millrace.internal.batches.ragged import Ragged
from millrace.internal.writing.scalars import scalar_array

_FAULTS = (ValueError, TypeError, OverflowError, FloatingPointError, pa.ArrowException)


def column_array(form: Form, rows: Any, where: str) -> pa.Array:
    try:
        return _array(form, rows)
    except _FAULTS as error:
        raise ValueError(f"Column {form.name!r} cannot be written, in {where}: {error}.") from None


def is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple | range | Ragged) or getattr(value, "ndim", 0) > 0


def _array(form: Form, rows: Any) -> pa.Array:
    if form.kind == "struct" and isinstance(rows, Mapping):
        return _struct(form, rows, None)
    if not is_sequence(rows):
        raise ValueError(f"it has a {type(rows).__name__} where several values are due")
    if not isinstance(rows, list | tuple | range | Ragged):
        rows = np.asanyarray(rows)
    if form.kind == "scalar":
        return scalar_array(form.type, rows)
    if form.kind == "tensor" and isinstance(rows, np.ndarray) and rows.shape[1:] == form.shape:
        if np.ma.is_masked(rows):
            # That is how a loader gives a null tensor.
            absent = np.ma.getmaskarray(rows).reshape(len(rows), -1).all(axis=1)
            return _fixed(_size(form), absent.tolist(), _array(form.parts[0], rows[~absent].reshape(-1)))
        return _fixed(_size(form), [False] * len(rows), _array(form.parts[0], rows.reshape(-1)))
    listed = list(rows)
    nulls = [row is None for row in listed]
    return {"struct": _struct_rows, "list": _lists, "tensor": _tensors, "open": _tensors}[form.kind](
        form, listed, nulls
    )


def _struct(form: Form, fields: Mapping[str, Any], nulls: list[bool] | None) -> pa.Array:
    _check_fields(form, fields)
    parts = [_array(part, fields[part.name]) for part in form.parts]
    return pa.StructArray.from_arrays(
        parts, [part.name for part in form.parts], mask=pa.array(nulls) if nulls else None
    )


def _struct_rows(form: Form, rows: list[Any], nulls: list[bool]) -> pa.Array:
    for row in rows:
        if row is not None:
            _check_fields(form, row)
    fields = {part.name: [None if row is None else row[part.name] for row in rows] for part in form.parts}
    return _struct(form, fields, nulls)


def _check_fields(form: Form, given: Any) -> None:
    names = [part.name for part in form.parts]
    if not isinstance(given, Mapping) or set(given) != set(names):
        found = list(given) if isinstance(given, Mapping) else f"a {type(given).__name__}"
        raise ValueError(f"it is declared with the fields {names}, and has {found}")


def _lists(form: Form, rows: list[Any], nulls: list[bool]) -> pa.Array:
    element = form.parts[0]
    if pa.types.is_map(form.type):
        rows = [row if row is None else _entries(row) for row in rows]
    given = [row for row in rows if row is not None]
    if all(isinstance(row, np.ndarray) and row.ndim for row in given) and len({row.dtype for row in given}) == 1:
        values, lengths = _array(element, _joined(given)), [len(row) for row in given]
    elif all(isinstance(row, list | tuple) for row in given):
        values, lengths = _array(element, list(itertools.chain(*given))), [len(row) for row in given]
    else:
        pieces = [_array(element, row) for row in given]
        values, lengths = pa.concat_arrays(pieces), [len(piece) for piece in pieces]
    return _list(lengths, nulls, values)


def _entries(row: Any) -> Any:
    """A map's row is a dict, a list of pairs, or the keys and values as a loader gives them."""
    if isinstance(row, Mapping):
        if set(row) == {"key", "value"} and isinstance(row["key"], np.ndarray):
            return row
        row = row.items()
    return [{"key": key, "value": value} for key, value in row]


def _tensors(form: Form, rows: list[Any], nulls: list[bool]) -> pa.Array:
    given = [np.asanyarray(row) for row in rows if row is not None]
    for row in given:
        fits = all(size in (None, own) for size, own in zip(form.shape, row.shape, strict=False))
        if row.ndim != len(form.shape) or not fits:
            raise ValueError(f"it is declared with the shape {form.shape}, and has a row of the shape {row.shape}")
    flat = [row.reshape(-1) for row in given]
    pieces = [_joined(flat)] if len({row.dtype for row in flat}) == 1 else flat or [[]]
    values = pa.concat_arrays([_array(form.parts[0], piece) for piece in pieces])
    if form.kind == "tensor":
        return _fixed(_size(form), nulls, values)
    shapes = np.zeros((len(rows), len(form.shape)), np.int32)
    shapes[~np.array(nulls, bool)] = np.reshape([row.shape for row in given], (-1, len(form.shape)))
    parts = [
        _list([len(row) for row in flat], nulls, values),
        pa.FixedSizeListArray.from_arrays(pa.array(shapes.reshape(-1)), len(form.shape)),
    ]
    return pa.StructArray.from_arrays(parts, ["data", "shape"], mask=pa.array(nulls, pa.bool_()))


def _joined(arrays: list[Any]) -> Any:
    if len(arrays) == 1:
        return arrays[0]
    return (np.ma.concatenate if any(np.ma.isMaskedArray(array) for array in arrays) else np.concatenate)(arrays)


def _list(lengths: list[int], nulls: list[bool], values: pa.Array) -> pa.Array:
    """`lengths` are those of the rows that are not null."""
    ends = np.zeros(len(nulls) + 1, np.int64)
    ends[1:][~np.array(nulls, bool)] = lengths
    offsets = pa.array(ends.cumsum()).cast(pa.int32()).buffers()[1]
    return _nest(pa.list_(values.type), len(nulls), nulls, [offsets], values)


def _fixed(size: int, nulls: list[bool], values: pa.Array) -> pa.Array:
    """`values` are those of the rows that are not null. A null tensor takes as much room as any other."""
    if any(nulls):
        missing = np.repeat(nulls, size)
        values = values.take(pa.array(np.maximum(np.cumsum(~missing) - 1, 0), mask=missing))
    return _nest(pa.list_(values.type, size), len(nulls), nulls, [], values)


def _nest(kind: pa.DataType, rows: int, nulls: list[bool], buffers: list[Any], values: pa.Array) -> pa.Array:
    valid = pa.py_buffer(np.packbits(~np.array(nulls), bitorder="little")) if any(nulls) else None
    return pa.Array.from_buffers(kind, rows, [valid, *buffers], children=[values])


def _size(form: Form) -> int:
    return math.prod(size or 0 for size in form.shape)
