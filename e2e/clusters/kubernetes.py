"""A real Kubernetes API server on loopback. It validates, stores and authorizes, but runs no pod."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

import components
from processes import LOOPBACK, Process, Service, free_port


def programs() -> Path:
    return components.conda("kubernetes-server", "kubernetes-client", "etcd") / "bin"


def operator_api() -> Path:
    """The jar that holds the operator's resource definitions."""
    return components.maven("org.apache.flink:flink-kubernetes-operator-api:1.10.0")


class ApiServer(Service):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder
        self.port = free_port()
        self.url = f"https://{LOOPBACK}:{self.port}"

    def start(self) -> None:
        self._start(self._start_etcd())
        self.wait_until("the API server is ready", self._is_ready)

    def _run(self, program: str, options: dict[str, object]) -> None:
        words = [f"--{name}={value}" for name, value in options.items()]
        self.processes.append(Process(self.folder / f"{program}.log", programs() / program, *words))

    def _start_etcd(self) -> str:
        clients, peers = (f"http://{LOOPBACK}:{free_port()}" for _ in range(2))
        options = {
            "data-dir": self.folder / "etcd",
            "listen-client-urls": clients,
            "advertise-client-urls": clients,
            "listen-peer-urls": peers,
            "initial-advertise-peer-urls": peers,
            "initial-cluster": f"default={peers}",
            "unsafe-no-fsync": "true",
        }
        self._run("etcd", options)
        return clients

    def _start(self, etcd: str) -> None:
        token, key = os.urandom(16).hex(), self.folder / "accounts.key"
        components.call("openssl", "genrsa", "-out", key)
        (self.folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
        rule = {"level": "Metadata", "userGroups": ["system:serviceaccounts"], "omitStages": ["RequestReceived"]}
        policy = {"apiVersion": "audit.k8s.io/v1", "kind": "Policy", "rules": [rule]}
        (self.folder / "audit.json").write_text(json.dumps(policy))
        options = {
            "etcd-servers": etcd,
            "bind-address": LOOPBACK,
            "advertise-address": LOOPBACK,
            "secure-port": self.port,
            "cert-dir": self.folder,
            "endpoint-reconciler-type": "none",
            "service-cluster-ip-range": "10.0.0.0/24",
            "authorization-mode": "RBAC",
            "token-auth-file": self.folder / "tokens.csv",
            "service-account-issuer": self.url,
            "service-account-key-file": key,
            "service-account-signing-key-file": key,
            "audit-policy-file": self.folder / "audit.json",
            "audit-log-path": self.folder / "audit.log",
        }
        self._run("kube-apiserver", options)
        self.admin = self.kubeconfig("admin", token)

    def _is_ready(self) -> bool:
        return self.attempt("get", "--raw", "/readyz").returncode == 0

    def kubeconfig(self, user: str, token: str) -> Path:
        """A file that names this server and no other."""
        cluster = {"server": self.url, "certificate-authority": str(self.folder / "apiserver.crt")}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": user, "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": user}}],
            "current-context": "test",
        }
        file = self.folder / f"{user}.kubeconfig"
        file.write_text(json.dumps(config))
        return file

    def attempt(self, *arguments: object, text: str = "") -> subprocess.CompletedProcess[str]:
        command = [programs() / "kubectl", "--kubeconfig", self.admin, "--cache-dir", self.folder / "cache", *arguments]
        return subprocess.run([str(word) for word in command], input=text, capture_output=True, text=True, timeout=120)

    def kubectl(self, *arguments: object, text: str = "") -> str:
        done = self.attempt(*arguments, text=text)
        if done.returncode != 0:
            raise RuntimeError(f"kubectl {arguments} failed:\n{done.stderr}")
        return done.stdout

    def get(self, namespace: str, name: str) -> Any:
        return json.loads(self.kubectl("get", "-n", namespace, name, "-o", "json"))

    def requests(self) -> list[Any]:
        """What service accounts have asked of the server."""
        return [json.loads(line) for line in (self.folder / "audit.log").read_text().split("\n")[:-1]]
