"""Gathers a user's rows, and cuts a user's batches, into Arrow IPC streams of a few megabytes."""

import copy
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from millrace.internal.batches.columns import Form
from millrace.internal.batches.ragged import Ragged
from millrace.internal.writing.arrays import column_array, is_sequence
from millrace.internal.writing.schemas import undictionaried

_PIECE_BYTES = 8 << 20
_PIECE_ROWS = 8192
_END_OF_STREAM = b"\xff\xff\xff\xff\0\0\0\0"

Piece = list[Any]
"""The buffers of one stream."""


class Pieces:
    """Takes the IPC message of the sink's schema."""

    def __init__(self, schema_message: bytes) -> None:
        self._schema_message = schema_message
        self._forms = [Form.of(field) for field in pa.ipc.read_schema(pa.py_buffer(schema_message))]
        self._names = {form.name for form in self._forms}
        self._rows: list[Mapping[str, Any]] = []
        self._bytes = 0
        self._done = 0

    def of(self, items: Iterable[Any]) -> Iterator[Piece]:
        for item in items:
            if isinstance(item, pa.RecordBatch | pa.Table):
                yield from self._flush()
                yield from self._arrow(item)
            elif self._is_batch(item):
                yield from self._flush()
                yield from self._batch(item)
            else:
                # A generator may fill the same array again for its next row.
                self._rows.append({name: _own(value) for name, value in item.items()})
                self._bytes += size_of(item)
                if self._bytes >= _PIECE_BYTES or len(self._rows) >= _PIECE_ROWS:
                    yield from self._flush()
        yield from self._flush()

    def _is_batch(self, item: Any) -> bool:
        row = self._done + len(self._rows)
        if not isinstance(item, Mapping):
            raise TypeError(f"Row {row} is a {type(item).__name__}. write takes dicts, and Arrow's batches and tables.")
        if item.keys() != self._names:
            missing, extra = sorted(self._names - item.keys()), sorted(item.keys() - self._names, key=str)
            fault = (
                f"lacks the column {missing[0]!r}" if missing else f"has a column {extra[0]!r}, which the schema lacks"
            )
            raise ValueError(f"Row {row} {fault}.")
        return bool(_first_verdict(_holds_rows(form, item[form.name]) for form in self._forms))

    def _flush(self) -> Iterator[Piece]:
        rows, self._rows, self._bytes = self._rows, [], 0
        if rows:
            where = f"rows {self._done} to {self._done + len(rows) - 1}" if len(rows) > 1 else f"row {self._done}"
            yield from self._batch({name: [row[name] for row in rows] for name in self._names}, where)

    def _batch(self, columns: Mapping[str, Any], where: str | None = None) -> Iterator[Piece]:
        where = where or f"the batch from row {self._done}"
        arrays = [column_array(form, columns[form.name], where) for form in self._forms]
        for form, array in zip(self._forms, arrays, strict=True):
            if len(array) != len(arrays[0]):
                raise ValueError(
                    f"Column {form.name!r} has {len(array)} rows and {self._forms[0].name!r} has {len(arrays[0])}, "
                    f"in {where}."
                )
        # A record batch's message names no types, so the arrays need only the layout of the schema's.
        for batch in self._cut(pa.table(arrays, [form.name for form in self._forms])):
            yield [self._schema_message, batch.serialize(), _END_OF_STREAM]

    def _arrow(self, item: pa.RecordBatch | pa.Table) -> Iterator[Piece]:
        """The sink matches the columns to its own."""
        schema = pa.schema([field.with_type(undictionaried(field.type)) for field in item.schema])
        for batch in self._cut(pa.table(item)):
            plain = batch if batch.schema == schema else batch.cast(schema)
            yield [schema.serialize(), plain.serialize(), _END_OF_STREAM]

    def _cut(self, table: pa.Table) -> Iterator[pa.RecordBatch]:
        self._done += len(table)
        batches = table.to_batches(max(1, len(table) * _PIECE_BYTES // max(_PIECE_BYTES, table.nbytes)))
        return (batch for batch in batches if len(batch))


def size_of(value: Any) -> int:
    """About the bytes of a value's data."""
    if isinstance(value, Mapping):
        return sum(map(size_of, value.values()))
    if isinstance(value, Ragged):
        return size_of(value.values)
    if isinstance(value, list | tuple) or getattr(value, "dtype", None) == np.dtype(object):
        return sum(map(size_of, value))
    return len(value) if isinstance(value, str | bytes | bytearray) else int(getattr(value, "nbytes", 8))


def _own(value: Any) -> Any:
    if value is None or isinstance(value, int | float | str | bytes | np.generic):
        return value
    return np.array(value, subok=True) if hasattr(value, "ndim") else copy.deepcopy(value)


def _holds_rows(form: Form, value: Any) -> bool | None:
    """Whether a value has one dimension more than the column's type. None if it cannot tell."""
    if value is None:
        return None
    if isinstance(value, Mapping):
        parts = form.parts if form.kind == "struct" else []
        return _first_verdict(_holds_rows(part, value.get(part.name)) for part in parts) if parts else False
    if form.kind in ("scalar", "struct") or not is_sequence(value):
        return is_sequence(value)
    if form.kind != "list":
        return _depth(value) > len(form.shape)
    if pa.types.is_map(form.type):
        return _first_verdict(None if row is None else not isinstance(row, tuple) for row in value)
    return _first_verdict(_holds_rows(form.parts[0], row) for row in value)


def _first_verdict(verdicts: Iterable[bool | None]) -> bool | None:
    return next((verdict for verdict in verdicts if verdict is not None), None)


def _depth(value: Any) -> int:
    if hasattr(value, "ndim") and getattr(value, "dtype", None) != np.dtype(object):
        return int(value.ndim)
    return 1 + _depth(next((row for row in value if row is not None), None)) if is_sequence(value) else 0
