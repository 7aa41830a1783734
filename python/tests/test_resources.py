"""Memory stays valid while it is held, and nothing outlives a loader."""

import gc
import json
import os
import pickle
import tempfile
import threading
from pathlib import Path

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from millrace import Loader, MillraceError
from processes import has_ended, jvms, python, until


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """40 MB, in which every value of five tensors is the row's id."""
    folder = tmp_path_factory.mktemp("large")
    ids = np.arange(10_000)
    x = pa.FixedSizeListArray.from_arrays(ids.astype(np.float32).repeat(200), 200)
    pq.write_table(pa.table({"id": ids, **dict.fromkeys("xabcd", x)}), folder / "a.parquet", row_group_size=1000)
    return folder


def is_whole(batch):
    return all((batch[name] == batch["id"][:, None]).all() for name in "xabcd")


def mappings():
    lines = [line for line in Path("/proc/self/maps").read_text().splitlines() if "memfd:millrace" in line]
    return [range(*(int(end, 16) for end in line.split()[0].split("-"))) for line in lines]


def is_shared(batch):
    return any(batch["x"].ctypes.data in mapping for mapping in mappings())


def test_arrays_stay_valid_while_held_and_the_socket_takes_what_does_not_fit(large):
    with Loader(
        large, batch_size=100, shuffle=True, shuffle_memory="4mb", shared_memory="64mb", parallelism=2
    ) as loader:
        assert all(is_shared(batch) and is_whole(batch) for _ in range(3) for batch in loader)
        held = [batch for _ in range(3) for batch in loader]
        assert {is_shared(batch) for batch in held} == {True, False}
        assert all(is_whole(batch) for batch in loader)
    assert all(is_whole(batch) for batch in held)
    assert sorted(np.concatenate([batch["id"] for batch in held])) == sorted([*range(10_000)] * 3)
    with pytest.raises(MillraceError, match="closed"):
        iter(loader)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fork_is_refused_keeps_its_arrays_and_leaves_the_parent_alone(large):
    with Loader(large, batch_size=100, shuffle=True) as loader:
        with pytest.raises(TypeError, match="num_workers=0"):
            pickle.dumps(loader)
        batches = iter(loader)
        batch = next(batches)
        parent_is_through, tell = os.pipe()
        if (child := os.fork()) == 0:
            status = 1
            try:
                with pytest.raises(MillraceError, match="forked"):
                    next(batches)
                loader.close()
                os.read(parent_is_through, 1)
                status = 0 if is_shared(batch) and is_whole(batch) else 2
            finally:
                os._exit(status)
        del batch
        rows = sum(len(batch["id"]) for epoch in (batches, loader) for batch in epoch)
        os.write(tell, b".")
        assert os.waitpid(child, 0)[1] == 0
        assert rows + sum(len(batch["id"]) for batch in loader) == 29_900
    os.close(tell)
    os.close(parent_is_through)


def test_closing_or_dropping_loaders_leaves_nothing_behind(uneven, tmp_path, monkeypatch, request):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    def use(turn):
        loader = Loader(uneven, batch_size=10, transform=dict if turn % 2 else None)
        if turn % 3:
            next(iter(loader))
        if turn % 4:
            loader.close()

    def resources():
        own = psutil.Process()
        return (
            own.children(),
            own.num_threads(),
            own.num_fds(),
            mappings(),
            os.listdir("/dev/shm"),
            os.listdir(tmp_path),
        )

    use(1)
    gc.collect()
    before = resources()
    for turn in range(request.config.getoption("loaders")):
        use(turn)
    assert resources() == before
    assert os.listdir(tmp_path) == []


def test_close_ends_the_wait_of_another_thread(uneven):
    before, errors = jvms(), []
    loader = Loader(uneven)
    for jvm in set(jvms()) - set(before):
        jvm.suspend()
    loader.set_epoch(1)
    batches = iter(loader)

    def wait():
        with pytest.raises(MillraceError, match="closed") as error:
            next(batches)
        errors.append(error)

    thread = threading.Thread(target=wait)
    thread.start()
    loader.close()
    thread.join(60)
    assert errors


@pytest.mark.parametrize("end", ["exit", "kill"])
def test_the_jvm_and_its_files_go_with_python(uneven, tmp_path, end):
    code = """
        import os, sys, time, millrace
        loader = millrace.Loader(sys.argv[1])
        next(iter(loader))
        if os.fork() == 0:  # It keeps the socket open.
            time.sleep(100)
            os._exit(0)
        print(flush=True)
        sys.stdin.read()
    """
    with python(code, uneven, env=os.environ | {"TMPDIR": str(tmp_path)}) as trainer:
        trainer.stdout.readline()
        (jvm,) = jvms(trainer.pid)
        (fork,) = set(psutil.Process(trainer.pid).children()) - {jvm}
        try:
            assert {connection.laddr.ip.removeprefix("::ffff:") for connection in jvm.net_connections()} <= {
                "127.0.0.1"
            }
            assert [oct(folder.stat().st_mode)[-3:] for folder in tmp_path.iterdir()] == ["700"]
            trainer.kill() if end == "kill" else trainer.stdin.close()
            until(lambda: has_ended(jvm))
        finally:
            fork.kill()
    assert os.listdir(tmp_path) == []


def test_importing_starts_nothing_and_imports_no_framework():
    code = """
        import json, os, sys
        def state():
            return dict(os.environ), len(os.listdir("/proc/self/task")), len(os.listdir("/proc/self/fd"))
        before = state()
        import millrace
        bare = [state() == before, "numpy" in sys.modules]
        from millrace import Loader, write
        print(json.dumps([bare, list({"torch", "tensorflow", "pandas", "pyspark"} & set(sys.modules))]))
    """
    assert json.loads(python(code).communicate()[0]) == [[True, False], []]
