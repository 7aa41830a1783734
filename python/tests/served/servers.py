"""Starts `millrace serve`, and says what it should give."""

import os
import subprocess
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

ROOT = Path(__file__).resolve().parents[3]
LAUNCHER = ROOT / "bin/millrace"


def words(*given):
    return [str(word) for word in given]


def write(file, first, rows, width=2):
    """`x` is the id, so many times."""
    ids = np.arange(first, first + rows)
    x = pa.FixedSizeListArray.from_arrays(ids.astype(np.float32).repeat(width), width)
    table = pa.table({"id": ids, "x": x, "word": [str(i) for i in ids]})
    pq.write_table(table, file, row_group_size=-(-rows // 8), compression="none", use_dictionary=False)


def exported(data, options, ranks):
    """The ids of each rank's batches, by `millrace export`."""
    stream = subprocess.run(words(LAUNCHER, "export", data, "-", *options), stdout=subprocess.PIPE, check=True).stdout
    batches = [batch["id"].to_pylist() for batch in pa.ipc.open_stream(stream)]
    return [batches[rank::ranks] for rank in range(ranks)]


def ids(batches):
    return [batch["id"].tolist() for batch in batches]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


class Served:
    """A server, whose messages go to `log`."""

    def __init__(self, log, *arguments, port=0, java=""):
        self.log = log
        options = f"{os.environ.get('MILLRACE_JAVA_OPTS', '')} -Djava.io.tmpdir={log.parent} {java}"
        with open(log, "ab") as messages:
            self.process = subprocess.Popen(
                words(LAUNCHER, "serve", *arguments, "--port", port),
                stdout=subprocess.PIPE,
                stderr=messages,
                text=True,
                env=os.environ | {"MILLRACE_JAVA_OPTS": options},
            )
        self.address = self.process.stdout.readline().strip()
        assert self.address, log.read_text()
        self.port = int(self.address.rsplit(":", 1)[1])

    def starts(self):
        return self.log.read_text().count("Starting the job")

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        if self.process.returncode is None:
            self.kill()
