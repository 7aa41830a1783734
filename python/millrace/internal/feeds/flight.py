"""Frames from `millrace serve`."""

import contextlib
import uuid
from time import perf_counter
from typing import Any

from millrace.internal.errors import MillraceError
from millrace.internal.feeds.feed import Frame
from millrace.internal.feeds.flight_crew import Waits
from millrace.internal.feeds.flight_reading import Reading
from millrace.internal.feeds.flight_server import Lost, Server
from millrace.internal.plan import Place, Plan
from millrace.internal.ranks import find_ranks

_FAREWELL_SECONDS = 2
# How long a server may take to come up. A wrong address should not cost the whole time-out.
_CONTACT_SECONDS = 30.0


def describe(server: Server, request: dict[str, Any], timeout: float | None) -> dict[str, Any]:
    """What a server has: a plan, or a stream."""
    return server.ask_patiently(request | {"type": "describe"}, min(timeout or _CONTACT_SECONDS, _CONTACT_SECONDS))


def served_rank(rank: Any, plan: Plan) -> int:
    if rank is not None:
        return find_ranks(rank, plan.world_size).rank
    found = find_ranks(None, None)
    if found.world_size != plan.world_size:
        raise ValueError(
            f"The server's world size is {plan.world_size}, and this process is one of {found.world_size}. "
            f"Set rank, or start the server with --world-size {found.world_size}."
        )
    return found.rank


class FlightFeed:
    """A `Feed`. The server keeps no place for it, so either of them may be started again."""

    def __init__(
        self, server: Server, plan: Plan, rank: int, transforms: list[dict[str, Any]], timeout: float | None
    ) -> None:
        self.plan = plan
        self._server = server
        self._request = {"rank": rank, "trainer": uuid.uuid4().hex, "transforms": transforms}
        self._timeout = timeout
        self._waits = Waits()
        self._reading: Reading | None = None
        self._closed = False

    def restore(self, position: str) -> None:
        self.plan = Plan.parse(describe(self._server, self._request | {"position": position}, self._timeout))
        self._stop()

    def prepare(self, place: Place) -> None:
        self._at(place)

    def _at(self, place: Place) -> Reading:
        reading = self._reading
        if reading is None or reading.next != place or reading.failed:
            self._stop()
            reading = self._reading = Reading(self._server, self._request, self.plan, place)
        if self._closed:
            self._stop()
            raise MillraceError("The loader was closed.")
        return reading

    def ready(self, place: Place) -> bool:
        reading = self._reading
        return reading is not None and reading.next == place and reading.ready()

    def frame(self, place: Place) -> Frame:
        began = perf_counter()
        held = self._at(place).take(self._timeout)
        self._waits.count(perf_counter() - began, held.was_ready)
        return held.frame

    def cause(self) -> str:
        return self._waits.cause()

    def close(self) -> None:
        closed, self._closed = self._closed, True
        if not closed:
            # The other ranks may have some steps to go, and would otherwise wait for this one to come back.
            with contextlib.suppress(Lost, MillraceError):
                self._server.ask(self._request | {"type": "leave", "transforms": []}, _FAREWELL_SECONDS)
        self._stop()

    def _stop(self) -> None:
        reading, self._reading = self._reading, None
        if reading is not None:
            reading.close()
