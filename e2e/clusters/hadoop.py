"""Real HDFS with two NameNodes, and real YARN, in one process on loopback."""

import contextlib
import getpass
import io
import json
import os
import re
import shutil
import signal
import urllib.request
from pathlib import Path

import components
import pyarrow as pa
import pyarrow.parquet as pq
from processes import Process, Service, http

VERSION = "3.4.2"
URI = "hdfs://nameservice"
CLIENT_JARS = ("hadoop-client-api-", "hadoop-client-runtime-", "commons-logging-")

LOGGING = """
log4j.rootLogger=INFO,console
log4j.appender.console=org.apache.log4j.ConsoleAppender
log4j.appender.console.layout=org.apache.log4j.PatternLayout
log4j.appender.console.layout.ConversionPattern=%d %p %c{1}: %m%n
"""


def jars() -> Path:
    return components.maven_closure(
        f"hadoop-{VERSION}",
        *(f"org.apache.hadoop:hadoop-client-{part}:{VERSION}" for part in ("minicluster", "api", "runtime")),
        "org.slf4j:slf4j-reload4j:1.7.36",
        "org.bouncycastle:bcpkix-jdk18on:1.78.1",
        "javax.xml.bind:jaxb-api:2.3.1",
    )


def kdc_jars() -> Path:
    return components.maven_closure(f"minikdc-{VERSION}", f"org.apache.hadoop:hadoop-minikdc:{VERSION}")


def start(program: str, folder: Path, class_path: Path, *arguments: object) -> Process:
    """Runs one of the Java programs here, which keeps all its files in the folder."""
    (folder / "log4j.properties").write_text(LOGGING)
    java = Path(shutil.which("java") or "java").resolve()
    options = ["-Xmx1g", "-XX:TieredStopAtLevel=1", "--add-opens=java.base/java.lang=ALL-UNNAMED"]
    options += [f"-Duser.dir={folder}", f"-Djava.io.tmpdir={folder}", "-cp", f"{folder}:{jars()}/*:{class_path}"]
    source = Path(__file__).with_name(f"{program}.java")
    env = {"JAVA_HOME": os.environ.get("JAVA_HOME", str(java.parents[1]))}
    return Process(folder / "hadoop.log", java, *options, source, folder, *arguments, env=env)


def request(url: str, method: str = "GET", data: bytes | None = None) -> bytes:
    return http(urllib.request.Request(url, data, {"Content-Type": "application/octet-stream"}, method=method))


class Hadoop(Service):
    """Once entered, `env` is what a client needs. Python reaches the files through WebHDFS."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder
        client = [jar for jar in sorted(jars().iterdir()) if jar.name.startswith(CLIENT_JARS)]
        self.env = {
            "HADOOP_CONF_DIR": str(folder / "conf"),
            "HADOOP_CLASSPATH": ":".join(map(str, [folder / "conf", *client])),
        }

    def start(self) -> None:
        (self.folder / "conf").mkdir()
        self.processes.append(start("HadoopCluster", self.folder, self.folder / "conf", self.env["HADOOP_CLASSPATH"]))
        self._active()

    def __exit__(self, *failure: object) -> None:
        super().__exit__()
        # Containers have process groups of their own, and YARN notes their ids.
        for file in self.folder.glob("**/nmPrivate/**/container_*.pid"):
            with contextlib.suppress(ProcessLookupError, ValueError):
                os.killpg(int(file.read_text()), signal.SIGKILL)

    def _active(self) -> str:
        return self.wait_until("a NameNode is active", (self.folder / "active").read_text)

    def fail_over(self) -> None:
        """Stops the active NameNode. It comes back as the standby."""
        before = self._active()
        (self.folder / "active").unlink()
        assert self._active() != before

    def opens(self, folder: str) -> int:
        """How often the NameNodes have been asked to open a file in the folder."""
        return self._log().count(f"cmd=open\tsrc={folder}/")

    def _web(self, path: str, query: str, method: str = "GET") -> bytes:
        return request(f"http://{self._active()}/webhdfs/v1{path}?user.name={getpass.getuser()}&op={query}", method)

    def upload(self, folder: Path, path: str) -> str:
        """Copies a folder's files, in blocks that are smaller than their row groups, and returns its URI."""
        for file in folder.iterdir():
            place = self._web(f"{path}/{file.name}", "CREATE&noredirect=true&blocksize=262144", "PUT")
            request(json.loads(place)["Location"], "PUT", file.read_bytes())
        return URI + path

    def names(self, path: str) -> list[str]:
        return [
            entry["pathSuffix"] for entry in json.loads(self._web(path, "LISTSTATUS"))["FileStatuses"]["FileStatus"]
        ]

    def parts(self, path: str) -> list[str]:
        """The files that a sink has committed."""
        return [name for name in self.names(path) if name.startswith("part-")]

    def read(self, path: str) -> pa.Table:
        parts = self.parts(path)
        return pa.concat_tables(pq.read_table(io.BytesIO(self._web(f"{path}/{name}", "OPEN"))) for name in parts)

    def outcome(self, application: str) -> str | None:
        """The final status in the ResourceManager's log, once there is one."""
        summary = re.search(rf"appId={application},.*?,finalStatus=(\w+)", self._log())
        return summary[1] if summary else None

    def _log(self) -> str:
        return self.processes[0].log.read_text(errors="replace")


class SecureHdfs(Service):
    """An HDFS that demands Kerberos. Once entered, the folder has its settings, `krb5.conf` and `keytab`."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder

    def start(self) -> None:
        self.processes.append(start("SecureHdfs", self.folder, kdc_jars() / "*"))
        self.wait_until("HDFS is up", (self.folder / "core-site.xml").exists)
