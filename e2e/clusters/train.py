"""One rank of a PyTorch training that can be started again: train.py FOLDER RANK SOURCE [STEP ...]

SOURCE is a server's address, or a dataset to read locally. At each STEP it makes the file FOLDER/at-STEP-RANK, and
waits for FOLDER/go-STEP.
"""

import json
import os
import sys
from pathlib import Path

import millrace
import millrace.torch
import torch
from processes import wait_for

EPOCHS, RANKS, WIDTH, CHECKPOINT_STEPS = 6, 2, 1024, 25


def main(folder: Path, rank: int, source: str, stops: set[int]) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    meeting = f"file://{folder / os.environ['MEETING']}"
    torch.distributed.init_process_group("gloo", meeting, rank=rank, world_size=RANKS)
    model = torch.nn.parallel.DistributedDataParallel(torch.nn.Linear(WIDTH, 1))
    optimizer = torch.optim.SGD(model.parameters(), lr=1e-4, momentum=0.9)
    if source.startswith("grpc"):
        loader = millrace.Loader.connect(source, timeout=240)
    else:
        loader = millrace.Loader(source, batch_size=64, shuffle=True, seed=3, shuffle_memory="4mb")
    checkpoint = folder / "checkpoint.pt"
    parts = {"model": model, "optimizer": optimizer, "loader": loader}
    if checkpoint.exists():
        for name, state in torch.load(checkpoint).items():
            parts[name].load_state_dict(state)
    with loader:
        while loader.epoch < EPOCHS:
            for batch in millrace.torch.Dataset(loader):
                optimizer.zero_grad()
                torch.nn.functional.mse_loss(model(batch["x"])[:, 0], batch["y"]).backward()
                optimizer.step()
                if rank == 0 and loader.step % CHECKPOINT_STEPS == 0:
                    torch.save({name: part.state_dict() for name, part in parts.items()}, checkpoint)
                if loader.step in stops:
                    (folder / f"at-{loader.step}-{rank}").touch()
                    wait_for("the test lets it go on", (folder / f"go-{loader.step}").exists)
    weights = torch.nn.utils.parameters_to_vector(model.parameters()).tolist()
    (folder / f"result-{rank}.json").write_text(json.dumps({"steps": loader.step, "weights": weights}))
    torch.distributed.destroy_process_group()


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3], {int(step) for step in sys.argv[4:]})
