"""Chooses a JVM's readers and heap from the options and its share of the host."""

from dataclasses import dataclass
from typing import NamedTuple

from millrace.internal.errors import MillraceError
from millrace.internal.jvm.host import Host

MB = 1 << 20
_MOST_READERS = 8
_FLINK_HEAP = 128 * MB
_BESIDE_HEAP = 256 * MB


class Size(NamedTuple):
    """`held` is the most of the heap that outlives a young collection. A JVM without readers is a writer."""

    cores: int
    heap: int
    held: int
    readers: int = 0
    reader_memory: int = 0


@dataclass(frozen=True)
class Demand:
    """What the user has set. None leaves a choice open."""

    window: int
    readers: int | None
    heap: int | None
    reader_memory: int | None


def size_loader(demand: Demand, batch: int, host: Host, ranks: int) -> Size:
    """Takes the bytes of a batch and the ranks on the host. It gives up speed, then readers, and then refuses."""
    cores = max(1, host.cores // ranks)
    # Python holds the batch that the user has, and the one that arrives.
    room = host.memory * 9 // 10 // ranks - _BESIDE_HEAP - 2 * batch
    # A reader holds two windows, or two batches if those are larger, and its pages.
    piece = max(demand.window, batch)
    reader = 64 * MB + piece * 23 // 10
    most = min(room, demand.heap or room)
    readers = demand.readers or max(1, min(cores, _MOST_READERS, (most - _FLINK_HEAP) // reader))
    least = _FLINK_HEAP + readers * reader
    if demand.heap and demand.heap > room:
        raise MillraceError(f"heap is {_text(demand.heap)}, and {_room(room, host, ranks)}. Lower it.")
    if least > most:
        what = "batch_size" if batch > demand.window else "shuffle_memory"
        limit = f"heap is {_text(most)}. Raise it, or" if demand.heap else f"{_room(room, host, ranks)}. Add memory, or"
        raise MillraceError(
            f"The loader needs a heap of {_text(least)}, for {readers} reader{'s' * (readers > 1)} with "
            f"{_text(piece)} of rows at a time, and {limit} lower {'parallelism or ' * (readers > 1)}{what}."
        )
    # Beyond the least, a heap only makes collections rarer. The trainer and a second loader need room too.
    heap = demand.heap or max(least, min(least + (256 + 192 * readers) * MB, room // 3))
    return Size(cores, heap, least, readers, demand.reader_memory or max(heap // 2, reader))


def size_writer(buffers: int, row: int, heap: int | None, host: Host) -> Size:
    """Takes `writer_memory` and the bytes of a row, which the writer holds as a batch, in a row group and as a page."""
    held = _FLINK_HEAP + 2 * buffers + 4 * row
    room = host.memory * 9 // 10 - _BESIDE_HEAP - 3 * row
    if (heap or held) > room:
        raise MillraceError(f"The writer needs a heap of {_text(heap or held)}, and {_room(room, host, 1)}.")
    return Size(host.cores, heap or min(held + 384 * MB, room), held)


def _room(room: int, host: Host, ranks: int) -> str:
    shared = f", shared by {ranks} ranks," if ranks > 1 else ""
    return f"the {_text(host.memory)} of this machine or container{shared} leave room for {_text(max(0, room))}"


def _text(size: int) -> str:
    return f"{size / (1 << 30):.1f} GB" if size >= 1 << 30 else f"{size // MB} MB"
