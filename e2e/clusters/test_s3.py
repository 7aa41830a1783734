"""S3 through Flink's plugins, from a standalone cluster and from the command line."""

import json
import shutil

import command_line
import components
import pyarrow.fs
import pyarrow.parquet as pq
import pytest
import s3
import samples
from flink import Cluster
from processes import wait_for

ROWS = 40_000
# With both plugins in one cluster, only these schemes say which is meant. Presto's has no recoverable writer.
SCHEMES = {"hadoop": "s3a", "presto": "s3p"}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return samples.write(tmp_path_factory.mktemp("sample") / "data", ROWS)


@pytest.fixture(scope="module")
def store(tmp_path_factory, data):
    with s3.Server(tmp_path_factory.mktemp("store")) as running:
        running.upload(data, "data")
        yield running


def add_plugin(home, kind):
    folder = home / f"plugins/s3-fs-{kind}"
    folder.mkdir(parents=True)
    shutil.copy(s3.plugin(kind), folder)


@pytest.fixture(scope="module")
def cluster(store, tmp_path_factory):
    settings = {
        **store.settings,
        "execution.checkpointing.dir": uri("presto", "checkpoints"),
        "heartbeat.interval": "1s",
        "heartbeat.timeout": "30s",
    }
    cluster = Cluster("2.2", tmp_path_factory.mktemp("cluster"), settings, [components.bundle("2.2")], s3.ENV)
    for kind in SCHEMES:
        add_plugin(cluster.home, kind)
    with cluster:
        yield cluster


def uri(kind, name):
    return f"{SCHEMES[kind]}://{s3.BUCKET}/{name}"


def names(store, name):
    found = store.files.get_file_info(pyarrow.fs.FileSelector(f"{s3.BUCKET}/{name}", allow_not_found=True))
    return sorted(file.base_name for file in found if file.is_file)


def committed_rows(store, name):
    parts = [f"{s3.BUCKET}/{name}/{file}" for file in names(store, name) if file.startswith("part-")]
    return sum(pq.read_metadata(part, filesystem=store.files).num_rows for part in parts)


def assert_holds_the_sample(store, name):
    assert [file for file in names(store, name) if not file.startswith("part-")] == []
    assert samples.differences(pq.read_table(f"{s3.BUCKET}/{name}", filesystem=store.files), ROWS) == []


@pytest.mark.parametrize("kind", SCHEMES)
def test_a_task_manager_killed_in_the_middle_of_a_copy_costs_no_row(cluster, store, kind, tmp_path):
    out, gate = f"killed-{kind}", tmp_path / "gate"
    arguments = ["--from", uri(kind, "data"), "--to", uri(kind, out), "--order", "planned", "--slow-until", gate]
    job = cluster.submit(*arguments, options=["-Dexecution.checkpointing.interval=1s"])
    wait_for("some rows are committed", lambda: committed_rows(store, out))
    cluster.task_managers[-1].kill()
    assert committed_rows(store, out) < ROWS
    gate.touch()
    cluster.add_task_manager()
    cluster.await_finished(job)
    assert cluster.rest(f"/jobs/{job}/checkpoints")["counts"]["restored"] > 0
    assert_holds_the_sample(store, out)


@pytest.mark.parametrize("kind", SCHEMES)
def test_an_overwrite_leaves_only_the_new_rows(cluster, store, kind, tmp_path):
    out = f"replaced-{kind}"
    store.upload(samples.write(tmp_path / "old", 100), f"{out}/day=1")
    cluster.await_finished(cluster.submit("--from", uri(kind, "data"), "--to", uri(kind, out), "--mode", "overwrite"))
    assert_holds_the_sample(store, out)


def test_a_watched_prefix_gives_each_file_once_as_it_arrives(cluster, store, data):
    first, *later = sorted(data.iterdir())

    def put(file):
        pyarrow.fs.copy_files(str(file), f"{s3.BUCKET}/arriving/{file.name}", destination_filesystem=store.files)

    put(first)
    arguments = ["--from", uri("hadoop", "arriving"), "--to", uri("hadoop", "followed"), "--watch", "PT0.2S"]
    job = cluster.submit(*arguments, options=["-Dexecution.checkpointing.interval=500ms"])
    for arrived, file in enumerate(later, 1):
        wait_for("the last file is copied", lambda n=arrived: committed_rows(store, "followed") >= n * ROWS // 4)
        put(file)
    wait_for("every file is copied", lambda: committed_rows(store, "followed") >= ROWS)
    cluster.tool("flink", "stop", "-p", uri("presto", "savepoints"), job)
    assert_holds_the_sample(store, "followed")


def flink_home(folder, kind, settings):
    """All that the command line needs: a plugin and its settings."""
    add_plugin(folder, kind)
    (folder / "conf").mkdir()
    (folder / "conf/config.yaml").write_text(json.dumps(settings))
    return {"FLINK_HOME": str(folder), **s3.ENV}


@pytest.mark.parametrize("kind", SCHEMES)
def test_the_command_line_reads_and_writes_and_takes_no_other_settings(store, kind, tmp_path):
    # The embedded cluster could not start with any of these.
    others = {"rest.bind-port": "none", "high-availability.type": "none.such", "taskmanager.memory.network.max": "none"}
    env = flink_home(tmp_path, kind, store.settings | others | {"fs.default-scheme": f"s3://{s3.BUCKET}"})
    local = samples.write(tmp_path / "local", ROWS)
    bucket = f"converted-{kind}"
    store.files.create_dir(bucket)
    command_line.output(env, "convert", local, f"s3://{bucket}")
    assert samples.differences(pq.read_table(bucket, filesystem=store.files), ROWS) == []
    assert samples.differences(command_line.export(env, f"s3://{bucket}"), ROWS) == []


@pytest.mark.parametrize("kind", SCHEMES)
def test_a_wrong_key_is_refused_and_not_shown(store, kind, tmp_path):
    wrong = "anotherwrongsecret0123456789"
    env = flink_home(tmp_path, kind, store.settings | {"s3.secret-key": wrong})
    printed = command_line.refusal(env, "head", "--verbose", f"s3://{s3.BUCKET}/data")
    message = next(line for line in printed.splitlines() if line.startswith("millrace: "))
    assert f"s3://{s3.BUCKET}/data" in message
    assert "403 Forbidden" in message
    assert "refused the credentials" in message
    assert wrong not in printed


def test_python_reads_and_writes_with_storage_options_alone(store):
    options = {"key": s3.ACCESS_KEY, "secret": s3.SECRET_KEY, "endpoint_url": store.endpoint, "region_name": s3.REGION}
    store.files.create_dir("from-python")
    command_line.copy_in_python(s3.ENV, f"s3://{s3.BUCKET}/data", "s3://from-python/copy", options)
    assert samples.differences(pq.read_table("from-python/copy", filesystem=store.files), ROWS) == []


def test_the_command_line_names_the_plugin_that_it_lacks():
    assert "needs Flink's plugin flink-s3-fs-hadoop" in command_line.refusal({}, "inspect", "s3://bucket/data")
