"""Python's side of the memory that is shared with the JVM."""

import ctypes
import functools
import mmap
import os
import weakref
from collections import deque

import pyarrow as pa

_CLOSE_ON_EXEC = 1
_arenas: "weakref.WeakSet[Arena]" = weakref.WeakSet()


class Arena:
    """A file with no name, so that nobody else can open it and nothing can leave it behind."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        # Unlike Python's own mapping, this holds no descriptor, and lasts as long as any array does.
        with pa.memory_map(f"/proc/self/fd/{descriptor}", "r+") as file:
            self._memory = file.read_buffer()
        self._lent: dict[int, int] = {}
        self._inherited: set[int] = set()
        self._returned: deque[int] = deque()
        self.close = weakref.finalize(self, _release, os.getpid(), descriptor, self._lent)
        _watch_forks()
        _arenas.add(self)

    @staticmethod
    def create(size: int) -> "Arena | None":
        """None where there is to be no shared memory, or the system has none to give."""
        # os.memfd_create is missing from Pythons that were built for old systems, as conda's are.
        create = getattr(ctypes.CDLL(None), "memfd_create", None)
        if size < mmap.PAGESIZE or create is None or (descriptor := create(b"millrace", _CLOSE_ON_EXEC)) < 0:
            return None
        try:
            os.fchmod(descriptor, 0o600)
            os.ftruncate(descriptor, size)
            return Arena(descriptor)
        except OSError:
            os.close(descriptor)
            return None

    def borrow(self, start: int, size: int) -> pa.Buffer:
        """A frame's bytes, which go back to the JVM when nothing refers to them any more."""
        self._lent[start] = size
        return pa.foreign_buffer(self._memory.address + start, size, _Loan(self, start))

    def give_back(self, start: int) -> None:
        """Any thread may call it, also from within a collection."""
        if start not in self._inherited:
            del self._lent[start]
            self._returned.append(start)

    def returned(self) -> list[int]:
        """What has been given back since the last call."""
        return [self._returned.popleft() for _ in range(len(self._returned))]

    def bequeath(self) -> None:
        """A fork sees this same memory, and may go on using the arrays that it was born with."""
        self._inherited.update(self._lent.copy())


class _Loan:
    __slots__ = ("_arena", "_start")

    def __init__(self, arena: Arena, start: int) -> None:
        self._arena = arena
        self._start = start

    def __del__(self) -> None:
        self._arena.give_back(self._start)


@functools.cache
def _watch_forks() -> None:
    def bequeath() -> None:
        for arena in list(_arenas):
            arena.bequeath()

    os.register_at_fork(before=bequeath)


def _release(owner: int, descriptor: int, lent: dict[int, int]) -> None:
    """Frees every page that no array uses. The others go with the last array."""
    if os.getpid() != owner:
        return
    try:
        with mmap.mmap(descriptor, 0) as memory:
            free = 0
            for start, size in [*sorted(lent.copy().items()), (len(memory), 0)]:
                if (length := (start - free) // mmap.PAGESIZE * mmap.PAGESIZE) > 0:
                    memory.madvise(mmap.MADV_REMOVE, free, length)
                free = -(-(start + size) // mmap.PAGESIZE) * mmap.PAGESIZE
    except OSError:
        pass  # Some sandboxes cannot free a part. The whole still goes.
    finally:
        os.close(descriptor)
