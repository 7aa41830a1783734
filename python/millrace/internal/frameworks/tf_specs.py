"""The specs of a dataset's elements: from the columns' types, or from a batch."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import tensorflow as tf

from millrace.internal.batches.columns import Form
from millrace.internal.batches.ragged import Ragged
from millrace.internal.batches.scalars import numpy_type
from millrace.internal.frameworks.values import subject, within

Shape = tuple[int | None, ...]


def spec_of_form(form: Form, outer: Shape = (None,), ragged_rank: int = 0) -> Any:
    """`outer` holds the dimensions around the form, of which `ragged_rank` after the first are ragged."""
    if form.kind == "struct":
        return {part.name: spec_of_form(part, outer, ragged_rank) for part in form.parts}
    if form.kind == "scalar":
        return _spec(outer, _dtype(numpy_type(form.type)), ragged_rank)
    own: Shape = (None,) if form.kind == "list" else form.shape
    if form.kind != "tensor" and not form.padded:
        last_open = max((axis for axis, size in enumerate(own) if size is None), default=0)
        own = (None,) * (last_open + 1) + own[last_open + 1 :]
        ragged_rank = len(outer) + last_open
    return spec_of_form(form.parts[0], outer + own, ragged_rank)


def spec_of_batch(batch: Any) -> Any:
    """Lists count as arrays, as they do everywhere in tf.data."""
    return _of_value(spread(batch), "")


def _of_value(value: Any, column: str) -> Any:
    if isinstance(value, dict):
        return {name: _of_value(part, within(column, name)) for name, part in value.items()}
    if isinstance(value, tuple):
        return _like(value, [_of_value(part, within(column, index)) for index, part in enumerate(value)])
    ragged_rank = 0
    while isinstance(value, Ragged):
        ragged_rank += 1 if value.shapes is None else value.shapes.shape[1]
        value = value.values
    if isinstance(value, tf.RaggedTensor):
        ragged_rank, value = value.ragged_rank, value.flat_values
    if isinstance(value, tf.SparseTensor):
        raise TypeError(f"{subject(column)} is a SparseTensor. Make it in Dataset.map, after the loader.")
    array = np.asarray(value)
    return _spec((None,) * (ragged_rank + min(array.ndim, 1)) + array.shape[1:], _dtype(array.dtype), ragged_rank)


def spread(value: Any) -> Any:
    """Turns each list of structs into a dict of lists, since a RaggedTensor holds only single values."""
    if isinstance(value, Mapping):
        return {name: spread(part) for name, part in value.items()}
    if isinstance(value, tuple):
        return _like(value, [spread(part) for part in value])
    if isinstance(value, Ragged):
        return tf.nest.map_structure(
            lambda values: Ragged(values, value.offsets, value.shapes, value.mask), spread(value.values)
        )
    return value


def _like(model: tuple[Any, ...], parts: list[Any]) -> tuple[Any, ...]:
    return type(model)(*parts) if hasattr(model, "_fields") else tuple(parts)


def _spec(shape: Shape, dtype: tf.DType, ragged_rank: int) -> Any:
    return tf.RaggedTensorSpec(shape, dtype, ragged_rank) if ragged_rank else tf.TensorSpec(shape, dtype)


def _dtype(dtype: "np.dtype[Any]") -> tf.DType:
    return tf.string if dtype.kind in "OSUT" else tf.int64 if dtype.kind in "Mm" else tf.as_dtype(dtype)
