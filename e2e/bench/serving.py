"""Measures `millrace serve` into a Python loop, beside bare Flight streams of the same batches, and then stalls it.

The server reads, decodes and shuffles `wide`; the bare servers send batches that they hold in memory. All run on this
machine, one after another. A rate is the median of the passes after those that warm up. Exits 1 if a target is missed.
"""

import argparse
import contextlib
import itertools
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from compare import HERE, ROOT, WORKERS, prepare
from pyarrow import flight

sys.path += [str(ROOT / "e2e/clusters"), str(ROOT / "python")]
import components  # noqa: E402
from millrace import Loader  # noqa: E402

BATCH, BARE_BATCHES = 512, 16
WARM_PASSES, PASSES = 4, 7
SHARE_OF_BARE = 0.6
STALL_SECONDS, LEVEL = 20, 1.05


@contextlib.contextmanager
def server(*command: object) -> Iterator[tuple[str, int]]:
    """The address that it prints, and its process id."""
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout is not None
            yield process.stdout.readline().strip(), process.pid
        finally:
            process.terminate()


def rate(rows: int, one_pass: Callable[[], None]) -> float:
    seconds = []
    for _ in range(WARM_PASSES + PASSES):
        began = time.perf_counter()
        one_pass()
        seconds.append(time.perf_counter() - began)
    return rows / statistics.median(seconds[WARM_PASSES:])


def bare(rows: int, *command: object) -> float:
    with server(*command) as (address, _):
        stream = flight.FlightClient(address).do_get(flight.Ticket(b""))

        def one_pass() -> None:
            if sum(stream.read_chunk().data.num_rows for _ in range(rows // BATCH)) != rows:
                sys.exit("A bare stream has given other batches than it was told to.")

        result = rate(rows, one_pass)
        stream.cancel()
        return result


def serve_from_pyarrow(file: Path) -> None:
    table = pa.ipc.open_stream(file.read_bytes()).read_all()

    def do_get(*_: object) -> object:
        return flight.RecordBatchStream(pa.concat_tables(itertools.repeat(table, 1000)))

    running = type("Bare", (flight.FlightServerBase,), {"do_get": do_get})("grpc://127.0.0.1:0")
    print(f"grpc://127.0.0.1:{running.port}", flush=True)
    running.wait()


def memory(pid: int) -> tuple[int, int]:
    """A JVM's live heap and its resident memory, in MB."""
    histogram = subprocess.check_output(["jcmd", str(pid), "GC.class_histogram"], text=True)
    resident = re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]
    return int(histogram.split()[-1]) >> 20, int(resident) >> 10


def served(dataset: Path, rows: int) -> tuple[float, list[tuple[int, int]]]:
    """The rate, and the memory near the beginning and at the end of a stall."""
    options = ["--shuffle", "--batch-size", BATCH, "--parallelism", WORKERS, "--port", 0]
    with server(ROOT / "bin/millrace", "serve", dataset, *options) as (address, pid), Loader.connect(address) as loader:

        def one_pass() -> None:
            if sum(int(batch["id"].sum()) for batch in loader) != rows * (rows - 1) // 2:
                sys.exit("An epoch has not had each id once.")

        result = rate(rows, one_pass)
        time.sleep(2)
        early = memory(pid)
        time.sleep(STALL_SECONDS)
        late = memory(pid)
        one_pass()
        return result, [early, late]


def main() -> int:
    parser = argparse.ArgumentParser(prog="e2e/benchmark serving", description=__doc__)
    parser.add_argument("--data", type=Path, default=ROOT / ".build/workloads", help="where the workloads are kept")
    parser.add_argument("--bare", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.bare:
        serve_from_pyarrow(args.bare)
    dataset = prepare(args.data, "wide")
    files = sorted(dataset.glob("*.parquet"))
    rows = sum(pq.read_metadata(file).num_rows for file in files)
    jars = components.maven_closure("flight-core-19", "org.apache.arrow:flight-core:19.0.0")
    with tempfile.TemporaryDirectory() as scratch:
        sample, source = Path(scratch, "batches.arrows"), pq.ParquetFile(files[0])
        with pa.ipc.new_stream(sample, source.schema_arrow) as out:
            for batch in itertools.islice(source.iter_batches(BATCH), BARE_BATCHES):
                out.write(batch)
        row_bytes = sample.stat().st_size / (BATCH * BARE_BATCHES)
        java = ["java", "--add-opens=java.base/java.nio=ALL-UNNAMED", "-XX:+UseParallelGC", "-cp", f"{jars}/*"]
        from_java = bare(rows, *java, HERE / "BareFlight.java", sample)
        from_pyarrow = bare(rows, sys.executable, __file__, "--bare", sample)
    ours, (early, late) = served(dataset, rows)

    print("| Server | Rows a second | MB a second | Millrace ÷ it |\n|---|---|---|---|")
    for name, own in [("millrace serve", ours), ("Bare, Arrow's Java", from_java), ("Bare, pyarrow", from_pyarrow)]:
        print(f"| {name} | {own:,.0f} | {own * row_bytes / 1e6:,.0f} | {ours / own:.2f} |")
    fast = ours >= SHARE_OF_BARE * from_java
    level = all(after <= LEVEL * before for before, after in zip(early, late, strict=True))
    print(f"\nThe rate {'meets' if fast else 'MISSES'} {SHARE_OF_BARE} of Arrow's Java server's.")
    print(
        f"Over a stall of {STALL_SECONDS} s the live heap went from {early[0]} to {late[0]} MB, and resident memory "
        f"from {early[1]} to {late[1]} MB, which is {'level' if level else 'NOT LEVEL'}."
    )
    return 0 if fast and level else 1


if __name__ == "__main__":
    sys.exit(main())
