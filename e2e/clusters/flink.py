"""A real Flink for one test: its own copy of the settings, and a JobManager and TaskManagers as processes."""

import json
import os
import shutil
import subprocess
import urllib.request
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import components
from processes import LOOPBACK, QUICK_JVM, Process, Service, free_port, http, wait_for

JOB = "io.millrace.e2e.internal.ClusterJob"
ENDED = {"FINISHED", "FAILED", "CANCELED"}


def install(version: str, home: Path, settings: Mapping[str, object], lib: Iterable[Path] = ()) -> Path:
    """Makes a Flink home that binds to loopback, with two slots a TaskManager and the distribution's own memory."""
    shutil.copytree(components.flink(version), home, copy_function=_link_or_copy)
    (home / "log").mkdir(exist_ok=True)
    for jar in lib:
        shutil.copy(jar, home / "lib")
    config = home / "conf/config.yaml"
    text = config.read_text().replace("localhost", LOOPBACK).replace("numberOfTaskSlots: 1", "numberOfTaskSlots: 2")
    text = text.replace("all: --add-", f"all: {QUICK_JVM} --add-")
    ours = {"io.tmp.dirs": home / "log", "web.tmpdir": home / "log", "env.pid.dir": home / "log", **settings}
    lines = [f"{key}: {json.dumps(str(value))}\n" for key, value in ours.items()]
    config.write_text(text.replace("port: 6123", f"port: {free_port()}") + "\n" + "".join(lines))
    return home


def _link_or_copy(source: str, target: str) -> None:
    if source.endswith(".jar") and os.stat(source).st_dev == os.stat(Path(target).parent).st_dev:
        os.link(source, target)
    else:
        shutil.copy(source, target)


class Cluster(Service):
    """A standalone session cluster. Add any plugins to `home` before entering it."""

    def __init__(
        self,
        version: str,
        folder: Path,
        settings: Mapping[str, object] | None = None,
        lib: Iterable[Path] = (),
        env: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__()
        port = free_port()
        self.url = f"http://{LOOPBACK}:{port}"
        self.home = install(version, folder / "flink", {"rest.port": port, **(settings or {})}, lib)
        self.env = dict(env or {})
        self.task_managers: list[Process] = []

    def start(self) -> None:
        self.job_manager = self._run("jobmanager")
        self.add_task_manager()
        self.wait_until("the cluster has a slot", lambda: self.rest("/overview")["slots-total"])

    def _run(self, role: str) -> Process:
        log = self.home / f"log/{role}-{len(self.task_managers)}.out"
        self.processes.append(Process(log, self.home / f"bin/{role}.sh", "start-foreground", env=self.env))
        return self.processes[-1]

    def add_task_manager(self) -> None:
        self.task_managers.append(self._run("taskmanager"))

    def rest(self, path: str, body: object = None) -> Any:
        data = None if body is None else json.dumps(body).encode()
        return self._request(path, data, "application/json")

    def _request(self, path: str, data: bytes | None, kind: str) -> Any:
        return json.loads(http(urllib.request.Request(self.url + path, data, {"Content-Type": kind})))

    def upload(self, jar: Path) -> str:
        """Returns the path to which a request posts to run the jar."""
        edge = os.urandom(16).hex()
        head = f'--{edge}\r\nContent-Disposition: form-data; name="jarfile"; filename="job.jar"\r\n\r\n'
        data = head.encode() + jar.read_bytes() + f"\r\n--{edge}--\r\n".encode()
        stored = self._request("/jars/upload", data, f"multipart/form-data; boundary={edge}")["filename"]
        return f"/jars/{Path(stored).name}/run"

    def tool(self, name: str, *arguments: object) -> str:
        """Runs one of the distribution's commands, which must succeed, and returns what it printed."""
        command = [str(word) for word in (self.home / "bin" / name, *arguments)]
        done = subprocess.run(
            command, env=os.environ | self.env, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=600
        )
        if done.returncode != 0:
            raise RuntimeError(f"{name} failed:\n{done.stdout[-3000:]}{done.stderr[-6000:]}")
        return done.stdout

    def submit(self, *arguments: object, options: Iterable[object] = ()) -> str:
        """Starts ClusterJob with `flink run` at parallelism 2, unless the options say otherwise, and returns its id."""
        words = ["-d", "-Dparallelism.default=2", *options, "-c", JOB, components.job_jar(), *arguments]
        return self.tool("flink", "run", *words).split("JobID ")[1].split()[0]

    def await_finished(self, job: str) -> None:
        state = wait_for("the job has ended", lambda: {self.rest(f"/jobs/{job}/status")["status"]} & ENDED)
        if state != {"FINISHED"}:
            raise RuntimeError(f"The job is {state}: {self.rest(f'/jobs/{job}/exceptions')}")
