"""A real S3 server on loopback: SeaweedFS, with one bucket and made-up keys."""

import json
from pathlib import Path

import components
import pyarrow.fs
from processes import LOOPBACK, Process, Service, free_port

BUCKET = "millrace"
ACCESS_KEY = "madeupaccesskey"
SECRET_KEY = "madeupsecretkey0123456789"
REGION = "us-east-1"

# For every client's process, so that none looks for credentials or a region anywhere else.
ENV = {"AWS_EC2_METADATA_DISABLED": "true", "AWS_REGION": REGION}


def plugin(kind: str, version: str = "2.2.0") -> Path:
    """The jar of Flink's plugin `hadoop` or `presto`."""
    return components.maven(f"org.apache.flink:flink-s3-fs-{kind}:{version}")


def settings(endpoint: str) -> dict[str, str]:
    """Flink's settings for either plugin."""
    return {
        "s3.endpoint": endpoint,
        "s3.endpoint.region": REGION,
        "s3.path.style.access": "true",
        "s3.access-key": ACCESS_KEY,
        "s3.secret-key": SECRET_KEY,
        "presto.s3.use-instance-credentials": "false",
    }


class Server(Service):
    """Once entered, `files` reaches the bucket from Python, and `settings` from Flink."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder / "seaweedfs"
        self.port = free_port()
        self.endpoint = f"http://{LOOPBACK}:{self.port}"
        self.settings = settings(self.endpoint)
        self.files = pyarrow.fs.S3FileSystem(
            access_key=ACCESS_KEY,
            secret_key=SECRET_KEY,
            region=REGION,
            endpoint_override=self.endpoint,
            allow_bucket_creation=True,
        )

    def start(self) -> None:
        weed = components.conda("seaweedfs") / "bin/weed"
        self.folder.mkdir(parents=True)
        keys = {"accessKey": ACCESS_KEY, "secretKey": SECRET_KEY}
        user = {"name": "test", "credentials": [keys], "actions": ["Admin", "Read", "Write", "List", "Tagging"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [user]}))
        ports = ["master.port", "volume.port", "filer.port"]
        ports += [f"{name}.grpc" for name in [*ports, "s3.port"]]
        options = {
            "dir": self.folder,
            "ip": LOOPBACK,
            "ip.bind": LOOPBACK,
            "master.telemetry": "false",
            "master.volumeSizeLimitMB": 1024,
            "volume.max": 40,
            "s3": "true",
            "s3.port": self.port,
            "s3.port.iceberg": 0,
            "s3.config": self.folder / "s3.json",
            **{name: free_port() for name in ports},
        }
        words = [f"-{name}={value}" for name, value in options.items()]
        self.processes.append(Process(self.folder / "weed.log", weed, "server", *words))
        self.wait_until("the S3 server stores an object", self._stores)

    def _stores(self) -> bool:
        self.files.create_dir(BUCKET)
        with self.files.open_output_stream(f"{BUCKET}/ready") as probe:
            probe.write(b"ready")
        return True

    def upload(self, folder: Path, name: str) -> str:
        """Copies a folder into the bucket, and returns its URI."""
        pyarrow.fs.copy_files(str(folder), f"{BUCKET}/{name}", destination_filesystem=self.files)
        return f"s3://{BUCKET}/{name}"
