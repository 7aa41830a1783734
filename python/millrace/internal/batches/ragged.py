"""Rows of different lengths."""

import operator
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


class Ragged:
    """A column whose rows may differ in length. Row `i` is `values[offsets[i]:offsets[i + 1]]`.

    Attributes:
        values: All rows, end to end: an array, a `Ragged` for lists of lists, or a dict for lists of structs.
        offsets: int64, from 0, with one more than there are rows.
        shapes: Each row's shape, where a dimension other than the first is open. `values` is then flat.
        mask: True for each row that is null, or None if none is.
    """

    __module__ = "millrace"
    __slots__ = ("mask", "offsets", "shapes", "values")

    def __init__(
        self,
        values: Any,
        offsets: NDArray[np.int64],
        shapes: NDArray[np.int64] | None = None,
        mask: NDArray[np.bool_] | None = None,
    ) -> None:
        self.values = values
        self.offsets = offsets
        self.shapes = shapes
        self.mask = mask

    @property
    def lengths(self) -> NDArray[np.int64]:
        """The length of each row's first dimension."""
        return np.diff(self.offsets) if self.shapes is None else self.shapes[:, 0]

    @property
    def dtype(self) -> Any:
        return np.dtype(object) if isinstance(self.values, dict) else self.values.dtype

    @property
    def shape(self) -> tuple[int | None, ...]:
        """With None for each dimension in which the rows of this batch differ."""
        sizes = self.lengths[:, None] if self.shapes is None else self.shapes
        own = [(int(axis[0]) if (axis == axis[0]).all() else None) if len(axis) else 0 for axis in sizes.T]
        return (len(self), *own, *(() if isinstance(self.values, dict) else self.values.shape[1:]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, rows: int | slice) -> Any:
        """One row, which is None if it is null, or a run of rows."""
        if isinstance(rows, slice):
            return self._run(rows)
        if not -len(self) <= (row := operator.index(rows)) < len(self):
            raise IndexError(f"There is no row {row} among {len(self)}.")
        row %= len(self)
        if self.mask is not None and self.mask[row]:
            return None
        values = cut(self.values, slice(self.offsets[row], self.offsets[row + 1]))
        return values if self.shapes is None else values.reshape(self.shapes[row])

    def _run(self, rows: slice) -> "Ragged":
        start, stop, stride = rows.indices(len(self))
        if stride != 1:
            raise ValueError("A Ragged is sliced only in runs of rows, without a step.")
        offsets = self.offsets[start : max(start, stop) + 1]
        first = offsets[0]
        mask = None if self.mask is None or not self.mask[rows].any() else self.mask[rows]
        shapes = None if self.shapes is None else self.shapes[rows]
        return Ragged(cut(self.values, slice(first, offsets[-1])), offsets - first, shapes, mask)

    def __iter__(self) -> Iterator[Any]:
        return (self[row] for row in range(len(self)))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        """A dense view, if all rows have one shape and nothing is null."""
        if self.mask is not None or np.ma.is_masked(self.values):
            raise ValueError("A column with nulls has no dense view. Use the transform fill_nulls.")
        if None in (shape := self.shape) or isinstance(self.values, dict):
            raise ValueError(f"{self!r} has no dense view. Use .padded(), .values and .offsets, or the transform pad.")
        dense = np.asarray(self.values, dtype).reshape([size or 0 for size in shape])
        return dense.copy() if copy else dense

    def padded(self, value: Any = 0) -> Any:
        """A dense copy, with `value` after each row's own up to the longest. Nulls stay, as a masked array."""
        if isinstance(self.values, dict):
            parts = self.values.items()
            return {name: Ragged(part, self.offsets, None, self.mask).padded(value) for name, part in parts}
        values = self.values.padded(value) if isinstance(self.values, Ragged) else self.values
        if isinstance(values, dict):
            return Ragged(values, self.offsets, None, self.mask).padded(value)
        sizes = self.lengths[:, None] if self.shapes is None else self.shapes
        most = sizes.max(axis=0, initial=0)
        filled = np.ones((len(self), *most), bool)
        for axis, index in enumerate(np.indices(most.tolist(), sparse=True)):
            filled &= index < sizes[:, axis].reshape(-1, *[1] * len(most))
        dense = np.full((*filled.shape, *values.shape[1:]), value, values.dtype)
        if self.mask is None and not np.ma.is_masked(values):
            dense[filled] = values
            return dense
        masked = np.ma.masked_array(dense, np.zeros(dense.shape, bool))
        masked[filled] = values
        if self.mask is not None:
            masked[self.mask] = np.ma.masked
        return masked

    def tolist(self) -> list[Any]:
        return [None if row is None else _listed(row) for row in self]

    def __repr__(self) -> str:
        return f"Ragged(shape={self.shape}, dtype={self.dtype})"


def cut(column: Any, rows: slice) -> Any:
    """A run of a column's rows, in any of its forms."""
    return {name: cut(part, rows) for name, part in column.items()} if isinstance(column, dict) else column[rows]


def _listed(column: Any) -> list[Any]:
    if isinstance(column, dict):
        return [dict(zip(column, row, strict=True)) for row in zip(*map(_listed, column.values()), strict=True)]
    rows: list[Any] = column.tolist()
    return rows
