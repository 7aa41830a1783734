"""A frame's columns, each as something that a slice of rows turns into a batch's value."""

import json
import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from millrace.internal.batches.ragged import Ragged
from millrace.internal.batches.scalars import bits, scalars, view
from millrace.internal.errors import DatasetError

Mask = NDArray[np.bool_] | None
_INT32 = np.dtype(np.int32)
_EVERYTHING = 1 << 62


class Form(NamedTuple):
    """How a field is laid out, as `FrameSchema` marks it.

    Attributes:
        kind: scalar, tensor (of a fixed shape), open (a tensor with open dimensions), list or struct.
        shape: A tensor's, with None for an open dimension.
        parts: The forms of the elements, or of a struct's fields.
        padded: Whether the rows of each batch have one shape.
    """

    name: str
    type: pa.DataType
    kind: str
    shape: tuple[int | None, ...]
    parts: list["Form"]
    padded: bool

    @staticmethod
    def of(field: pa.Field) -> "Form":
        keys = field.metadata or {}
        stored = getattr(field.type, "storage_type", field.type)
        tensor = json.loads(keys.get(b"millrace:tensor", b"{}"))
        parts = [stored.field(index) for index in range(stored.num_fields)]
        if "shape" in tensor:
            kind, shape = "tensor", tensor["shape"]
        elif "uniform_shape" in tensor:
            kind, shape, parts = "open", tensor["uniform_shape"], [parts[0].type.value_field]
        else:
            kind, shape = "struct" if pa.types.is_struct(stored) else "list" if parts else "scalar", []
        forms = [Form.of(part) for part in parts]
        return Form(field.name, stored, kind, tuple(shape), forms, b"millrace:padded" in keys)


def frame_columns(forms: list[Form], data: pa.RecordBatch) -> list[Any]:
    """Whatever views the frame keeps all of it, so scalars and small columns, which users collect, are copied."""
    small = data.get_total_buffer_size() // 32
    columns = []
    for form, array in zip(forms, data.columns, strict=True):
        try:
            columns.append(_column(form, array, None, _EVERYTHING if form.kind == "scalar" else small))
        except MemoryError:
            raise
        except (pa.ArrowException, UnicodeDecodeError) as error:
            raise DatasetError(
                f"The column {form.name!r} holds a value with no Python form, such as text that is not UTF-8: {error}"
            ) from None
    return columns


def _column(form: Form, array: pa.Array, outer: Mask, small: int) -> Any:
    """`outer` marks the rows that lie within a null struct or tensor."""
    if isinstance(array, pa.ExtensionArray):
        array = array.storage
    mask = _nulls(array, outer)
    if form.kind == "scalar":
        values = scalars(array, small)
        return values if mask is None else _masked(values, mask)
    if form.kind == "struct":
        return _Struct({part.name: _column(part, array.field(i), mask, small) for i, part in enumerate(form.parts)})
    if form.kind == "tensor":
        size = math.prod(size or 0 for size in form.shape)
        elements = array.values.slice(array.offset * size, len(array) * size)
        flat = _column(form.parts[0], elements, None if mask is None else mask.repeat(size), small)
        return flat.reshape((len(array), *form.shape))
    ragged = _open(form, array, mask, small) if form.kind == "open" else _list(form, array, mask, small)
    return _Padded(ragged, form.shape) if form.padded else ragged


def _nulls(array: pa.Array, outer: Mask) -> Mask:
    if array.null_count == 0 or pa.types.is_null(array.type):
        return outer
    own = ~bits(array.buffers()[0], array.offset, len(array))
    return own if outer is None else own | outer


def _masked(values: NDArray[Any], mask: NDArray[np.bool_]) -> Any:
    """What lies under the mask is as plainly no value as the type allows, for code that drops masks."""
    values[mask] = {"O": None, "f": np.nan, "M": "NaT", "m": "NaT"}.get(values.dtype.kind, 0)
    return values if values.dtype.kind == "O" else _Nullable(values, mask)


def _list(form: Form, array: pa.Array, mask: Mask, small: int) -> Ragged:
    offsets = view(array.buffers()[1] if len(array) else None, _INT32, array.offset, len(array) + 1)
    return Ragged(_column(form.parts[0], array.values, None, small), offsets.astype(np.int64), None, mask)


def _open(form: Form, array: pa.Array, mask: Mask, small: int) -> Ragged:
    flat = _list(form, array.field(0), mask, small)
    inner = form.shape[1:]
    if None not in inner and (size := math.prod(size or 0 for size in inner)):
        return Ragged(flat.values.reshape((-1, *inner)), flat.offsets // size, None, mask)
    flat.shapes = scalars(array.field(1).values, 0).astype(np.int64).reshape(len(array), len(form.shape))
    if mask is not None:
        flat.shapes[mask] = 0
    return flat


@dataclass
class _Nullable:
    """Only a batch that has nulls is a masked array, whatever its neighbours in the frame have."""

    values: NDArray[Any]
    mask: NDArray[np.bool_]

    def reshape(self, shape: tuple[int, ...]) -> "_Nullable":
        return _Nullable(self.values.reshape(shape), self.mask.reshape(shape))

    def __getitem__(self, rows: Any) -> Any:
        mask = self.mask[rows]
        return np.ma.masked_array(self.values[rows], mask) if mask.any() else self.values[rows]


class _Struct:
    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    def __getitem__(self, rows: slice) -> dict[str, Any]:
        return {name: field[rows] for name, field in self._fields.items()}


class _Padded:
    def __init__(self, column: Ragged, shape: tuple[int | None, ...]) -> None:
        self._column = column
        self._least = [size or 0 for size in shape]

    def __getitem__(self, rows: slice) -> Any:
        batch = self._column[rows]
        if batch.shapes is not None and not batch.shapes.any():
            # No row shows the fixed dimensions.
            empty = batch.values.reshape((len(batch), *self._least))
            return empty if batch.mask is None else np.ma.masked_array(empty, True)
        return batch.padded() if batch.mask is not None else batch.values.reshape(batch.shape)
