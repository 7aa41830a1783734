"""The cores and the memory that this process may use: the machine's, or its container's if those are less."""

import math
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple


class Host(NamedTuple):
    cores: int
    memory: int


def find_host(system: Path = Path("/")) -> Host:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    for group in _control_groups(system):
        memory = min([memory, *_numbers(group / "memory.max"), *_numbers(group / "memory.limit_in_bytes")])
        quota = _numbers(group / "cpu.max", group / "cpu.cfs_quota_us", group / "cpu.cfs_period_us")
        if len(quota) == 2:
            cores = min(cores, math.ceil(quota[0] / quota[1]))
    return Host(cores, memory)


def _control_groups(system: Path) -> Iterator[Path]:
    """The process's own groups and all above them, since Slurm and systemd set their limits on a parent."""
    for line in _text(system / "proc/self/cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        own = Path(path.lstrip("/"))
        for group in (own, *own.parents):
            yield system / "sys/fs/cgroup" / controllers / group


def _numbers(*files: Path) -> list[int]:
    """Leaves out "max" and -1, which stand for no limit."""
    return [int(word) for file in files for word in _text(file).split() if word.isdecimal()]


def _text(file: Path) -> str:
    try:
        return file.read_text()
    except OSError:
        return ""
