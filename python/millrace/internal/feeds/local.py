"""Frames from a Flink job in a JVM of the loader's own."""

from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from millrace.internal.errors import MillraceError
from millrace.internal.feeds.feed import Frame
from millrace.internal.feeds.session import Session
from millrace.internal.jvm.host import find_host
from millrace.internal.jvm.sizing import Demand, size_loader
from millrace.internal.jvm.storage import Storage
from millrace.internal.options import Text
from millrace.internal.plan import Place, Plan

# Flink keeps a little for every split until its job ends, so an endless job is renewed.
_SPLITS_IN_A_JOB = 2000


@dataclass(frozen=True)
class LocalRead:
    paths: list[str]
    options: dict[str, Text]
    transforms: list[dict[str, Any]]
    storage: Storage
    demand: Demand
    ranks_on_host: int
    shared_memory: int


class LocalFeed:
    """A `Feed`. If its JVM is lost, the next call starts another."""

    def __init__(self, read: LocalRead) -> None:
        self._read = read
        self._host = find_host()
        self._size = size_loader(read.demand, 0, self._host, read.ranks_on_host)
        self._session: Session | None = None
        self._closed = False
        self._next: Place | None = None
        self._storage_bound = False
        try:
            self.plan = self._open(self._start_jvm(), None)
            # Only the plan tells how large a batch is.
            batch = int(self.plan.row_bytes * self.plan.batch_size)
            if batch > read.demand.window:
                self._size = size_loader(read.demand, batch, self._host, read.ranks_on_host)
                self._stop_jvm()
        except BaseException:
            self.close()
            raise

    def restore(self, position: str) -> None:
        session = self._live()
        try:
            self.plan = self._open(session, position)
        except BaseException as error:
            if not isinstance(error, ValueError | MillraceError):
                # It is no refusal, so the JVM may have taken the new plan.
                self._stop_jvm()
            raise

    def prepare(self, place: Place) -> None:
        session = self._live()
        if place != self._next:
            self._next = None
            session.ask({"type": "start", "position": self.plan.position(place)})
            self._next = place

    def ready(self, place: Place) -> bool:
        return place == self._next and self._session is not None and self._session.sound and self._session.ready()

    def frame(self, place: Place) -> Frame:
        self.prepare(place)
        session = self._live()
        self._next = None
        reply = session.reply()
        if reply["step"] != place.step:
            raise MillraceError(f"Step {reply['step']} came where step {place.step} was due.")
        frame = Frame(pa.ipc.read_record_batch(reply["buffer"], self.plan.schema), reply["rows"])
        self._storage_bound = reply["storage_ms"] > reply["decoding_ms"]
        if reply["split"] < _SPLITS_IN_A_JOB:
            self._next = self.plan.after(place, len(frame.rows))
        return frame

    def cause(self) -> str:
        return "storage" if self._storage_bound else "decoding"

    def close(self) -> None:
        self._closed = True
        self._stop_jvm()

    def _live(self) -> Session:
        if self._session is not None and self._session.sound:
            return self._session
        session = self._start_jvm()
        try:
            # The position holds the files and their counts, so this is the same plan.
            self._open(session, self.plan.position(self.plan.start))
        except BaseException:
            self._stop_jvm()
            raise
        return session

    def _start_jvm(self) -> Session:
        self._stop_jvm()
        session = self._session = Session(self._size, self._read.storage, self._read.shared_memory)
        if self._closed:
            self._stop_jvm()
            raise MillraceError("The loader was closed.")
        return session

    def _stop_jvm(self) -> None:
        session, self._session, self._next = self._session, None, None
        if session is not None:
            session.close()

    def _open(self, session: Session, position: str | None) -> Plan:
        read, size = self._read, session.size
        options = read.options | {"parallelism": str(size.readers), "reader_memory": str(size.reader_memory)}
        if position is not None:
            options.pop("start_step", None)
            options["start_position"] = position
        self._next = None
        request = {"paths": read.paths, "options": options, "transforms": read.transforms}
        session.ask(request | {"type": "open", "storage": read.storage.settings})
        return Plan.parse(session.reply())
