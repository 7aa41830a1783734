"""A user's schema as an Arrow schema."""

import json
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from millrace.internal.options import whole


def arrow_schema(schema: Any) -> pa.Schema:
    """Takes an Arrow schema, or a dict from names to a type, to a pair of a type and a shape, or to such a dict."""
    if isinstance(schema, pa.Schema):
        return pa.schema([field.with_type(undictionaried(field.type)) for field in schema])
    if not isinstance(schema, Mapping) or not schema:
        raise TypeError("schema is a pyarrow.Schema, or a dict such as {'id': 'int64', 'image': ('uint8', (28, 28))}.")
    return pa.schema([_field(name, declared) for name, declared in schema.items()])


def undictionaried(kind: pa.DataType) -> pa.DataType:
    """A dictionary is a way of storing values, and the sink chooses its own."""
    return kind.value_type if pa.types.is_dictionary(kind) else kind


def _field(name: str, declared: Any) -> pa.Field:
    if isinstance(declared, Mapping):
        return pa.field(name, pa.struct([_field(*part) for part in declared.items()]))
    if not isinstance(declared, tuple):
        return pa.field(name, _type(name, declared))
    if len(declared) != 2 or not isinstance(declared[1], tuple | list):
        raise TypeError(f"Column {name!r} is declared as {declared!r}. A tensor is a pair, as in ('uint8', (None, 3)).")
    element = _type(name, declared[0])
    shape = [None if size is None else whole(f"A dimension of {name!r}", size, 0) for size in declared[1]]
    if shape in ([], [None]):
        return pa.field(name, pa.list_(element) if shape else element)
    if None in shape:
        stored = pa.struct([("data", pa.list_(element)), ("shape", pa.list_(pa.int32(), len(shape)))])
        return pa.field(name, stored, metadata=_extension("arrow.variable_shape_tensor", uniform_shape=shape))
    stored = pa.list_(element, math.prod(size or 0 for size in shape))
    return pa.field(name, stored, metadata=_extension("arrow.fixed_shape_tensor", shape=shape))


def _extension(name: str, **parameters: Any) -> dict[str, str]:
    return {"ARROW:extension:name": name, "ARROW:extension:metadata": json.dumps(parameters)}


def _type(name: str, declared: Any) -> pa.DataType:
    if isinstance(declared, pa.DataType):
        return undictionaried(declared)
    if isinstance(declared, str) and declared in ("string", "binary"):
        return pa.type_for_alias(declared)
    try:
        if declared is not None:
            return pa.from_numpy_dtype(np.dtype(declared))
    except (TypeError, pa.ArrowException):
        pass
    raise TypeError(f"Column {name!r} is declared as {declared!r}, which is no type of NumPy's or Arrow's to store.")
