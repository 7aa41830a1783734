"""One rank's steps from a place on, through every restart of the server's job."""

import threading
from collections import Counter
from dataclasses import replace
from typing import Any, NamedTuple

from millrace.internal.errors import MillraceError
from millrace.internal.feeds.feed import Frame
from millrace.internal.feeds.flight_crew import Crew
from millrace.internal.feeds.flight_server import Lost, Server
from millrace.internal.plan import Place, Plan

_MOST_AHEAD = 256 << 20
_LEAST_AHEAD = 4 << 20
# A subtask's stream breaks before the server knows why. Asking again at once would cancel the job, and lose that.
_VERDICT_SECONDS = 5
# Flink keeps a little for every split until its job ends, so an endless job is renewed.
_SPLITS_IN_A_JOB = 20_000
_EARLIER_JOB = -1


class Held(NamedTuple):
    """A frame that has come: from which subtask, its bytes, and whether it lay ready there."""

    frame: Frame
    subtask: int
    size: int
    was_ready: bool


def _ahead(window: int, locations: list[str]) -> int:
    """The bytes to hold of each subtask. Taking whole runs of steps early lets several hosts send at once."""
    if len({location.rsplit(":", 1)[0] for location in locations}) == 1:
        return _LEAST_AHEAD
    return max(_LEAST_AHEAD, min(window, _MOST_AHEAD // len(locations)))


class Reading:
    """A thread keeps the rank's seat at the server, so a trainer that is busy or paused never holds up a restart.

    Each subtask has a run of steps in turn. All are read at once, each by a thread.
    """

    def __init__(self, server: Server, request: dict[str, Any], plan: Plan, place: Place) -> None:
        self.next = place
        self.failed = False
        self._server = server
        self._request = request
        self._plan = plan
        self._changed = threading.Condition()
        self._frames: dict[int, Held] = {}
        self._held = Counter[int]()
        self._error: Exception | None = None
        self._why = f"{server} has not answered."
        self._grant: dict[str, Any] | None = None
        self._job = Crew(self._changed)
        self._keeper = Crew(self._changed)
        self._keeper.start(self._keep_seat)

    def ready(self) -> bool:
        return self.next.step in self._frames

    def take(self, seconds: float | None) -> Held:
        with self._changed:
            self._changed.wait_for(lambda: self.ready() or self._error or self._keeper.over, seconds)
            if self.ready():
                place = self.next
                self.next = self._plan.after(place, len(self._frames[place.step].frame.rows))
                held = self._frames.pop(place.step)
                self._held[held.subtask] -= held.size
                self._changed.notify_all()
                return held
            if self._error:
                self.failed = True
                raise self._error
            if self._keeper.over:
                raise MillraceError("The loader was closed.")
        waited = f"Rank {self._request['rank']} has waited {seconds:g} s for step {self.next.step}."
        raise MillraceError(f"{waited} {self._obstacle()}")

    def _obstacle(self) -> str:
        grant = self._grant
        if grant is None:
            return self._why
        behind: set[int] = set()
        request = {"type": "behind", "run": grant["run"], "step": self.next.step - grant["shift"]}
        for location in grant["locations"]:
            try:
                behind.update(self._server.subtask(location).ask(request, _VERDICT_SECONDS).get("ranks", []))
            except (Lost, MillraceError) as error:
                return f"Trainers must be able to reach the TaskManagers. {error}"
        if not behind:
            return "The job is running, and has not read so far. Raise timeout if it is just slow."
        names = ", ".join(map(str, sorted(behind)))
        subject = f"Rank {names} is" if len(behind) == 1 else f"Ranks {names} are"
        return f"{subject} behind and not reading, and all ranks share one job."

    def _keep_seat(self) -> None:
        pause = 0.0
        while not self._keeper.pause(pause):
            job = Crew(self._changed)
            try:
                self._attach(job, self._resume(job))
                pause = 0.0
            except Lost as lost:
                self._why = self._why if job.over else str(lost)
                pause = 0.0 if job.over else min(2.0, 2 * pause + 0.1)
            except Exception as error:
                self._fail(error)
            finally:
                self._grant = None
                job.end()
                job.join()

    def _resume(self, job: Crew) -> Place:
        """The place after the frames that follow `next` without a gap. The others are let go."""
        with self._changed:
            self._job, job.over = job, self._keeper.over
            place, kept = self.next, {}
            while (held := self._frames.get(place.step)) is not None:
                kept[place.step] = held._replace(subtask=_EARLIER_JOB)
                place = self._plan.after(place, len(held.frame.rows))
            self._frames = kept
            self._held = Counter({_EARLIER_JOB: sum(held.size for held in kept.values())})
            return place

    def _attach(self, job: Crew, place: Place) -> None:
        """Returns when the server says to ask again."""
        window = 0
        with job.call(self._server) as call:
            call.exchange(self._request | {"type": "attach", "position": self._plan.position(place)})
            while (note := call.note()) is not None:
                if note["type"] == "plan":
                    self._check(Plan.parse(note))
                    window = note["window_bytes"] // self._plan.world_size
                elif note["type"] == "waiting":
                    self._why = note["message"]
                elif note["type"] == "ready":
                    self._grant = grant = note | {"shift": place.step - note["step"]}
                    ahead = _ahead(window, note["locations"])
                    for subtask in range(len(note["locations"])):
                        job.start(self._read, job, grant, subtask, ahead)
                elif note["type"] == "again":
                    self._why = "The job is being started again."
                    return
        raise Lost(f"{self._server} has hung up.")

    def _check(self, plan: Plan) -> None:
        if replace(plan, start=self._plan.start, run=self._plan.run) != self._plan:
            raise MillraceError(
                f"{self._server} was started again with another batch-size, world-size or last-batch. Connect anew, "
                "and load this loader's state."
            )

    def _read(self, job: Crew, grant: dict[str, Any], subtask: int, ahead: int) -> None:
        def has_room() -> bool:
            return job.over or self._held[subtask] + self._held[_EARLIER_JOB] < ahead

        try:
            with job.call(self._server.subtask(grant["locations"][subtask])) as call:
                call.get(grant["ticket"])
                while True:
                    with self._changed:
                        self._changed.wait_for(has_room)
                    data, note = call.read() or (None, {})
                    if data is None:
                        raise Lost(f"{grant['locations'][subtask]} has hung up.")
                    held = Held(Frame(data, note["rows"]), subtask, data.get_total_buffer_size(), note["ready"])
                    with self._changed:
                        if job.over or note["split"] >= _SPLITS_IN_A_JOB:
                            break
                        self._frames[note["step"] + grant["shift"]] = held
                        self._held[subtask] += held.size
                        self._changed.notify_all()
                    del data, held
        except Lost as lost:
            if not job.over:
                self._why, self._grant = str(lost), None
                job.pause(_VERDICT_SECONDS)
        except Exception as error:
            if not job.pause(_VERDICT_SECONDS):
                self._fail(error)
        job.end()

    def _fail(self, error: Exception) -> None:
        with self._changed:
            self._error = self._error or error
        self._keeper.end()

    def close(self) -> None:
        self._keeper.end()
        self._job.end()
        self._keeper.join()
        with self._changed:
            self._frames = {}
