"""One rank, and a server that is stalled, killed, or given bad files."""

import itertools
import re
import time
from pathlib import Path

import pytest
from millrace import DatasetError, Loader, MillraceError
from servers import Served, ids, wait_for, write

ROWS, WIDTH = 4000, 2048
OPTIONS = ["--batch-size", 100, "--shuffle-memory", "4mb", "--parallelism", 2]
EPOCH = [list(range(first, first + 100)) for first in range(0, ROWS, 100)]


@pytest.fixture
def data(tmp_path):
    (tmp_path / "data").mkdir()
    write(tmp_path / "data/0.parquet", 0, ROWS, WIDTH)
    return tmp_path / "data"


def bytes_read(process):
    return int(re.search(r"rchar: (\d+)", Path(f"/proc/{process.pid}/io").read_text())[1])


def test_a_stalled_trainer_stops_an_endless_job_in_a_small_heap_and_a_bad_file_is_named(tmp_path, data):
    with (
        Served(tmp_path / "log", data, *OPTIONS, java="-Xmx160m -XX:MaxDirectMemorySize=112m") as server,
        Loader.connect(server.address, epochs=-1, timeout=120) as loader,
    ):
        batches = iter(loader)
        had = ids([next(batches)])
        began, seen = bytes_read(server.process), {}

        def has_stopped():
            read = bytes_read(server.process) - began
            assert read < 200 << 20
            return time.monotonic() - seen.setdefault(read >> 20, time.monotonic()) > 1

        wait_for(has_stopped)
        had += ids(itertools.islice(batches, 10 * len(EPOCH) - 1))
        assert had == 10 * EPOCH
        assert server.starts() == 1

        whole = (data / "0.parquet").read_bytes()
        (data / "0.parquet").write_bytes(whole[: len(whole) // 2])
        with pytest.raises(DatasetError, match="0.parquet"):
            for batch in itertools.islice(batches, 20 * len(EPOCH)):
                had += ids([batch])
        (data / "0.parquet").write_bytes(whole)
        had += ids(itertools.islice(batches, len(EPOCH)))
        assert had == (EPOCH * 32)[: len(had)]


def test_a_loader_outlasts_its_server_and_keeps_to_its_own_files(tmp_path, data):
    log = tmp_path / "log"
    with Served(log, data, *OPTIONS) as first, Loader.connect(first.address, epochs=-1, timeout=120) as loader:
        batches = iter(loader)
        had = ids(itertools.islice(batches, 5))
        first.kill()
        write(data / "1.parquet", ROWS, 100, WIDTH)
        with Served(log, data, *OPTIONS, port=first.port):
            had += ids(itertools.islice(batches, 8 * len(EPOCH) - 5))
        assert had == 8 * EPOCH
        assert "Passing over 1.parquet" in log.read_text()
        with (
            Served(log, data, *OPTIONS, "--world-size", 2, port=first.port),
            pytest.raises(MillraceError, match="started again with another batch-size, world-size"),
        ):
            ids(itertools.islice(batches, 20 * len(EPOCH)))
