"""Ranks, Java, the host's limits and the options, none of which needs a JVM."""

import datetime
import json
import os

import numpy as np
import pytest
from millrace import Loader, MillraceError, MillraceWarning
from millrace.internal.jvm.host import Host, find_host
from millrace.internal.jvm.java import find_java
from millrace.internal.jvm.sizing import MB, Demand, size_loader
from millrace.internal.jvm.storage import Storage
from millrace.internal.options import option_texts
from millrace.internal.ranks import find_ranks
from millrace.internal.stats import Clock

GB = 1024 * MB
CLUSTER = {"chief": ["a:1"], "worker": ["b:1", "b:2"], "ps": ["b:3"]}


def tf_config(kind, index):
    return {"TF_CONFIG": json.dumps({"cluster": CLUSTER, "task": {"type": kind, "index": index}})}


@pytest.mark.parametrize(
    ("environment", "expected"),
    [
        ({}, (0, 1, 1)),
        ({"RANK": "5", "WORLD_SIZE": "8", "LOCAL_WORLD_SIZE": "4"}, (5, 8, 4)),
        ({"RANK": "5", "WORLD_SIZE": "8", "MASTER_ADDR": "far"}, (5, 8, 1)),
        ({"HOROVOD_RANK": "1", "HOROVOD_SIZE": "4", "HOROVOD_LOCAL_SIZE": "2"}, (1, 4, 2)),
        ({"OMPI_COMM_WORLD_RANK": "2", "OMPI_COMM_WORLD_SIZE": "3"}, (2, 3, 3)),
        ({"PMI_RANK": "1", "PMI_SIZE": "2", "RANK": "3", "WORLD_SIZE": "4"}, (3, 4, 4)),
        (tf_config("worker", 1), (2, 3, 2)),
        (tf_config("evaluator", 0), (0, 1, 1)),
    ],
)
def test_ranks_come_from_the_launcher(monkeypatch, environment, expected):
    monkeypatch.setattr(os, "environ", environment)
    assert find_ranks(None, None) == expected


def test_given_ranks_win_with_a_warning_and_half_of_them_is_refused(monkeypatch):
    monkeypatch.setattr(os, "environ", {"RANK": "1", "WORLD_SIZE": "2"})
    assert find_ranks(None, 2)[:2] == (1, 2)
    with pytest.warns(MillraceWarning, match="rank 0 of 2.*rank 1 of 2"):
        assert find_ranks(0, 2)[:2] == (0, 2)
    with pytest.raises(ValueError, match="also set rank"):
        find_ranks(None, 4)


def test_a_missing_or_old_java_says_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setattr(os, "environ", {"PATH": str(tmp_path / "bin")})
    with pytest.raises(MillraceError, match="no java in the PATH.*openjdk-17"):
        find_java()
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/java").write_text("#!/bin/sh\necho 'openjdk version \"1.8.0_402\"' >&2\n")
    (tmp_path / "bin/java").chmod(0o755)
    with pytest.raises(MillraceError, match="is Java 8.*openjdk-17"):
        find_java()


@pytest.mark.parametrize(
    ("own", "files"),
    [
        ("0::/job/step", {"job/memory.max": GB, "job/step/memory.max": "max", "cpu.max": "50000 100000"}),
        (
            "4:memory:/docker/x\n3:cpu,cpuacct:/docker/x",
            {"memory/memory.limit_in_bytes": GB, "cpu,cpuacct/cpu.cfs_quota_us": 1, "cpu,cpuacct/cpu.cfs_period_us": 1},
        ),
    ],
)
def test_a_container_limits_the_host(tmp_path, own, files):
    for name, text in {"proc/self/cgroup": own, **{f"sys/fs/cgroup/{name}": files[name] for name in files}}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert find_host(tmp_path) == (1, GB)


def test_ranks_share_the_host_and_readers_give_way_to_memory():
    default = Demand(64 * MB, None, None, None)
    assert size_loader(default, 0, Host(32, 256 * GB), 8).readers == 4
    tight = size_loader(default, 0, Host(32, 8 * GB), 8)
    assert 1 <= tight.readers < 4
    assert 8 * tight.heap < 6 * GB
    assert size_loader(default, 4 * GB, Host(32, 24 * GB), 1).readers == 1


def test_what_cannot_fit_is_refused_with_the_setting_to_change(uneven):
    with pytest.raises(MillraceError, match="shared by 2 ranks.*lower batch_size"):
        size_loader(Demand(64 * MB, None, None, None), 4 * GB, Host(8, 24 * GB), 2)
    with pytest.raises(MillraceError, match="heap is 300 MB.*parallelism or shuffle_memory"):
        Loader(uneven, heap="300mb", parallelism=4)


def test_python_values_become_the_text_of_options():
    given = {
        "shape": {"a": (None, 5)},
        "window_offsets": {"b": range(3)},
        "window_max_gap": datetime.timedelta(seconds=1),
        "shuffle": np.True_,
        "columns": {"y", "x,z"},
        "where": None,
    }
    assert option_texts(given) == {
        "shape": {"a": "?x5"},
        "window_offsets": {"b": "0,1,2"},
        "window_max_gap": "1000000us",
        "shuffle": "true",
        "columns": ["x,z", "y"],
    }


def test_a_mistaken_storage_option_is_named_without_its_value():
    with pytest.raises(ValueError, match="'secret_key'") as error:
        Storage(["s3://bucket/data"], {"secret_key": "hush"})
    assert "hush" not in str(error.value)


@pytest.mark.parametrize(
    ("worked", "feed", "transform", "share", "limit"),
    [
        (99, 1, 0, 0.01, "trainer"),
        (1, 0.9, 0, 0.5, "storage"),
        (1, 0.1, 0.8, 0.5, "transform"),
        (3, 0.1, 0, 0.25, "python"),
    ],
)
def test_the_limit_is_what_most_of_the_wait_went_to(worked, feed, transform, share, limit):
    clock = Clock()
    clock.count(10, 0, 5)
    clock.feed, clock.transform = feed, transform
    clock.count(10, worked, 1)
    stats = clock.stats("storage")
    assert (stats.waiting_share, stats.limit, stats.first_batch_seconds) == (share, limit, 5)
