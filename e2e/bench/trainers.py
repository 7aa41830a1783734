"""Trains a small model on `tabular` in PyTorch and in Keras: from a Loader, and from the same batches held in memory.

Exits 1 if an epoch from the Loader takes more than 1.2 times as long.
"""

import argparse
import multiprocessing
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow.parquet as pq
from compare import ROOT, prepare

sys.path.insert(0, str(ROOT / "python"))

from millrace import Loader, transforms  # noqa: E402

MOST_TIMES_AS_LONG = 1.2
BATCH, BUCKETS, EMBEDDING, HIDDEN = 512, 1_000, 8, (128, 64)
LABEL = "n0"
NUMBERS = [f"x{i}" for i in range(20)] + [f"n{i}" for i in range(1, 10)]
STRINGS = [f"s{i}" for i in range(6)]
# The readers run ahead into the next epoch, and that must not be charged to an epoch from memory.
SETTLING_SECONDS = 1


class Trainer(NamedTuple):
    """`epoch` trains on either source, and returns the steps that it took."""

    epoch: Callable[[Any], int]
    streamed: Any
    held: Any


def open_loader(dataset: Path, *more: transforms.Transform) -> Loader:
    steps = [transforms.stack("numbers", "float32", *NUMBERS), transforms.cast("float32", LABEL), *more]
    # One reader is several times as fast as the trainer, and leaves it a core.
    columns = [LABEL, *NUMBERS, *STRINGS]
    return Loader(dataset, columns=columns, batch_size=BATCH, shuffle=True, transforms=steps, parallelism=1)


def pytorch(loader: Loader, threads: int | None) -> Trainer:
    import millrace.torch
    import torch

    if threads:
        torch.set_num_threads(threads)
    embeddings = torch.nn.ModuleList(torch.nn.Embedding(BUCKETS, EMBEDDING) for _ in STRINGS)
    layers, width = torch.nn.Sequential(), len(NUMBERS) + EMBEDDING * len(STRINGS)
    for size in HIDDEN:
        layers.extend([torch.nn.Linear(width, size), torch.nn.ReLU()])
        width = size
    layers.append(torch.nn.Linear(width, 1))
    optimizer = torch.optim.Adam([*embeddings.parameters(), *layers.parameters()])

    def epoch(batches: Any) -> int:
        steps = 0
        for batch in batches:
            embedded = [embedding(batch[name]) for name, embedding in zip(STRINGS, embeddings, strict=True)]
            predicted = layers(torch.cat([batch["numbers"], *embedded], 1))
            optimizer.zero_grad()
            torch.nn.functional.mse_loss(predicted[:, 0], batch[LABEL]).backward()
            optimizer.step()
            steps += 1
        return steps

    streamed = millrace.torch.Dataset(loader)
    return Trainer(epoch, streamed, [{name: tensor.clone() for name, tensor in batch.items()} for batch in streamed])


def keras_(loader: Loader, threads: int | None) -> Trainer:
    import keras
    import millrace.tensorflow
    import tensorflow as tf

    if threads:
        tf.config.threading.set_intra_op_parallelism_threads(threads)
    inputs = {name: keras.Input((), dtype="string", name=name) for name in STRINGS}
    embedded = [keras.layers.Embedding(BUCKETS, EMBEDDING)(keras.layers.Hashing(BUCKETS)(s)) for s in inputs.values()]
    inputs["numbers"] = keras.Input((len(NUMBERS),), name="numbers")
    hidden = keras.layers.Concatenate()([inputs["numbers"], *embedded])
    for size in HIDDEN:
        hidden = keras.layers.Dense(size, activation="relu")(hidden)
    model = keras.Model(inputs, keras.layers.Dense(1)(hidden))
    model.compile("adam", "mse")

    def epoch(batches: Any) -> int:
        before = int(model.optimizer.iterations)
        model.fit(batches, verbose=0, shuffle=False)
        return int(model.optimizer.iterations) - before

    streamed = millrace.tensorflow.dataset(loader, label=LABEL)
    held = streamed.cache()
    held.reduce(0, lambda count, _: count + 1)
    return Trainer(epoch, streamed, held)


def measure(framework: str, dataset: Path, rounds: int, threads: int | None) -> list[tuple[float, float]]:
    """The seconds of an epoch from memory and of one from the loader, for each round."""
    rows = sum(pq.read_metadata(file).num_rows for file in dataset.glob("*.parquet"))
    in_torch = framework == "pytorch"
    with open_loader(dataset, *[transforms.hash(BUCKETS, *STRINGS)] * in_torch) as loader:
        trainer = (pytorch if in_torch else keras_)(loader, threads)
        trainer.epoch(trainer.held[:200] if in_torch else trainer.held.take(200))

        def seconds(batches: Any) -> float:
            time.sleep(SETTLING_SECONDS)
            began = time.perf_counter()
            steps = trainer.epoch(batches)
            taken = time.perf_counter() - began
            if steps != -(-rows // BATCH):
                raise RuntimeError(f"An epoch of {rows} rows took {steps} steps.")
            return taken

        times = [(seconds(trainer.held), seconds(trainer.streamed)) for _ in range(rounds)]
        print(
            framework, [f"{held:.2f} s, {streamed:.2f} s" for held, streamed in times], loader.stats(), file=sys.stderr
        )
        if loader.stats().rows != rows * (1 + rounds):
            raise RuntimeError(f"{1 + rounds} epochs of {rows} rows were due from the loader: {loader.stats()}")
        return times


def main() -> int:
    parser = argparse.ArgumentParser(prog="e2e/benchmark trainers", description=__doc__)
    parser.add_argument("--data", type=Path, default=ROOT / ".build/workloads", help="where the workloads are kept")
    parser.add_argument("--only", choices=["pytorch", "keras"], help="one framework in place of both")
    parser.add_argument("--rounds", type=int, default=3, help="the pairs of epochs, of which the median counts")
    parser.add_argument("--threads", type=int, help="the threads within an operation, in place of the framework's own")
    args = parser.parse_args()
    dataset, ratios = prepare(args.data, "tabular"), []
    print("| Framework | From memory, s | From the Loader, s | Ratio | Target |\n|---|---|---|---|---|")
    for framework in [args.only] if args.only else ["pytorch", "keras"]:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            times = process.submit(measure, framework, dataset, args.rounds, args.threads).result()
        held, streamed = (statistics.median(side) for side in zip(*times, strict=True))
        ratios.append(statistics.median(streamed / held for held, streamed in times))
        target = f"{'MISSES ' * (ratios[-1] > MOST_TIMES_AS_LONG)}at most {MOST_TIMES_AS_LONG}"
        print(f"| {framework} | {held:.1f} | {streamed:.1f} | {ratios[-1]:.2f} | {target} |", flush=True)
    return 0 if max(ratios) <= MOST_TIMES_AS_LONG else 1


if __name__ == "__main__":
    sys.exit(main())
