"""Where a loader stands, and how iterating moves it."""

import os
import threading
from collections.abc import Callable
from time import perf_counter
from typing import Any

from millrace.internal.batches.ahead import Ahead
from millrace.internal.batches.cursor import Batch, Cursor
from millrace.internal.errors import MillraceError
from millrace.internal.feeds.feed import Feed
from millrace.internal.plan import MOST_EPOCHS, Place
from millrace.internal.stats import Clock

ENDLESS = -1


class Progress:
    """`place` moves only as a batch is handed over. All that was fetched beyond it can be thrown away at any time."""

    def __init__(self, feed: Feed, epochs: int, transform: Callable[[Batch], Any] | None, threads: int) -> None:
        self.feed = feed
        self.epochs = epochs
        self.clock = Clock()
        self.place = feed.plan.at_step(feed.plan.start)
        self._cursor = Cursor(feed, self.clock)
        self._ahead = None if transform is None else Ahead(self._cursor, transform, threads, self.clock)
        self._owner = os.getpid()
        self._lock = threading.RLock()
        self._closed = False
        # The number of the one iteration that may go on, the epoch before which it ends, and whether it gave a batch.
        self._iteration = 0
        self._end_epoch = 0
        self._begun = False
        self._handed_at: float | None = None

    def check(self) -> None:
        if os.getpid() != self._owner:
            raise MillraceError(
                "A Loader cannot be used in a forked process, where it would repeat or lose rows. With a DataLoader, "
                "set num_workers=0: a Loader reads in parallel by itself. Otherwise make it in the process that uses it."
            )
        if self._closed:
            raise MillraceError("The loader was closed.")

    def prefetch(self) -> None:
        if self.feed.plan.steps_from(0):
            self.feed.prepare(self.place)

    def begin(self) -> int:
        """Starts an iteration, and returns its number. One that was left halfway gives up the rest of its epoch."""
        self.check()
        with self._lock:
            if self.epochs == ENDLESS:
                self._end_epoch = MOST_EPOCHS
            else:
                if self._begun and self.place.row:
                    self.place = self.feed.plan.next_epoch(self.place)
                self._end_epoch = (self.place.epoch // self.epochs + 1) * self.epochs
            self._begun, self._handed_at = False, None
            self._iteration += 1
            return self._iteration

    def steps_left(self) -> int:
        """Of the iteration that was last begun, which must be one that ends."""
        plan, epochs = self.feed.plan, self._end_epoch - self.place.epoch
        return plan.steps_from(self.place.row) + (epochs - 1) * plan.steps_from(0) if epochs > 0 else 0

    def take(self, iteration: int) -> Any:
        """The next batch of an iteration. It raises StopIteration at the end."""
        asked_at = perf_counter()
        self.check()
        with self._lock:
            if iteration != self._iteration:
                raise MillraceError(
                    "This iterator is out of date: its loader has since been iterated again, or moved. "
                    "For two passes at once, make two loaders."
                )
            plan, place = self.feed.plan, self.place
            if place.epoch >= self._end_epoch or not plan.steps_from(place.row):
                raise StopIteration
            batch, rows = self._ahead.take(plan, place, self._end_epoch) if self._ahead else self._cursor.take(place)
            now = perf_counter()
            self.clock.count(rows, asked_at - (self._handed_at or asked_at), now - asked_at)
            self.place, self._begun, self._handed_at = plan.after(place), True, now
            return batch

    def set_epoch(self, epoch: int) -> None:
        self.check()
        with self._lock:
            if epoch != self.place.epoch or (self._begun and self.place.row):
                self._move(Place(epoch, 0, epoch * self.feed.plan.steps_from(0)))

    def restore(self, position: str) -> None:
        self.check()
        with self._lock:
            self.feed.restore(position)
            self._move(self.feed.plan.at_step(self.feed.plan.start))

    def _move(self, place: Place) -> None:
        self._iteration += 1
        self._cursor.clear()
        if self._ahead:
            self._ahead.clear()
        self.place, self._begun = place, False
        self.prefetch()

    def close(self, wait: bool) -> None:
        """It takes no lock, so that it can end another thread's wait. `wait` is for the transform's running calls."""
        if os.getpid() == self._owner:
            self._closed = True
            self.feed.close()
            self._cursor.clear()
            if self._ahead:
                self._ahead.close(wait)
