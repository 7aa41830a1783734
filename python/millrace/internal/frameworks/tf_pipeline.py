"""The tf.data pipeline around a loader. It reads ahead, and moves the loader only as a batch leaves its far end."""

from collections import deque
from collections.abc import Callable, Iterator
from time import perf_counter
from typing import Any, NamedTuple, Protocol

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

from millrace.internal.errors import MillraceError
from millrace.internal.loader import Loader
from millrace.internal.plan import Place
from millrace.internal.progress import ENDLESS, Progress

_PIECES_AHEAD = 2
_BATCHES_AHEAD = 4


class Piece(NamedTuple):
    """What crosses into TensorFlow at once: so many batches, of so many rows each."""

    arrays: list[NDArray[Any]]
    batches: int
    rows: int


class Pieces(Protocol):
    types: list[tf.DType]
    """Those of a piece's arrays."""

    stacked: bool
    """Whether `build` gives several batches along a first dimension, or just one."""

    def read(self, progress: Progress, iteration: int, place: Place) -> list[Piece]:
        """At least one batch from a place on. It raises StopIteration at the end."""

    def build(self, tensors: Iterator[tf.Tensor], batches: tf.Tensor, rows: tf.Tensor) -> Any:
        """Makes batches of a piece's arrays, in the graph."""


class _Pass:
    """One iteration's reading. Only the thread that prefetches moves it."""

    def __init__(self, iteration: int, place: Place) -> None:
        self.iteration = iteration
        self.place = place
        self.waiting: deque[Piece] = deque()
        self.handed_at = perf_counter()


class _Source:
    """The functions that the graph calls."""

    def __init__(self, loader: Loader, pieces: Pieces) -> None:
        self._loader = loader
        self._progress = loader._progress
        self._pieces = pieces
        self._pass = _Pass(0, self._progress.place)
        self._progress.begin(again=True)
        self.steps = None if self._progress.epochs == ENDLESS else self._progress.steps_left()

    def begin(self) -> np.int64:
        """A pass must have the declared length. Keras counts a step that finds no batch, and may cut a long pass."""
        iteration = self._progress.begin(again=True)
        if self.steps is not None and self.steps != self._progress.steps_left():
            raise MillraceError(
                f"This dataset has a length of {self.steps}, and the loader's next pass has "
                f"{self._progress.steps_left()} batches. After a state is restored within an epoch, make one dataset "
                "for the rest of that epoch and, when that is done, another for the later epochs."
            )
        self._pass = _Pass(iteration, self._progress.place)
        return np.int64(iteration)

    def read(self, iteration: int) -> list[Any]:
        """A receipt for each batch of the next piece, and its arrays. After the last there are no receipts."""
        own = self._pass
        if own.iteration != iteration:
            # An abandoned iterator may still be prefetching. The loader refuses it, and it must take no other's piece.
            own = _Pass(int(iteration), own.place)
        if not own.waiting:
            try:
                own.waiting += self._pieces.read(self._progress, own.iteration, own.place)
            except StopIteration:
                return [np.zeros((0, 3)), *(np.zeros(0, dtype.as_numpy_dtype) for dtype in self._pieces.types)]
            own.place = self._progress.feed.plan.after(own.place, sum(piece.batches for piece in own.waiting))
        piece = own.waiting.popleft()
        return [np.full((piece.batches, 3), (iteration, piece.rows, perf_counter())), *piece.arrays]

    def hand_over(self, receipt: NDArray[np.float64]) -> bool:
        """The trainer can have waited only for a batch that was read after it got the one before."""
        iteration, rows, read_at = receipt.tolist()
        self._progress.hand_over(int(iteration), int(rows), max(0.0, read_at - self._pass.handed_at))
        self._pass.handed_at = perf_counter()
        return True


def pipeline(loader: Loader, pieces: Pieces, finish: Callable[[Any], Any]) -> tf.data.Dataset:
    """`finish` rearranges a batch's tensors."""
    source = _Source(loader, pieces)
    plain = tf.autograph.experimental.do_not_convert

    def build(receipts: tf.Tensor, *tensors: tf.Tensor) -> Any:
        receipts = tf.ensure_shape(receipts, [None, 3])
        built = pieces.build(iter(tensors), tf.shape(receipts)[0], tf.cast(receipts[0, 1], tf.int32))
        return receipts if pieces.stacked else receipts[0], built

    def one_pass(iteration: tf.Tensor) -> tf.data.Dataset:
        data = tf.data.Dataset.from_tensors(iteration).repeat()
        data = data.map(plain(lambda it: tuple(tf.numpy_function(source.read, [it], [tf.float64, *pieces.types]))))
        data = data.take_while(plain(lambda receipts, *_: tf.size(receipts) > 0)).map(plain(build))
        if pieces.stacked:
            data = data.prefetch(_PIECES_AHEAD).unbatch()
        data = data.prefetch(_BATCHES_AHEAD)
        data = data.filter(plain(lambda receipt, _: _call(source.hand_over, [receipt], tf.bool)))
        return data.map(plain(lambda _, batch: finish(batch)))

    begun = tf.data.Dataset.range(1).map(plain(lambda _: _call(source.begin, [], tf.int64)))
    length = tf.data.INFINITE_CARDINALITY if source.steps is None else source.steps
    batches = begun.flat_map(plain(one_pass)).apply(tf.data.experimental.assert_cardinality(length))
    return batches.with_options(_options())


def _call(function: Callable[..., Any], arguments: list[tf.Tensor], result: tf.DType) -> tf.Tensor:
    value = tf.numpy_function(function, arguments, result)
    value.set_shape([])
    return value


def _options() -> tf.data.Options:
    options = tf.data.Options()
    # Keras makes an iterator after each epoch that it never uses.
    options.experimental_warm_start = False
    # Either would take batches before the trainer asks for them.
    options.experimental_optimization.inject_prefetch = False
    options.experimental_optimization.map_parallelization = False
    # The loader has taken its rank's share already.
    options.experimental_distribute.auto_shard_policy = tf.data.experimental.AutoShardPolicy.OFF
    return options
