"""Trains a model in two processes, on data that it makes. Kill it and run it again, and it goes on where it last saved.

usage: python torch_distributed.py FOLDER      (needs millrace and torch)
"""

import os
import sys
import tempfile
from pathlib import Path

import millrace.torch
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import torch
import torch.distributed as dist
from millrace import Loader, transforms

RANKS, EPOCHS, SAVE_EVERY = 2, 2, 50
CITIES = ["Lagos", "Lima", "Osaka", "Oslo"]


def write_data(file: Path) -> None:
    """The row groups hold 5,000, 5,000, 5,000 and 7 rows, and still each rank takes the same number of steps."""
    random = np.random.default_rng(0)
    x, city = random.standard_normal((2, 15_007)), random.integers(len(CITIES), size=15_007)
    table = pa.table({"x0": x[0], "x1": x[1], "city": np.take(CITIES, city), "price": 2 * x[0] - x[1] + city})
    pq.write_table(table, file.with_suffix(".partial"), row_group_size=5_000)
    file.with_suffix(".partial").replace(file)


class Model(torch.nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.city = torch.nn.Embedding(len(CITIES), 4)
        self.layers = torch.nn.Sequential(torch.nn.Linear(6, 16), torch.nn.ReLU(), torch.nn.Linear(16, 1))

    def forward(self, x: torch.Tensor, city: torch.Tensor) -> torch.Tensor:
        return self.layers(torch.cat([x, self.city(city)], 1))[:, 0]


def train(rank: int, folder: Path, meeting: str) -> None:
    dist.init_process_group("gloo", meeting, rank=rank, world_size=RANKS)
    torch.set_num_threads(1)
    torch.manual_seed(0)
    model = torch.nn.parallel.DistributedDataParallel(Model())
    optimizer = torch.optim.SGD(model.parameters(), lr=0.005, momentum=0.9)
    steps = [
        transforms.stack("x", "float32", "x0", "x1"),
        transforms.lookup(CITIES, "city"),
        transforms.cast("float32", "price"),
    ]
    # The loader finds its rank and the world size from torch.distributed.
    with Loader(folder / "data.parquet", batch_size=16, shuffle=True, last_batch="drop", transforms=steps) as loader:
        dataset = millrace.torch.Dataset(loader)
        parts, checkpoint = {"model": model.module, "optimizer": optimizer, "data": dataset}, folder / "checkpoint.pt"
        if checkpoint.exists():
            for name, state in torch.load(checkpoint).items():
                parts[name].load_state_dict(state)
        print(f"rank {rank} starts at step {loader.step} of {EPOCHS * len(dataset)}\n", end="", flush=True)

        while loader.epoch < EPOCHS:
            for batch in dataset:
                loss = torch.nn.functional.mse_loss(model(batch["x"], batch["city"]), batch["price"])
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
                # The loader's state is the same on every rank, so one saves it.
                if rank == 0 and loader.step % SAVE_EVERY == 0:
                    torch.save({name: part.state_dict() for name, part in parts.items()}, folder / "partial.pt")
                    (folder / "partial.pt").replace(checkpoint)
                    print(f"saved step {loader.step}, loss {loss.item():.4f}", flush=True)
    if rank == 0:
        torch.save(model.module.state_dict(), folder / "model.pt")
    dist.destroy_process_group()


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "data.parquet").exists():
        write_data(folder / "data.parquet")
    os.environ.setdefault("GLOO_SOCKET_IFNAME", "lo0" if sys.platform == "darwin" else "lo")
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        torch.multiprocessing.spawn(train, (folder, Path(scratch, "meeting").resolve().as_uri()), RANKS)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
