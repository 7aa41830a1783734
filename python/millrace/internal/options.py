"""Python values as the text of options. Java declares the options, and checks their names and values."""

import datetime
import numbers
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

Text = str | list[str] | dict[str, str]
PathLike = str | os.PathLike[str]

_UNITS = {"": 0, "b": 0, "k": 10, "kb": 10, "m": 20, "mb": 20, "g": 30, "gb": 30, "t": 40, "tb": 40}


def option_texts(options: Mapping[str, Any]) -> dict[str, Text]:
    """An option that is None keeps its default."""
    return {name: _text(name, value) for name, value in options.items() if value is not None}


def _text(name: str, value: Any) -> Text:
    if isinstance(value, Mapping):
        return {str(column): _entry(name, entry) for column, entry in value.items()}
    if _is_collection(value):
        # A set's order differs between processes, and ranks must agree.
        items = sorted(value) if isinstance(value, set | frozenset) else list(value)
        if not items and name == "columns":
            raise ValueError("columns is empty. Name at least one, or leave it out to read all.")
        return [_single(name, item) for item in items]
    return _single(name, value)


def _entry(name: str, value: Any) -> str:
    if not _is_collection(value):
        return _single(name, value)
    separator = "," if name == "window_offsets" else "x"
    return separator.join("?" if item is None else _single(name, item) for item in value)


def _is_collection(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _single(name: str, value: Any) -> str:
    if hasattr(value, "item"):
        value = value.item()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime.timedelta):
        return f"{value // datetime.timedelta(microseconds=1)}us"
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, str | numbers.Number):
        return str(value)
    raise TypeError(f"{name} cannot take a {type(value).__name__}.")


def whole(name: str, value: Any, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Integral) or int(value) < least:
        raise ValueError(f"{name} is {value!r}, and must be a whole number of at least {least}.")
    return int(value)


def size(name: str, value: Any) -> int:
    """The bytes in a number, or in text such as "64mb"."""
    match = re.fullmatch(r"\s*(\d+)\s*([a-z]*)\s*", str(value).lower())
    if not match or match[2] not in _UNITS:
        raise ValueError(f"{name} is {value!r}, and must be a number of bytes or a size such as '64mb' or '2gb'.")
    return int(match[1]) << _UNITS[match[2]]


def locations(paths: PathLike | Iterable[PathLike]) -> list[str]:
    """Local paths are made absolute, since the working directory may change before the JVM is started again."""
    given = [os.fsdecode(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    if not given or not all(given):
        raise ValueError("The path of a dataset is empty.")
    return [path if scheme(path) else os.path.join(os.getcwd(), os.path.expanduser(path)) for path in given]


def scheme(location: str) -> str | None:
    match = re.match(r"([a-zA-Z][a-zA-Z0-9+.-]+):/", location)
    return match[1].lower() if match else None
