"""Parquet datasets as shuffled batches of NumPy arrays, read by an embedded Flink job.

Importing this starts nothing. NumPy and pyarrow, which start threads, are imported when a name is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from millrace.internal.errors import DatasetError, MillraceError, MillraceWarning

if TYPE_CHECKING:
    from millrace.internal.batches.ragged import Ragged
    from millrace.internal.loader import Loader
    from millrace.internal.stats import Stats
    from millrace.internal.writing.writer import write

__all__ = ["DatasetError", "Loader", "MillraceError", "MillraceWarning", "Ragged", "Stats", "write"]

_HOMES = {"Loader": "loader", "Ragged": "batches.ragged", "Stats": "stats", "write": "writing.writer"}


def __getattr__(name: str) -> object:
    if name in _HOMES:
        return getattr(import_module(f"millrace.internal.{_HOMES[name]}"), name)
    if name in ("spark", "tensorflow", "torch", "transforms"):
        return import_module(f"millrace.{name}")
    raise AttributeError(f"module 'millrace' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
