"""Streams rows to a JVM that writes them."""

import base64
import itertools
from collections.abc import Iterable, Mapping
from typing import Any

import pyarrow as pa

from millrace.internal.errors import reported, warn
from millrace.internal.jvm.host import find_host
from millrace.internal.jvm.link import Link
from millrace.internal.jvm.process import Jvm
from millrace.internal.jvm.sizing import size_writer
from millrace.internal.jvm.storage import Storage
from millrace.internal.options import PathLike, locations, option_texts, size
from millrace.internal.writing.pieces import Pieces, size_of
from millrace.internal.writing.schemas import arrow_schema

_SECONDS_TO_CLEAN_UP = 60
# The heap is sized before rows can be told from batches, and a large batch is cut up.
_MOST_ASSUMED_ROW = 512 << 20


def write(
    path: PathLike,
    rows_or_batches: Iterable[Any],
    schema: Any = None,
    *,
    storage_options: Mapping[str, Any] | None = None,
    heap: int | str | None = None,
    **options: Any,
) -> int:
    """Writes a dataset, or appends to one, and returns the number of rows. No file appears before the last row is in.

    Args:
        path: The dataset's folder.
        rows_or_batches: Dicts of NumPy values, each a row or a batch, or Arrow's batches and tables, in any mix.
        schema: A dict such as {"id": "int64", "image": ("uint8", (None, None, 3))}, or a pyarrow.Schema. Arrow's
            batches bring their own.
        storage_options: The settings of a remote store.
        heap: The JVM's heap. By default it is sized for rows like the first.
        options: Any write option, with underscores: overwrite, partition_by, encode, compression and the rest.
    """
    paths, texts = locations([path]), option_texts(options)
    storage = Storage(paths, storage_options)
    one = isinstance(rows_or_batches, Mapping | pa.Table | pa.RecordBatch)
    items = iter([rows_or_batches] if one else rows_or_batches)
    first = list(itertools.islice(items, 1))
    declared = arrow_schema(_own_schema(rows_or_batches, *first) if schema is None else schema)
    buffers = size("writer_memory", texts.get("writer_memory", "96mb"))
    row = min(size_of(first), _MOST_ASSUMED_ROW)
    jvm = Jvm(size_writer(buffers, row, None if heap is None else size("heap", heap), find_host()), storage)
    try:
        request = {"type": "write", "path": paths[0], "options": texts, "storage": storage.settings}
        _tell(jvm, request | {"schema": base64.b64encode(declared.serialize()).decode()})
        pieces = Pieces(base64.b64decode(_reply(jvm)["schema"]))
        for piece in pieces.of(itertools.chain((first.pop() for _ in range(len(first))), items)):
            _tell(jvm, {"type": "rows"}, piece)
        _tell(jvm, {"type": "end"})
        return int(_reply(jvm)["rows"])
    finally:
        jvm.finish(_SECONDS_TO_CLEAN_UP)


def _own_schema(*sources: Any) -> pa.Schema:
    for source in sources:
        if isinstance(source, pa.Table | pa.RecordBatch | pa.RecordBatchReader):
            return source.schema
    raise TypeError("write needs a schema, such as {'id': 'int64', 'image': ('uint8', (28, 28))}.")


def _tell(jvm: Jvm, message: dict[str, Any], buffers: Iterable[Any] = ()) -> None:
    try:
        while jvm.link.ready():
            _receive(jvm.link)
        jvm.link.send(message)
        for buffer in buffers:
            jvm.link.write(memoryview(buffer))
    except EOFError:
        raise jvm.death() from None


def _reply(jvm: Jvm) -> dict[str, Any]:
    try:
        while (message := _receive(jvm.link))["type"] == "warning":
            pass
    except EOFError:
        raise jvm.death() from None
    return message


def _receive(link: Link) -> dict[str, Any]:
    link.wait()
    message = link.receive()
    if message["type"] == "error":
        raise reported(message)
    if message["type"] == "warning":
        warn(message["message"])
    return message
