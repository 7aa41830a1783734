"""Stands in for Docker and the kubelet: lays out the image as a folder, and runs a pod's container as a process."""

import base64
import re
import shutil
import socket
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import components
import flink
import s3
from kubernetes import ApiServer
from processes import LOOPBACK, QUICK_JVM, Process, free_port

FLINK_HOME = "/opt/flink"


def lay_out_image(home: Path) -> None:
    """Follows the Dockerfile, from the distribution of the version that it names."""
    arguments: dict[str, str] = {}
    for line in (components.ROOT / "deploy/Dockerfile").read_text().splitlines():
        if not line or line.startswith("#"):
            continue
        instruction, rest = re.sub(r"\$\{(\w+)}", lambda name: arguments[name[1]], line).split(" ", 1)
        if instruction == "ARG":
            name, _, default = rest.partition("=")
            arguments[name] = default
        elif instruction == "FROM" and (image := re.fullmatch(r"flink:((\d+\.\d+)\.\d+)-java17", rest)):
            flink.install(image[2], home, {})
            # The image has it there, and our distribution does not.
            (home / "opt" / (plugin := s3.plugin("hadoop", image[1])).name).symlink_to(plugin)
        elif instruction == "RUN":
            components.call("sh", "-c", rest, cwd=home)
        elif instruction == "COPY":
            *sources, target = rest.split()
            for source in sources:
                (home / target if target.endswith("/") else (home / target).parent).mkdir(exist_ok=True)
                shutil.copy(components.built(source), home / target)
        elif instruction != "USER" and (instruction, rest) != ("WORKDIR", FLINK_HOME):
            raise ValueError(f"The test cannot follow: {line}")


class Pod:
    """The container of a workload that the server holds. It differs only in its paths, its ports and `addresses`."""

    def __init__(self, server: ApiServer, workload: Any, folder: Path, addresses: Mapping[str, str]) -> None:
        self.server, self.namespace = server, workload["metadata"]["namespace"]
        self.spec = workload["spec"]["template"]["spec"]
        (self.container,) = self.spec["containers"]
        self.home, self.tmp = folder / "flink", folder / "tmp"
        self.ports = {port["name"]: free_port() for port in self.container.get("ports", [])}
        self.mapping = {**addresses, "0.0.0.0": LOOPBACK, FLINK_HOME: str(self.home)}
        for port in self.container.get("ports", []):
            self.mapping[f"port: {port['containerPort']}"] = f"port: {self.ports[port['name']]}"
        lay_out_image(self.home)
        self.tmp.mkdir()
        self._mount()
        self.image_files = self._read_only_files()

        env = self._environment()
        words = [*self.container["command"], *self.container["args"]]
        command = [self._map(re.sub(r"\$\((\w+)\)", lambda name: env[name[1]], word)) for word in words]
        self.process = Process(folder / "output.log", "env", "-C", self.home, *command, env=env | self._surroundings())

    def _map(self, text: str) -> str:
        return re.sub("|".join(map(re.escape, self.mapping)), lambda found: self.mapping[found[0]], text)

    def _mount(self) -> None:
        volumes = {volume["name"]: volume for volume in self.spec["volumes"]}
        self.writable = []
        for mount in self.container["volumeMounts"]:
            volume, path = volumes[mount["name"]], Path(self._map(mount["mountPath"]))
            if "emptyDir" in volume:
                self.writable.append(path)
            elif path.is_relative_to(self.home):
                files = self.server.get(self.namespace, f"configmap/{volume['configMap']['name']}")["data"]
                config = self._map(files[mount["subPath"]])
                if f"\ns3.endpoint: http://{LOOPBACK}:" not in config:
                    raise ValueError("The configuration's S3 endpoint is not mapped to the test's own server")
                path.write_text(config)
            else:
                raise ValueError(f"The test cannot mount {path}")

    def _environment(self) -> dict[str, str]:
        fields = {"status.podIP": LOOPBACK, "metadata.namespace": self.namespace}
        env = {
            entry["name"]: entry["value"] if "value" in entry else fields[entry["valueFrom"]["fieldRef"]["fieldPath"]]
            for entry in self.container["env"]
        }
        for source in self.container["envFrom"]:
            secret = self.server.get(self.namespace, f"secret/{source['secretRef']['name']}")
            env |= {name: base64.b64decode(value).decode() for name, value in secret["data"].items()}
        return env

    def _surroundings(self) -> dict[str, str]:
        """A /tmp of its own, and the way to the API server as the pod's service account."""
        account = self.spec["serviceAccountName"]
        token = self.server.kubectl("create", "token", "-n", self.namespace, account).strip()
        return {
            "JVM_ARGS": f"{QUICK_JVM} -Djava.io.tmpdir={self.tmp}",
            "FLINK_PID_DIR": str(self.tmp),
            "KUBECONFIG": str(self.server.kubeconfig(f"{account}-{self.home.parent.name}", token)),
            "KUBERNETES_MASTER": self.server.url,
            "KUBERNETES_AUTH_TRYSERVICEACCOUNT": "false",
            **s3.ENV,
        }

    def _read_only_files(self) -> set[tuple[Path, int]]:
        files = [file for file in self.home.rglob("*") if file.is_file()]
        return {(file, file.stat().st_mtime_ns) for file in files if not any(map(file.is_relative_to, self.writable))}

    def changed_files(self) -> set[Path]:
        """Those of the image that a read-only root file system would not have let it write."""
        return {file for file, _ in self._read_only_files() ^ self.image_files}

    def probe(self, kind: str) -> None:
        socket.create_connection((LOOPBACK, self.ports[self.container[kind]["tcpSocket"]["port"]])).close()
