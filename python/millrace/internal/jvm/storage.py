"""What a JVM needs to reach remote paths."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from millrace.internal.jvm.java import Jars, find_plugins
from millrace.internal.options import scheme

# The names are those of s3fs, which pandas and Petastorm take too.
_S3 = {
    "key": "s3.access-key",
    "secret": "s3.secret-key",
    "token": "s3.session.token",
    "endpoint_url": "s3.endpoint",
    "region_name": "s3.endpoint.region",
}
_HADOOP = {"hadoop_conf_dir": "HADOOP_CONF_DIR", "user": "HADOOP_USER_NAME"}
_PROVIDER = "s3.aws.credentials.provider"


class Storage:
    """`settings` are Flink's. They may hold credentials, so they go through the socket and into no message."""

    def __init__(self, locations: list[str], options: Mapping[str, Any] | None) -> None:
        self._schemes = {scheme(location) for location in locations}
        given = {name: value for name, value in (options or {}).items() if value is not None}
        given |= given.pop("client_kwargs", {})
        if endpoint := os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL"):
            given.setdefault("endpoint_url", endpoint)
        self.settings: dict[str, str] = {}
        if given.pop("anon", False):
            self.settings[_PROVIDER] = "org.apache.hadoop.fs.s3a.AnonymousAWSCredentialsProvider"
        if "endpoint_url" in given:
            self.settings["s3.path.style.access"] = "true"
        if ("key" in given) != ("secret" in given):
            raise ValueError("storage_options needs both key and secret, or neither.")
        self._variables = {_HADOOP[name]: os.fsdecode(given.pop(name)) for name in _HADOOP if name in given}
        self.settings |= {_S3[name]: str(given.pop(name)) for name in _S3 if name in given}
        for name, value in given.items():
            if "." not in name:
                raise ValueError(
                    f"There is no storage option {name!r}. There are {', '.join([*_S3, 'anon', *_HADOOP])}, and "
                    "Flink's own settings, such as 's3.connection.maximum'."
                )
            self.settings[name] = str(value).lower() if isinstance(value, bool) else str(value)

    def class_path(self, jars: Jars) -> list[str]:
        """Flink's Hadoop connector takes every scheme that has no other file system, so only HDFS gets it."""
        return [str(jars.folder / "hdfs/flink-hadoop-fs.jar")] if self._schemes & {"hdfs", "viewfs"} else []

    def environment(self, jars: Jars) -> dict[str, str]:
        if self._schemes & {"s3", "s3a"} and not _has_own_s3_plugin():
            return {**self._variables, "FLINK_PLUGINS_DIR": str(find_plugins(jars))}
        return self._variables


def _has_own_s3_plugin() -> bool:
    home = os.environ.get("FLINK_HOME")
    plugins = os.environ.get("FLINK_PLUGINS_DIR") or (home and os.path.join(home, "plugins"))
    return bool(plugins and any(Path(plugins).glob("*/flink-s3-fs-*.jar")))
