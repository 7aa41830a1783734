"""Batches of any form, which cross into TensorFlow one by one."""

import decimal
from collections.abc import Iterator
from typing import Any

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

from millrace.internal.batches.ragged import Ragged
from millrace.internal.frameworks.tf_pipeline import Piece
from millrace.internal.frameworks.tf_specs import spread
from millrace.internal.frameworks.values import nulls_refused, plain, subject, within
from millrace.internal.plan import Place
from millrace.internal.progress import Progress

_HINT = "Give millrace.tensorflow.dataset an element_spec that fits every batch, with None for a size that varies."


class BatchPieces:
    """A ragged column crosses as its values, and then the offsets of each level."""

    stacked = False

    def __init__(self, spec: Any) -> None:
        self._spec = spec
        self.types: list[tf.DType] = []
        for leaf in tf.nest.flatten(spec):
            if not isinstance(leaf, tf.TensorSpec | tf.RaggedTensorSpec):
                raise TypeError(f"element_spec takes TensorSpec and RaggedTensorSpec, and holds {leaf!r}.")
            self.types += [leaf.dtype] + [tf.int64] * getattr(leaf, "ragged_rank", 0)

    def read(self, progress: Progress, iteration: int, place: Place) -> list[Piece]:
        batch, rows = progress.read(iteration, place)
        return [Piece(list(_arrays(spread(batch), self._spec, "")), 1, rows)]

    def build(self, tensors: Iterator[tf.Tensor], batches: tf.Tensor, rows: tf.Tensor) -> Any:
        def leaf(spec: Any) -> Any:
            values = next(tensors)
            if isinstance(spec, tf.TensorSpec):
                return tf.ensure_shape(values, spec.shape)
            values = tf.ensure_shape(values, _values_shape(spec))
            levels = [tf.cast(tf.ensure_shape(next(tensors), [None]), spec.row_splits_dtype) for _ in _levels(spec)]
            return tf.RaggedTensor.from_nested_row_splits(values, levels, validate=False)

        return tf.nest.map_structure(leaf, self._spec)


def _levels(spec: tf.RaggedTensorSpec) -> range:
    return range(spec.ragged_rank)


def _values_shape(spec: tf.RaggedTensorSpec) -> tf.TensorShape:
    return tf.TensorShape([None]).concatenate(spec.shape[spec.ragged_rank + 1 :])


def _arrays(value: Any, spec: Any, column: str) -> Iterator[NDArray[Any]]:
    """In the order of `tf.nest`, which sorts a dict's keys."""
    if isinstance(spec, dict):
        if not isinstance(value, dict) or value.keys() != spec.keys():
            found = list(value) if isinstance(value, dict) else type(value).__name__
            raise ValueError(f"{subject(column)} is to be a dict of {list(spec)}, and is {found}. {_HINT}")
        for name in sorted(spec):
            yield from _arrays(value[name], spec[name], within(column, name))
    elif isinstance(spec, tuple | list):
        if not isinstance(value, tuple | list) or len(value) != len(spec):
            raise ValueError(f"{subject(column)} is to be a tuple of {len(spec)}. {_HINT}")
        for index, part in enumerate(spec):
            yield from _arrays(value[index], part, within(column, index))
    elif isinstance(spec, tf.TensorSpec):
        yield _dense(value, spec.shape, spec.dtype, column)
    else:
        values, levels = _unnested(value, spec, column)
        if len(levels) != spec.ragged_rank:
            raise ValueError(f"{subject(column)} has {len(levels)} ragged dimensions, which is not {spec}. {_HINT}")
        yield _dense(values, _values_shape(spec), spec.dtype, column)
        yield from (np.asarray(offsets, np.int64) for offsets in levels)


def _unnested(value: Any, spec: tf.RaggedTensorSpec, column: str) -> tuple[Any, list[Any]]:
    if isinstance(value, tf.RaggedTensor):
        return value.flat_values, list(value.nested_row_splits)
    levels = []
    while isinstance(value, Ragged):
        if value.mask is not None:
            raise nulls_refused(column)
        if value.shapes is None:
            levels.append(value.offsets)
            value = value.values
            continue
        # Each dimension but the fixed ones at the end is a level, with a length for each entry of the level above.
        ragged = min(spec.ragged_rank - len(levels), value.shapes.shape[1])
        entries = np.ones(len(value), np.int64)
        for sizes in value.shapes.T[:ragged]:
            levels.append(np.concatenate([[0], sizes.repeat(entries).cumsum()]))
            entries *= sizes
        inner = value.shapes[entries > 0, ragged:]
        if (inner != inner[:1]).any():
            raise ValueError(f"{subject(column)} has more ragged dimensions than {spec}. {_HINT}")
        shape = inner[0] if len(inner) else [size or 0 for size in _values_shape(spec)[1:]]
        value = value.values.reshape((entries.sum(), *shape))
    return value, levels


def _dense(value: Any, shape: tf.TensorShape, dtype: tf.DType, column: str) -> NDArray[Any]:
    # NumPy's own strings would lose the NULs at their ends.
    listed = object if dtype == tf.string and not isinstance(value, np.ndarray) else None
    array = plain(np.asanyarray(value, listed), column)
    if not shape.is_compatible_with(array.shape):
        raise ValueError(f"{subject(column)} has the shape {array.shape}, which is not {shape}. {_HINT}")
    if dtype == tf.string:
        return _texts(array.astype(object, copy=False), column)
    if array.dtype == dtype.as_numpy_dtype:
        return array
    if array.dtype.kind in "biuf":
        with np.errstate(invalid="ignore", over="ignore"):
            cast: NDArray[Any] = array.astype(dtype.as_numpy_dtype)
        if (np.isfinite(cast) == np.isfinite(array) if dtype.is_floating else cast == array).all():
            return cast
    raise ValueError(f"{subject(column)} holds {array.dtype} values that do not fit {dtype.name}. {_HINT}")


def _texts(array: NDArray[Any], column: str) -> NDArray[Any]:
    kinds = set(map(type, array.flat))
    if type(None) in kinds:
        raise nulls_refused(column)
    if kinds == {decimal.Decimal}:
        return np.array([f"{number:f}" for number in array.flat], object).reshape(array.shape)
    for kind in kinds:
        if not issubclass(kind, str | bytes):
            raise ValueError(
                f"{subject(column)} holds a {kind.__name__}, which is no string or number of TensorFlow's."
            )
    return array
