"""The files in deploy/, against a real API server, and with their containers run as processes."""

import contextlib
import json
import math
import urllib.request
import zipfile

import command_line
import components
import numpy as np
import pyarrow as pa
import pyarrow.fs
import pyarrow.parquet as pq
import pytest
import s3
from gate import Gate
from kubernetes import ApiServer, operator_api
from pods import Pod
from processes import LOOPBACK, http, wait_for

DEPLOY = components.ROOT / "deploy"
NAMESPACE = "millrace"
STRICT = ("--validate=strict", "--warnings-as-errors")
# Five windows of the shuffle.
ROWS, WIDTH = 80_000, 1024
# What the job may read for each checkpoint, so that one commits rows long before the end.
STEP = 24 << 20


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with ApiServer(tmp_path_factory.mktemp("kubernetes")) as running, zipfile.ZipFile(operator_api()) as operator:
        definition = operator.read("META-INF/fabric8/flinkdeployments.flink.apache.org-v1.yml").decode()
        running.kubectl("create", "-f", "-", text=definition)
        wait_for("the definition is served", lambda: running.attempt("get", "flinkdeployments").returncode == 0)
        running.kubectl("apply", *STRICT, "-k", DEPLOY / "kubernetes")
        yield running


@pytest.mark.parametrize("workload", ["job/jobmanager", "deployment/taskmanagers"])
def test_the_pods_are_admitted_under_the_restricted_profile_and_would_not_be_as_root(server, workload):
    spec = server.get(NAMESPACE, workload)["spec"]["template"]["spec"]
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "trial", "namespace": NAMESPACE}, "spec": spec}
    create = ("create", *STRICT, "--dry-run=server", "-f", "-")
    server.kubectl(*create, text=json.dumps(pod))
    spec["securityContext"]["runAsUser"] = 0
    assert "violates PodSecurity" in server.attempt(*create, text=json.dumps(pod)).stderr


def test_the_manifests_for_serving_are_valid_and_meet_the_restricted_profile(server):
    server.kubectl("apply", *STRICT, "-k", DEPLOY / "serving")
    command = server.get("millrace-serving", "deployment/server")["spec"]["template"]["spec"]["containers"][0]["args"]
    usage = command_line.output({}, "serve", "--help").decode()
    flags = [word.split("=")[0] for word in command if word.startswith("--")]
    assert flags and [flag for flag in flags if flag not in usage] == []


def test_a_misspelt_manifest_is_refused(server):
    spoilt = server.kubectl("kustomize", DEPLOY / "kubernetes").replace("livenessProbe", "livelinessProbe")
    refusal = server.attempt("apply", *STRICT, "--dry-run=server", "-f", "-", text=spoilt)
    assert refusal.returncode != 0
    assert "unknown field" in refusal.stderr and "livelinessProbe" in refusal.stderr


def test_the_operators_definition_takes_the_flink_deployment_and_no_spoilt_one(server):
    text = (DEPLOY / "flink-deployment.yaml").read_text()
    create = ("create", *STRICT, "--dry-run=server", "-n", NAMESPACE, "-f", "-")
    server.kubectl(*create, text=text)
    assert "unknown field" in server.attempt(*create, text=text.replace("jarURI", "jarUri")).stderr
    assert "Unsupported value" in server.attempt(*create, text=text.replace("Mode: savepoint", "Mode: never")).stderr


def committed(store):
    listing = store.files.get_file_info(pyarrow.fs.FileSelector(f"{s3.BUCKET}/shuffled", allow_not_found=True))
    return [file.path for file in listing if file.base_name.startswith("part-")]


def rest(job_manager, path, data=None):
    job_manager.process.check_alive()
    return json.loads(http(urllib.request.Request(f"http://{LOOPBACK}:{job_manager.ports['rest']}{path}", data)))


def checkpoint_has_committed(job_manager, gate, store):
    """Asks for a checkpoint, so as not to wait out the manifests' interval."""
    for job in rest(job_manager, "/jobs")["jobs"]:
        if job["status"] == "RUNNING":
            path = f"/jobs/{job['id']}/checkpoints"
            path += "/" + rest(job_manager, path, b"{}")["request-id"]
            wait_for(
                "the checkpoint has ended", lambda path=path: rest(job_manager, path)["status"]["id"] == "COMPLETED"
            )
            gate.allow(STEP)
    return committed(store)


def write_input(store, values):
    table = pa.table({"id": np.arange(ROWS), "x": pa.FixedShapeTensorArray.from_numpy_ndarray(values)})
    for part in range(4):
        rows, path = table.slice(part * ROWS // 4, ROWS // 4), f"{s3.BUCKET}/clicks/{part}.parquet"
        pq.write_table(
            rows, path, filesystem=store.files, row_group_size=2_000, use_dictionary=False, write_page_index=True
        )


def check_least_privilege(server):
    requests = server.requests()
    assert [request["requestURI"] for request in requests if request["responseStatus"]["code"] == 403] == []
    for account in ["jobmanager", "taskmanager"]:
        (rule,) = server.get(NAMESPACE, f"role/{account}")["rules"]
        own = [request for request in requests if request["user"]["username"].endswith(f":{account}")]
        assert {request["verb"] for request in own} == set(rule["verbs"]), account


def test_the_containers_complete_the_job_although_the_job_manager_is_killed(server, tmp_path):
    keys = [f"AWS_ACCESS_KEY_ID={s3.ACCESS_KEY}", f"AWS_SECRET_ACCESS_KEY={s3.SECRET_KEY}"]
    server.kubectl(
        "create", "secret", "generic", "s3-credentials", "-n", NAMESPACE, *(f"--from-literal={k}" for k in keys)
    )
    values = np.random.default_rng(1).random((ROWS, WIDTH), np.float32)
    with s3.Server(tmp_path) as store, contextlib.ExitStack() as stack:
        write_input(store, values)
        gate = stack.enter_context(contextlib.closing(Gate(store.port, f"{s3.BUCKET}/clicks")))
        gate.allow(STEP)
        endpoint = f"{gate.endpoint}\ns3.path.style.access: true"
        addresses = {"https://s3.us-east-1.amazonaws.com": endpoint, "my-bucket": s3.BUCKET}

        def start(workload, name):
            pod = Pod(server, workload, tmp_path / name, addresses)
            stack.callback(pod.process.kill)
            return pod

        job, deployment = (server.get(NAMESPACE, name) for name in ["job/jobmanager", "deployment/taskmanagers"])
        first = start(job, "jobmanager-0")
        workers = [start(deployment, f"taskmanager-{n}") for n in range(deployment["spec"]["replicas"])]
        wait_for("a checkpoint has committed rows", lambda: checkpoint_has_committed(first, gate, store))
        first.probe("startupProbe")
        first.probe("livenessProbe")
        first.process.kill()
        assert 0 < sum(pq.read_metadata(file, filesystem=store.files).num_rows for file in committed(store)) < ROWS

        second = start(job, "jobmanager-1")
        gate.allow(math.inf)
        assert second.process.popen.wait(timeout=300) == 0, second.process.log.read_text()[-6000:]
        assert "Restoring job" in second.process.log.read_text()
        copy = pq.read_table(committed(store), filesystem=store.files)

    ids = copy["id"].to_numpy()
    assert np.array_equal(np.sort(ids), np.arange(ROWS))
    assert np.array_equal(copy["x"].combine_chunks().to_numpy_ndarray(), values[ids])
    for pod in [first, second, *workers]:
        assert pod.changed_files() == set()
        assert s3.SECRET_KEY not in pod.process.log.read_text()
    check_least_privilege(server)
