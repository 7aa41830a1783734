"""Single values as an Arrow array of a declared type. Floats are rounded, and nothing else is changed."""

from typing import Any

import numpy as np
import pyarrow as pa

_FAMILIES = {
    "booleans": (pa.types.is_boolean,),
    "numbers": (pa.types.is_integer, pa.types.is_floating),
    "decimals": (pa.types.is_decimal,),
    "strings": (
        pa.types.is_string,
        pa.types.is_large_string,
        pa.types.is_binary,
        pa.types.is_large_binary,
        pa.types.is_fixed_size_binary,
    ),
    "dates": (pa.types.is_date,),
    "times": (pa.types.is_time, pa.types.is_duration),
    "timestamps": (pa.types.is_timestamp,),
}


def scalar_array(kind: pa.DataType, values: Any) -> pa.Array:
    array = _as_given(kind, values)
    if array.type == kind or pa.types.is_null(array.type):
        return array.cast(kind)
    if _family(array.type) != _family(kind):
        raise ValueError(f"it is declared as {kind}, and has values of {array.type}")
    if pa.types.is_floating(array.type) and pa.types.is_floating(kind):
        with np.errstate(over="raise"):
            rounded = array.to_numpy(zero_copy_only=False).astype(f"f{kind.bit_width // 8}")
        return pa.array(rounded, mask=array.is_null().to_numpy(zero_copy_only=False) if array.null_count else None)
    if pa.types.is_duration(array.type):
        ticks = array.cast(pa.duration(kind.unit)).view(pa.int64())
        array = ticks.cast(pa.int32() if kind.bit_width == 32 else pa.int64()).view(kind)
        array.validate(full=True)
    return array.cast(kind)


def _as_given(kind: pa.DataType, values: Any) -> pa.Array:
    if isinstance(values, np.ndarray):
        if values.ndim != 1:
            raise ValueError(f"it is declared as {kind}, and has arrays of the shape {values.shape[1:]}")
        if values.dtype.kind in "biufMm":
            return pa.array(values.astype(values.dtype.newbyteorder("="), copy=False))
        # pyarrow would cut NumPy's strings at their first zero byte.
        values = values.tolist()
    values = [_plain(value) for value in values]
    if pa.types.is_integer(kind) and all(type(value) is int or value is None for value in values):
        return pa.array(values, kind)
    if dates := [value for value in values if isinstance(value, np.datetime64 | np.timedelta64)]:
        return pa.array(np.array([np.array("NaT", dates[0].dtype) if value is None else value for value in values]))
    return pa.array(values)


def _plain(value: Any) -> Any:
    if value is np.ma.masked:
        return None
    if getattr(value, "ndim", None) == 0:
        value = np.asarray(value)
        return value[()] if value.dtype.kind in "Mm" else value.item()
    return value


def _family(kind: pa.DataType) -> str:
    return next((name for name, tests in _FAMILIES.items() if any(test(kind) for test in tests)), str(kind))
