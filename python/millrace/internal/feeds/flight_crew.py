"""The threads that read for a feed, which all end together."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator

from millrace.internal.feeds.flight_server import Call, Lost, Server

_ENDING_SECONDS = 2


class Crew:
    """Its state is guarded by the feed's condition, which is told when it ends."""

    def __init__(self, changed: threading.Condition) -> None:
        self.over = False
        self._changed = changed
        self._calls: set[Call] = set()
        self._threads: list[threading.Thread] = []

    def start(self, work: Callable[..., None], *arguments: object) -> None:
        thread = threading.Thread(target=work, args=arguments, name="millrace-flight", daemon=True)
        thread.start()
        self._threads.append(thread)

    @contextlib.contextmanager
    def call(self, server: Server) -> Iterator[Call]:
        with Call(server) as call:
            with self._changed:
                if self.over:
                    raise Lost("The reading was ended.")
                self._calls.add(call)
            try:
                yield call
            finally:
                with self._changed:
                    self._calls.discard(call)

    def pause(self, seconds: float) -> bool:
        """Returns whether the crew has ended, which cuts the pause short."""
        with self._changed:
            return self._changed.wait_for(lambda: self.over, seconds)

    def end(self) -> None:
        with self._changed:
            self.over = True
            calls = list(self._calls)
            self._changed.notify_all()
        for call in calls:
            call.cancel()

    def join(self) -> None:
        """A thread that is still connecting cannot be woken, and ends when that fails."""
        deadline = time.monotonic() + _ENDING_SECONDS
        for thread in list(self._threads):
            if thread is not threading.current_thread():
                thread.join(max(0.0, deadline - time.monotonic()))


class Waits:
    """Tells what a trainer's waits are owed to: a frame that the server had ready was held up by the network."""

    def __init__(self) -> None:
        self._seconds = {"server": 0.0, "network": 0.0}
        self._first = True

    def count(self, seconds: float, was_ready: bool) -> None:
        if not self._first:
            self._seconds["network" if was_ready else "server"] += seconds
        self._first = False

    def cause(self) -> str:
        return max(self._seconds, key=self._seconds.__getitem__)
