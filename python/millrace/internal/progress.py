"""Where a loader stands, and how iterating moves it."""

import os
import threading
from collections.abc import Callable
from time import perf_counter
from typing import Any

from millrace.internal.batches.ahead import Ahead
from millrace.internal.batches.cursor import Batch, Cursor
from millrace.internal.errors import MillraceError
from millrace.internal.feeds.feed import Feed, Frame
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
        self.transformed = transform is not None
        # Where the loader was last put, and where the last iteration began.
        self._put = self._origin = self.place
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
                "set num_workers=0: a Loader reads in parallel by itself. Otherwise make it where it is used."
            )
        if self._closed:
            raise MillraceError("The loader was closed.")

    def prefetch(self) -> None:
        if self.feed.plan.steps_from(0):
            self.feed.prepare(self.place)

    def begin(self, again: bool = False) -> int:
        """Starts an iteration, and returns its number.

        One that was left halfway gives up the rest of its epoch or, with `again`, is given again.
        """
        self.check()
        with self._lock:
            if again and self._begun:
                self.place, self._begun = self._place_again(), False
            if self.epochs == ENDLESS:
                self._end_epoch = MOST_EPOCHS
            else:
                if self._begun and self.place.row:
                    self.place = self.feed.plan.next_epoch(self.place)
                self._end_epoch = (self.place.epoch // self.epochs + 1) * self.epochs
            self._origin, self._begun, self._handed_at = self.place, False, None
            self._iteration += 1
            return self._iteration

    def _place_again(self) -> Place:
        """Where the last iteration began, if it did not end. An endless one goes back no further than its epoch."""
        plan, place = self.feed.plan, self.place
        if place.epoch >= self._end_epoch:
            return place
        if self.epochs != ENDLESS or place.epoch == self._origin.epoch:
            return self._origin
        return Place(place.epoch, 0, place.step - place.row // (plan.batch_size * plan.world_size))

    def steps_left(self) -> int:
        """Of the iteration that was last begun, which must be one that ends."""
        plan, epochs = self.feed.plan, self._end_epoch - self.place.epoch
        return plan.steps_from(self.place.row) + (epochs - 1) * plan.steps_from(0) if epochs > 0 else 0

    def take(self, iteration: int, convert: Callable[[Any], Any] | None = None) -> Any:
        """The next batch of an iteration. It raises StopIteration at the end. If `convert` fails, nothing moves."""
        asked_at = perf_counter()
        self.check()
        with self._lock:
            batch, rows = self.read(iteration, self.place)
            if convert is not None:
                batch = convert(batch)
            self.hand_over(iteration, rows, perf_counter() - asked_at)
            return batch

    def read(self, iteration: int, place: Place) -> tuple[Any, int]:
        """The batch at a place and its rows, without moving. It raises StopIteration beyond the iteration's end."""
        with self._lock:
            self._require(iteration, place)
            return self._ahead.take(self.feed.plan, place, self._end_epoch) if self._ahead else self._cursor.take(place)

    def read_frame(self, iteration: int, place: Place) -> Frame:
        """As `read`, but several batches in Arrow's form, which the user's function has not seen."""
        with self._lock:
            self._require(iteration, place)
            return self._cursor.frame(place)

    def hand_over(self, iteration: int, rows: int, waited: float) -> None:
        """Moves past a batch that was read. It takes no lock, which a thread that reads ahead may hold for long."""
        self._require(iteration, self.place)
        now = perf_counter()
        self.clock.count(rows, now - waited - self._handed_at if self._handed_at else 0.0, waited)
        self.place, self._begun, self._handed_at = self.feed.plan.after(self.place), True, now

    def _require(self, iteration: int, place: Place) -> None:
        if self._closed:
            self.check()
        if iteration != self._iteration:
            raise MillraceError(
                "This iterator is out of date: its loader has since been iterated again, or moved. "
                "For two passes at once, make two loaders."
            )
        if place.epoch >= self._end_epoch or not self.feed.plan.steps_from(place.row):
            raise StopIteration

    def place_of(self, step: int) -> Place:
        """Of a step between where the loader was last put and where it stands."""
        plan, place = self.feed.plan, self._put
        if not place.step <= step <= self.place.step:
            raise ValueError(
                f"step is {step}, and must be from {place.step}, where the loader started, to {self.place.step}, where "
                "it stands. Steps are counted through the epochs, and on from a restored state."
            )
        if step > place.step and step - place.step >= plan.steps_from(place.row):
            place = plan.next_epoch(place)
            epochs = (step - place.step) // plan.steps_from(0)
            place = Place(place.epoch + epochs, 0, place.step + epochs * plan.steps_from(0))
        return plan.after(place, step - place.step) if step > place.step else place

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
        self.place, self._put, self._begun = place, place, False
        self.prefetch()

    def close(self, wait: bool) -> None:
        """It takes no lock, so that it can end another thread's wait. `wait` is for the transform's running calls."""
        if os.getpid() == self._owner:
            self._closed = True
            self.feed.close()
            self._cursor.clear()
            if self._ahead:
                self._ahead.close(wait)
