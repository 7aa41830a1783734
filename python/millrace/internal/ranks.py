"""Finds which rank of how many this process is. It looks at no framework that the user has not imported."""

import json
import os
import sys
from typing import Any, NamedTuple

from millrace.internal.errors import MillraceError, warn
from millrace.internal.options import whole

# The innermost launcher comes first: torchrun may itself be started by mpirun, once on each host.
_LAUNCHERS = (
    ("RANK", "WORLD_SIZE", "LOCAL_WORLD_SIZE"),
    ("HOROVOD_RANK", "HOROVOD_SIZE", "HOROVOD_LOCAL_SIZE"),
    ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE"),
    ("MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", "MV2_COMM_WORLD_LOCAL_SIZE"),
    ("PMI_RANK", "PMI_SIZE", "MPI_LOCALNRANKS"),
)


class Ranks(NamedTuple):
    rank: int
    world_size: int
    on_host: int


class _Found(NamedTuple):
    source: str
    rank: int
    world_size: int
    on_host: int | None = None


def find_ranks(rank: Any, world_size: Any) -> Ranks:
    """Takes what the user gave, and the rest from the surroundings."""
    rank = None if rank is None else whole("rank", rank, 0)
    world_size = None if world_size is None else whole("world_size", world_size, 1)
    if rank is None:
        _refuse_data_loader_workers()
    found = _from_torch() or _from_launcher() or _from_tf_config()
    if world_size is None:
        world_size = found.world_size if found else 1
    if rank is None:
        if world_size > 1 and (found is None or found.world_size != world_size):
            raise ValueError(f"world_size is {world_size}, so also set rank. No launcher has started so many ranks.")
        rank = found.rank if found and world_size > 1 else 0
    if rank >= world_size:
        raise ValueError(f"rank is {rank}, so world_size must be more than that, and it is {world_size}.")
    if found and (found.rank, found.world_size) != (rank, world_size):
        warn(
            f"The loader reads as rank {rank} of {world_size}, as it was told, but by {found.source} this process is "
            f"rank {found.rank} of {found.world_size}. Processes may get the same rows, and some rows may reach none."
        )
    return Ranks(rank, world_size, _on_host(found))


def _refuse_data_loader_workers() -> None:
    data = sys.modules.get("torch.utils.data")
    worker = data.get_worker_info() if data else None
    if worker is not None and worker.num_workers > 1:
        raise MillraceError(
            f"Each of the DataLoader's {worker.num_workers} workers would give every row. Use num_workers=0: a Loader "
            "reads in parallel by itself, and runs transform= in threads."
        )


def _from_torch() -> _Found | None:
    distributed = sys.modules.get("torch.distributed")
    if distributed is None or not (distributed.is_available() and distributed.is_initialized()):
        return None
    return _Found("torch.distributed", distributed.get_rank(), distributed.get_world_size())


def _from_launcher() -> _Found | None:
    for rank, size, _ in _LAUNCHERS:
        if os.environ.get(rank) and os.environ.get(size):
            return _Found(f"{rank} and {size}", _number(rank), _number(size))
    return None


def _from_tf_config() -> _Found | None:
    """The chief and the workers train. An evaluator or a parameter server is no rank."""
    try:
        config = json.loads(os.environ.get("TF_CONFIG") or "{}")
        cluster, task = config.get("cluster", {}), config.get("task", {})
        hosts = {
            (kind, index): address.rsplit(":", 1)[0]
            for kind in ("chief", "master", "worker")
            for index, address in enumerate(cluster.get(kind, []))
        }
        if not hosts or task.get("type") not in ("chief", "master", "worker"):
            return None
        own = (task["type"], int(task.get("index", 0)))
        return _Found("TF_CONFIG", list(hosts).index(own), len(hosts), list(hosts.values()).count(hosts[own]))
    except (ValueError, TypeError, AttributeError) as error:
        raise ValueError(f"TF_CONFIG does not describe a cluster with this task in it: {error}") from None


def _on_host(found: _Found | None) -> int:
    for _, _, local in _LAUNCHERS:
        if os.environ.get(local):
            return max(1, _number(local))
    if found is None:
        return 1
    all_here = os.environ.get("MASTER_ADDR", "localhost") in ("localhost", "127.0.0.1", "::1")
    # Where nothing names another host, as under torch.multiprocessing.spawn, all ranks are taken to be here.
    return found.on_host or (min(found.world_size, 8) if all_here else 1)


def _number(variable: str) -> int:
    text = os.environ[variable]
    if not text.strip().isdecimal():
        raise ValueError(f"The environment variable {variable} is {text!r}, and must be a whole number.")
    return int(text)
