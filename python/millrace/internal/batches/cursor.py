"""Cuts a feed's frames into batches."""

import itertools
from time import perf_counter
from typing import Any

from millrace.internal.batches.columns import Form, frame_columns
from millrace.internal.feeds.feed import Feed, Frame
from millrace.internal.plan import Place
from millrace.internal.stats import Clock

Batch = dict[str, Any]


class Cursor:
    """It gives no batch twice from one frame, since the user may have changed it."""

    def __init__(self, feed: Feed, clock: Clock) -> None:
        self._feed = feed
        self._clock = clock
        self._forms = [Form.of(field) for field in feed.plan.schema]
        self._columns: list[tuple[str, Any]] = []
        self._left: list[slice] = []
        self._next: Place | None = None

    def ready(self, place: Place) -> bool:
        return place == self._next or self._feed.ready(place)

    def take(self, place: Place) -> tuple[Batch, int]:
        """The batch at a place, and its rows."""
        due, self._next = self._next, None
        if place != due:
            self._load(place)
        rows = self._left.pop()
        batch = {name: column[rows] for name, column in self._columns}
        if self._left:
            self._next = self._feed.plan.after(place)
        else:
            self._columns = []
        return batch, rows.stop - rows.start

    def frame(self, place: Place) -> Frame:
        """The batches from a place on, uncut."""
        self.clear()
        began = perf_counter()
        frame = self._feed.frame(place)
        self._clock.feed += perf_counter() - began
        return frame

    def _load(self, place: Place) -> None:
        frame = self.frame(place)
        columns = frame_columns(self._forms, frame.data)
        self._columns = [(form.name, column) for form, column in zip(self._forms, columns, strict=True)]
        self._left = [slice(*ends) for ends in itertools.pairwise([0, *itertools.accumulate(frame.rows)])][::-1]

    def clear(self) -> None:
        self._next = None
        self._columns = []
