"""What a loader asks of the job that reads for it."""

from typing import NamedTuple, Protocol

import pyarrow as pa

from millrace.internal.plan import Place, Plan


class Frame(NamedTuple):
    """Consecutive batches of one epoch, laid end to end, and the rows of each."""

    data: pa.RecordBatch
    rows: list[int]


class Feed(Protocol):
    """It is always told the place, so after any failure or interruption the same call can be made again."""

    plan: Plan

    def restore(self, position: str) -> None:
        """Makes `plan` that of a saved position. If it refuses the position, nothing changes."""

    def prepare(self, place: Place) -> None:
        """Has the job read ahead from a place, without waiting for it."""

    def ready(self, place: Place) -> bool:
        """Whether `frame` would probably not have to wait."""

    def frame(self, place: Place) -> Frame:
        """The batches from a place on."""

    def cause(self) -> str:
        """What a wait for frames is mostly owed to: a key of `stats.ADVICE`."""

    def close(self) -> None:
        """Any thread may call it, more than once."""
