"""Where a trainer's time went."""

from dataclasses import dataclass

_NOTICEABLE = 0.05

ADVICE = {
    "trainer": "The trainer is the limit: it hardly waits for data.",
    "storage": "Storage is the limit: read fewer columns, set cache_dir, or raise parallelism.",
    "decoding": "Decoding is the limit: read fewer columns, raise parallelism if cores are idle, or use more cores.",
    "server": "The server's job is the limit, or a slower rank: read fewer columns, or raise its parallelism.",
    "network": "The network is the limit: read fewer columns, or cast them to smaller types with transforms.",
    "python": "Making arrays in Python is the limit: raise batch_size, stack columns, or turn strings into ids.",
    "transform": "The function given as transform is the limit: raise transform_threads, or use built-in transforms.",
}


@dataclass(frozen=True, kw_only=True)
class Stats:
    """What a loader has handed over, and how long the trainer waited for it.

    Attributes:
        seconds: The time within iterations, from the first batch on.
        waited_seconds: The part of that spent in the loader.
        waiting_share: The one divided by the other.
        first_batch_seconds: The wait for the first batch, which is in none of those.
        limit: What limits the rate: trainer, storage, decoding, server, network, python or transform.
        advice: The same in a sentence, with what to change.
    """

    batches: int
    rows: int
    seconds: float
    waited_seconds: float
    waiting_share: float
    first_batch_seconds: float
    limit: str
    advice: str

    def __str__(self) -> str:
        return (
            f"{self.rows:,} rows in {self.batches:,} batches and {self.seconds:.1f} s, of which the trainer waited "
            f"{self.waiting_share:.0%}. {self.advice}"
        )


class Clock:
    """Running totals in seconds. `feed` and `transform` are parts of `waited`."""

    def __init__(self) -> None:
        self.batches = self.rows = 0
        self.first = self.working = self.waited = self.feed = self.transform = 0.0

    def count(self, rows: int, worked: float, waited: float) -> None:
        if self.batches == 0:
            self.first, self.feed, self.transform = waited, 0.0, 0.0
        else:
            self.waited += waited
        self.working += worked
        self.batches += 1
        self.rows += rows

    def stats(self, feed_cause: str) -> Stats:
        seconds = self.working + self.waited
        share = self.waited / seconds if seconds else 0.0
        parts = {feed_cause: self.feed, "transform": self.transform, "python": self.waited - self.feed - self.transform}
        limit = "trainer" if share < _NOTICEABLE else max(parts, key=parts.__getitem__)
        return Stats(
            batches=self.batches,
            rows=self.rows,
            seconds=seconds,
            waited_seconds=self.waited,
            waiting_share=share,
            first_batch_seconds=self.first,
            limit=limit,
            advice=ADVICE[limit],
        )
