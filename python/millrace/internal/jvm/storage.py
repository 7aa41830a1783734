"""What a JVM needs to reach remote paths."""

from collections.abc import Mapping
from typing import Any

from millrace.internal.jvm.java import Jars
from millrace.internal.options import scheme


class Storage:
    def __init__(self, locations: list[str], options: Mapping[str, Any] | None) -> None:
        self._schemes = {scheme(location) for location in locations}
        self.settings = {name: str(value) for name, value in (options or {}).items()}
        """Flink's, which may hold credentials. They go through the socket, and never on a command line."""

    def class_path(self, jars: Jars) -> list[str]:
        """Flink's Hadoop connector takes every scheme that has no other file system, so only HDFS gets it."""
        return [str(jars.folder / "hdfs/flink-hadoop-fs.jar")] if self._schemes & {"hdfs", "viewfs"} else []

    def environment(self, jars: Jars) -> dict[str, str]:
        return {}
