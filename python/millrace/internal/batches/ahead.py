"""Runs the user's function on the coming batches, in threads."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from time import perf_counter
from typing import Any, NamedTuple

from millrace.internal.batches.cursor import Batch, Cursor
from millrace.internal.plan import Place, Plan
from millrace.internal.stats import Clock


class _Task(NamedTuple):
    place: Place
    rows: int
    result: "Future[Any]"


class Ahead:
    """Only the caller's thread touches the cursor, so there is no thread to wake from a wait for data."""

    def __init__(self, cursor: Cursor, function: Callable[[Batch], Any], threads: int, clock: Clock) -> None:
        self._cursor = cursor
        self._function = function
        self._depth = 2 * threads + 1
        self._clock = clock
        self._pool = ThreadPoolExecutor(threads, "millrace-transform")
        self._tasks: deque[_Task] = deque()

    def take(self, plan: Plan, place: Place, end_epoch: int) -> tuple[Any, int]:
        """The function's result at a place, and the batch's rows. It is not run on `end_epoch` or beyond."""
        if not self._tasks or self._tasks[0].place != place:
            self.clear()
            self._submit(place)
        while len(self._tasks) < self._depth:
            coming = plan.after(self._tasks[-1].place)
            if coming.epoch >= end_epoch or not self._cursor.ready(coming):
                break
            try:
                self._submit(coming)
            except Exception as error:
                # The batches before a failure are good, and are handed over first.
                failed: Future[Any] = Future()
                failed.set_exception(error)
                self._tasks.append(_Task(coming, 0, failed))
                break
        task = self._tasks.popleft()
        began = perf_counter()
        result = task.result.result()
        self._clock.transform += perf_counter() - began
        return result, task.rows

    def _submit(self, place: Place) -> None:
        batch, rows = self._cursor.take(place)
        self._tasks.append(_Task(place, rows, self._pool.submit(self._call, batch)))

    def _call(self, batch: Batch) -> Any:
        try:
            return self._function(batch)
        except StopIteration as error:
            # It would pass for the end of the epoch.
            raise RuntimeError("The transform raised StopIteration.") from error

    def clear(self) -> None:
        while self._tasks:
            self._tasks.pop().result.cancel()

    def close(self, wait: bool) -> None:
        self._pool.shutdown(wait, cancel_futures=True)
        self._tasks.clear()
