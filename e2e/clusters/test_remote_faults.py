"""Reading from a real S3 server through a proxy that fails 2% of the requests or cuts them short."""

import shutil

import components
import pyarrow.parquet as pq
import pytest
import s3
import samples
from flink import JOB, Cluster
from proxy import Proxy

ROWS = 40_000
FILES = 40
FAULTS = ("refused", "reset", "cut")

# The plugins' own retries are off and the job is never restarted, so whatever recovers is Millrace.
NO_OTHER_RETRIES = {
    "s3.attempts.maximum": 0,
    "s3.retry.limit": 0,
    "s3.retry.throttle.limit": 0,
    "presto.s3.max-error-retries": 0,
    "presto.s3.max-client-retries": 0,
    "restart-strategy.type": "none",
}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    (folder / "data").mkdir()
    table = samples.table(ROWS)
    for part in range(FILES):
        rows = table.slice(part * ROWS // FILES, ROWS // FILES)
        pq.write_table(rows, folder / f"data/{part}.parquet", row_group_size=250)
    with s3.Server(folder) as server, Proxy(folder, server.port, faults=0.02, seed=5) as proxy:
        server.upload(folder / "data", "data")
        settings = s3.settings(proxy.endpoint) | NO_OTHER_RETRIES
        cluster = Cluster("2.2", folder, settings, [components.bundle("2.2")], s3.ENV)
        for kind in ("hadoop", "presto"):
            (cluster.home / "plugins" / kind).mkdir(parents=True)
            shutil.copy(s3.plugin(kind), cluster.home / "plugins" / kind)
        with cluster:
            yield cluster, proxy, cluster.upload(components.job_jar())


@pytest.mark.parametrize("scheme", ["s3a", "s3p"])
def test_the_rows_are_exact_though_requests_fail_or_are_cut_short(store, scheme, tmp_path):
    cluster, proxy, run = store
    before = proxy.counts()
    for order in ("stored", "planned"):
        arguments = ["--from", f"{scheme}://{s3.BUCKET}/data", "--to", str(tmp_path / order), "--order", order]
        cluster.await_finished(
            cluster.rest(run, {"entryClass": JOB, "programArgsList": arguments, "parallelism": 2})["jobid"]
        )
        assert samples.differences(pq.read_table(tmp_path / order), ROWS) == []
    counts = proxy.counts() - before
    assert sum(counts[fault] for fault in FAULTS) >= 10
    assert counts["cut"] > 0
    for log in cluster.home.glob("log/*.out"):
        assert s3.SECRET_KEY not in log.read_text(errors="replace")
