"""Dense columns, which cross into TensorFlow many batches at a time and with no Python object for a string."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import tensorflow as tf
from numpy.typing import NDArray

from millrace.internal.batches.columns import Form
from millrace.internal.batches.scalars import numpy_type, scalars, view
from millrace.internal.frameworks.tf_pipeline import Piece
from millrace.internal.frameworks.values import nulls_refused, within
from millrace.internal.plan import Place
from millrace.internal.progress import Progress

_INT32 = np.dtype(np.int32)


class FramePieces:
    """A piece is a run of equally long batches. A column crosses flat, and strings as their bytes and offsets."""

    stacked = True

    def __init__(self, forms: list[Form], spec: dict[str, Any]) -> None:
        self._forms = forms
        self._spec = spec
        self.types = list(_types(spec))

    @staticmethod
    def suit(forms: list[Form]) -> bool:
        return all(
            _is_text(form.type) or numpy_type(form.type).kind != "O"
            if form.kind == "scalar"
            else form.kind in ("struct", "tensor") and FramePieces.suit(form.parts)
            for form in forms
        )

    def read(self, progress: Progress, iteration: int, place: Place) -> list[Piece]:
        frame = progress.read_frame(iteration, place)
        pieces, first = [], 0
        for rows, run in itertools.groupby(frame.rows):
            batches = len(list(run))
            arrays: list[NDArray[Any]] = []
            for form, array in zip(self._forms, frame.data.slice(first, batches * rows).columns, strict=True):
                _flatten(form, array, form.name, arrays)
            pieces.append(Piece(arrays, batches, rows))
            first += batches * rows
        return pieces

    def build(self, tensors: Iterator[tf.Tensor], batches: tf.Tensor, rows: tf.Tensor) -> Any:
        def part(spec: Any) -> Any:
            if isinstance(spec, dict):
                return {name: part(field) for name, field in spec.items()}
            values = next(tensors)
            if spec.dtype == tf.string:
                offsets = tf.ensure_shape(next(tensors), [None])
                values = tf.strings.substr(values, offsets[:-1], offsets[1:] - offsets[:-1])
            return tf.reshape(values, [batches, rows, *spec.shape[1:]])

        return part(self._spec)


def _types(spec: Any) -> Iterator[tf.DType]:
    if isinstance(spec, dict):
        for field in spec.values():
            yield from _types(field)
    else:
        yield from [tf.string, tf.int32] if spec.dtype == tf.string else [spec.dtype]


def _is_text(kind: pa.DataType) -> bool:
    return kind.id in (pa.lib.Type_STRING, pa.lib.Type_BINARY)


def _flatten(form: Form, array: pa.Array, column: str, arrays: list[NDArray[Any]]) -> None:
    if array.null_count:
        raise nulls_refused(column)
    if form.kind == "struct":
        for index, part in enumerate(form.parts):
            _flatten(part, array.field(index), within(column, part.name), arrays)
    elif form.kind == "tensor":
        lists, size = getattr(array, "storage", array), math.prod(size or 0 for size in form.shape)
        _flatten(form.parts[0], lists.values.slice(lists.offset * size, len(lists) * size), column, arrays)
    elif _is_text(form.type):
        _, ends, text = array.buffers()
        offsets = view(ends if len(array) else None, _INT32, array.offset, len(array) + 1)
        arrays += [np.array([b"" if text is None else text.to_pybytes()], object), offsets]
    else:
        values = scalars(array, 0)
        arrays.append(values.view(np.int64) if values.dtype.kind in "Mm" else values)
