"""The built-in transforms, for `Loader(..., transforms=[...])`. The readers carry them out, outside Python's lock.

A column is an exact name, or else a regular expression for whole names. A type is one of NumPy's, or its name.
"""

import datetime
import decimal
import math
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from millrace.internal.options import whole

__all__ = ["Transform", "cast", "fill_nulls", "hash", "lookup", "pack", "pad", "select", "stack"]


class Transform:
    """A step that one of this module's functions has made. Its constructor is not public."""

    def __init__(self, kind: str, columns: tuple[str, ...], **settings: Any) -> None:
        if not columns or not all(isinstance(column, str) for column in columns):
            raise TypeError(f"{kind} takes the names of its columns, at least one, as separate arguments.")
        self._request = {"kind": kind, "columns": list(columns), **settings}

    def __repr__(self) -> str:
        return f"{self._request['kind']}({', '.join(map(repr, self._request['columns']))})"


def select(*columns: str) -> Transform:
    """Keeps only these columns, in this order."""
    return Transform("select", columns)


def cast(dtype: Any, /, *columns: str) -> Transform:
    """Changes the type of numbers. A value that does not fit is an error."""
    return Transform("cast", columns, type=_type_name(dtype))


def stack(name: str, dtype: Any, /, *columns: str) -> Transform:
    """Replaces scalar columns by one matrix."""
    return Transform("stack", columns, name=name, type=_type_name(dtype))


def fill_nulls(value: Any, /, *columns: str) -> Transform:
    """Puts a value in place of nulls, and makes null lists empty."""
    if value is None:
        raise ValueError("fill_nulls needs a value other than None.")
    return Transform("fill_nulls", columns, value=_value(value))


def hash(buckets: int, /, *columns: str) -> Transform:
    """Replaces strings by their MurmurHash3, modulo the buckets."""
    return Transform("hash", columns, buckets=whole("buckets", buckets, 1))


def lookup(vocabulary: Iterable[str] | Mapping[str, int], /, *columns: str, unknown_id: int | None = None) -> Transform:
    """Replaces strings by their place in a list, or their id in a dict. Without `unknown_id`, others are an error."""
    words = list(vocabulary)
    if isinstance(vocabulary, str | set | frozenset) or not all(isinstance(word, str) for word in words):
        raise TypeError("A vocabulary is a list of strings, or a dict from strings to ids.")
    unknown = None if unknown_id is None else whole("unknown_id", unknown_id, 0)
    if isinstance(vocabulary, Mapping):
        ids = {word: whole(f"The id of {word!r}", number, 0) for word, number in vocabulary.items()}
        return Transform("lookup", columns, ids=ids, unknown_id=unknown)
    return Transform("lookup", columns, words=words, unknown_id=unknown)


def pad(
    *columns: str,
    length: int | None = None,
    max_length: int | None = None,
    side: Literal["left", "right"] = "right",
    truncate: Literal["left", "right"] | None = None,
    value: Any = None,
) -> Transform:
    """Makes ragged columns dense, and adds `<name>_length` for each.

    Args:
        length: What every row is brought to. Without it, that is the batch's longest.
        max_length: The most that the batch's longest may be.
        side: Where the padding goes.
        truncate: The side that a row loses if it is too long. Without it, such a row is an error.
        value: The padding, in place of zero, false or the empty string.
    """
    if length is not None and max_length is not None:
        raise ValueError("pad takes length or max_length, and not both.")
    if side not in ("left", "right") or truncate not in ("left", "right", None):
        raise ValueError(f"side is {side!r} and truncate is {truncate!r}. Each must be 'left' or 'right'.")
    limit = max_length if length is None else length
    if truncate and limit is None:
        raise ValueError("truncate needs length or max_length.")
    rule = {"fixed": length is not None, "left": side == "left", "truncate": truncate, "value": _value(value)}
    return Transform("pad", columns, length=None if limit is None else whole("length", limit, 1), **rule)


def pack(
    *columns: str, length: int, keep_whole: bool = False, truncate: Literal["right"] | None = None, value: Any = None
) -> Transform:
    """Lays each batch's sequences end to end in blocks, with `segment_ids`, `position_ids` and `segment_lengths`.

    Args:
        length: The tokens in a block.
        keep_whole: Starts a new block for a sequence that does not fit, in place of splitting it.
        truncate: Keeps only the beginning of a sequence that is longer than a block.
        value: The padding, in place of zero: one for all columns, or a dict by column.
    """
    if truncate not in ("right", None):
        raise ValueError(f"truncate is {truncate!r}, and for pack it must be 'right' or None.")
    rule: dict[str, Any] = {"keep_whole": bool(keep_whole), "truncate": truncate is not None}
    if isinstance(value, Mapping):
        rule["column_values"] = {column: _value(own) for column, own in value.items()}
    else:
        rule["value"] = _value(value)
    return Transform("pack", columns, length=whole("length", length, 1), **rule)


def _type_name(dtype: Any) -> str:
    import numpy as np

    return str(np.dtype(dtype).name)


def _value(value: Any) -> Any:
    """What JSON has no literal for goes as its kind and its text."""
    if hasattr(value, "item"):
        value = value.item()
    if isinstance(value, float) and not math.isfinite(value):
        return {"kind": "float", "text": "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"}
    if value is None or isinstance(value, int | float | str):
        return value
    if isinstance(value, decimal.Decimal):
        return {"kind": "decimal", "text": str(value)}
    if isinstance(value, bytes):
        return {"kind": "bytes", "text": value.hex()}
    if isinstance(value, datetime.datetime) and value.tzinfo is not None:
        return {"kind": "instant", "text": value.astimezone(datetime.UTC).isoformat().replace("+00:00", "Z")}
    for kind in (datetime.datetime, datetime.date, datetime.time):
        if isinstance(value, kind):
            return {"kind": kind.__name__, "text": value.isoformat()}
    raise TypeError(f"A column cannot hold a {type(value).__name__}.")
