"""`millrace serve` with its job on a real cluster, and PyTorch ranks that train on it."""

import contextlib
import json
import os
import re
import secrets
import sys
import zipfile
from pathlib import Path

import components
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from flink import ENDED, Cluster
from processes import QUICK_JVM, Process, wait_for
from pyarrow import flight

# 100 steps an epoch, the last of them short. The stops are further apart than the job can run ahead.
ROWS, WIDTH, STEPS = 12_750, 1024, 600
TASK_MANAGER_DIES, TRAINER_DIES = 30, 390


def flight_jar():
    return components.built("bundle/target/millrace-*-flight.jar")


def write(folder):
    folder.mkdir()
    x = np.random.default_rng(0).standard_normal((ROWS, WIDTH), np.float32)
    table = pa.table({"x": pa.FixedShapeTensorArray.from_numpy_ndarray(x), "y": x[:, :8].sum(1)})
    pq.write_table(table, folder / "0.parquet", row_group_size=500, use_dictionary=False)
    return folder


@contextlib.contextmanager
def trainers(folder, source, env, *stops):
    folder.mkdir(exist_ok=True)
    env = env | {"PYTHONPATH": str(components.ROOT / "python"), "GLOO_SOCKET_IFNAME": "lo"}
    env["MEETING"] = secrets.token_hex(4)
    script = Path(__file__).with_name("train.py")
    ranks = [Process(folder / f"{r}.log", sys.executable, script, folder, r, source, *stops, env=env) for r in (0, 1)]
    try:
        yield ranks
    finally:
        for rank in ranks:
            rank.kill()


def reach(folder, ranks, step):
    def both_are_there():
        for rank in ranks:
            rank.check_alive()
        return len(list(folder.glob(f"at-{step}-*"))) == 2

    wait_for(f"the ranks are at step {step}", both_are_there)


def results(folder, ranks):
    for rank in ranks:
        assert rank.popen.wait(300) == 0, rank.log.read_text()
    return [json.loads((folder / f"result-{rank}.json").read_text()) for rank in (0, 1)]


def check_tokens(address, token):
    """The coordinator and every subtask must turn a missing and a wrong token away. Rank 1 must be connected."""

    def bearing(text):
        return flight.FlightCallOptions(120, headers=[(b"authorization", f"Bearer {text}".encode())] if text else [])

    command = flight.FlightDescriptor.for_command(json.dumps({"version": 1, "rank": 0}))
    endpoints = flight.FlightClient(address).get_flight_info(command, bearing(token)).endpoints
    assert len(endpoints) == 2
    for location in [address, *(endpoint.locations[0] for endpoint in endpoints)]:
        for wrong in (None, token[::-1]):
            with pytest.raises(flight.FlightUnauthenticatedError):
                flight.FlightClient(location).do_get(endpoints[0].ticket, bearing(wrong)).read_chunk()


def test_two_ranks_end_with_the_weights_of_local_loaders_though_a_task_manager_and_a_trainer_die(tmp_path):
    version = os.environ.get("MILLRACE_TEST_FLINK", "2.2")
    data, served, local = write(tmp_path / "data"), tmp_path / "served", tmp_path / "local"
    token = secrets.token_hex(16)
    env = {"MILLRACE_TOKEN": token, "MILLRACE_JAVA_OPTS": QUICK_JVM}
    settings = {"heartbeat.interval": "500ms"}
    # The job must have neither checkpoints nor restarts of Flink's, whatever the cluster's defaults are.
    settings |= {"execution.checkpointing.interval": "1s", "restart-strategy.type": "fixed-delay"}
    options = ["--shuffle", "--seed", 3, "--shuffle-memory", "4mb", "--batch-size", 64, "--world-size", 2]
    with contextlib.ExitStack() as stack:
        cluster = Cluster(version, tmp_path, settings, [components.bundle(version), flight_jar()], env)
        with open(cluster.home / "conf/log4j-console.properties", "a") as logging:
            logging.write("\nlogger.millrace.name = io.millrace\nlogger.millrace.level = DEBUG\n")
        stack.enter_context(cluster)
        options += ["--parallelism", 2, "--port", 0, "--cluster", cluster.url]
        server = Process(tmp_path / "serve.log", components.ROOT / "bin/millrace", "serve", data, *options, env=env)
        stack.callback(server.kill)
        address = wait_for("it serves", lambda: server.check_alive() or re.search("grpc://.*", server.log.read_text()))[
            0
        ]

        with trainers(served, address, env, TASK_MANAGER_DIES, TRAINER_DIES) as ranks:
            reach(served, ranks, TASK_MANAGER_DIES)
            cluster.task_managers[0].kill()
            cluster.add_task_manager()
            (served / f"go-{TASK_MANAGER_DIES}").touch()
            reach(served, ranks, TRAINER_DIES)
            ranks[0].kill()
            check_tokens(address, token)
        # As torchrun does, all ranks start again from the last checkpoint.
        with trainers(served, address, env) as ranks:
            through_failures = results(served, ranks)

        starts = [int(step) for step in re.findall(r"Starting the job at step (\d+)", server.log.read_text())]
        assert TASK_MANAGER_DIES <= starts[1] < TRAINER_DIES and starts[-1] == 375, server.log.read_text()
        jobs = cluster.rest("/jobs")["jobs"]
        shown = [cluster.rest(f"/jobs/{job['id']}{page}") for job in jobs for page in ("", "/config", "/exceptions")]
        logs = [
            log.read_text() for log in [server.log, *cluster.home.glob("log/*.out"), *cluster.home.glob("log/*.log")]
        ]
        assert token not in json.dumps(shown) + "".join(logs)
        assert "Triggering checkpoint" not in "".join(logs)
        wait_for("no job is left", lambda: {job["status"] for job in cluster.rest("/jobs")["jobs"]} <= ENDED)

    with trainers(local, data, env) as ranks:
        undisturbed = results(local, ranks)
    assert through_failures == undisturbed
    assert undisturbed[0]["steps"] == STEPS and min(undisturbed[0]["weights"][:8]) > 0.5


def test_the_flight_jar_has_only_classes_of_its_own_names_and_the_bundle_has_none_of_them():
    with zipfile.ZipFile(flight_jar()) as jar, zipfile.ZipFile(components.bundle("2")) as bundle:
        classes = {name for name in jar.namelist() if name.endswith(".class")}
        assert [name for name in classes if not name.startswith(("io/millrace/feed/", "io/millrace/shaded/"))] == []
        assert [name for name in bundle.namelist() if name in classes or re.search("grpc|netty", name)] == []
        services = [name for name in jar.namelist() if re.fullmatch("META-INF/services/.+", name)]
        assert services and all(name.startswith("META-INF/services/io.millrace.") for name in services)
        notice = jar.read("META-INF/NOTICE").decode()
    pom = (components.ROOT / "bundle/flight/pom.xml").read_text()
    libraries = re.findall(r"<include>(?!io\.millrace)[\w.-]+:([\w-]+)</include>", pom)
    assert libraries and [name for name in libraries if name not in notice] == []
