"""Copies of Spark DataFrames, for loaders to read. This module does not import PySpark until it writes one."""

import atexit
import os
import shutil
import threading
import uuid
from pathlib import Path
from typing import Any

from millrace.internal.errors import DatasetError, warn
from millrace.internal.options import PathLike, locations, scheme

__all__ = ["CachedDataFrame", "cache"]

_ROW_GROUP_BYTES = 32 << 20
_copies: list["CachedDataFrame"] = []
_lock = threading.RLock()


class CachedDataFrame:
    """A DataFrame's rows as Parquet files. Give `path` to a `Loader`, in this process or in any other.

    Only `cache` makes one.
    """

    def __init__(self, df: Any, folder: str) -> None:
        self._df = df
        self._inputs = sorted(df.inputFiles())
        self._folder = folder
        self._owner = os.getpid()
        self.path = f"{folder}/millrace-{uuid.uuid4().hex}"

    def delete(self) -> None:
        """Deletes the files. The next `cache` of the DataFrame writes them anew."""
        with _lock:
            if self in _copies:
                _copies.remove(self)
            atexit.unregister(self._expire)
        if scheme(self.path) is None:
            if os.path.exists(self.path):
                shutil.rmtree(self.path)
        else:
            # Spark wrote them, so Spark has the credentials.
            session = self._df.sparkSession
            path = session._jvm.org.apache.hadoop.fs.Path(self.path)
            path.getFileSystem(session._jsc.hadoopConfiguration()).delete(path, True)

    def _holds(self, df: Any, folder: str) -> bool:
        there = scheme(self.path) is not None or os.path.isdir(self.path)
        same = folder == self._folder and df.sparkSession is self._df.sparkSession and df.sameSemantics(self._df)
        return bool(there and same and sorted(df.inputFiles()) == self._inputs)

    def _write(self) -> None:
        from pyspark.sql import Observation, functions

        counted = Observation()
        writer = self._df.observe(counted, functions.count(functions.lit(1)).alias("rows")).write
        writer.option("parquet.block.size", _ROW_GROUP_BYTES).parquet(_for_spark(self.path))
        if scheme(self.path) is None and (found := _rows_in(self.path)) != counted.get["rows"]:
            raise DatasetError(
                f"Spark wrote {counted.get['rows']} rows to {self.path}, and {found} are there. cache_dir must be a "
                "place that all executors share: a remote path, or a folder that every machine mounts."
            )

    def _expire(self) -> None:
        if os.getpid() == self._owner:
            try:
                self.delete()
            except Exception as error:
                warn(f"{self.path} could not be deleted: {error}")


def cache(df: Any, cache_dir: PathLike, *, keep: bool = False) -> CachedDataFrame:
    """Writes a DataFrame into a new folder under `cache_dir`, unless this process has written the same query there.

    The copy is deleted when Python exits, unless `keep` is set in any call for it.
    """
    if not hasattr(df, "sparkSession"):
        raise TypeError(f"df is a {type(df).__name__}, and must be a Spark DataFrame.")
    folder = _for_loader(locations([cache_dir])[0].rstrip("/"))
    with _lock:
        copy = next((copy for copy in _copies if copy._holds(df, folder)), None)
        if copy is None:
            copy = CachedDataFrame(df, folder)
            try:
                copy._write()
            except BaseException:
                copy._expire()
                raise
            _copies.append(copy)
            atexit.register(copy._expire)
        if keep:
            atexit.unregister(copy._expire)
        return copy


def _for_loader(folder: str) -> str:
    """Flink has no dbfs:/, and reads that through its mount."""
    if scheme(folder) in ("dbfs", "file"):
        return ("/dbfs/" if scheme(folder) == "dbfs" else "/") + folder.split(":", 1)[1].lstrip("/")
    return folder


def _for_spark(path: str) -> str:
    """To Spark, a path without a scheme is on the cluster's default file system."""
    if path.startswith("/dbfs/"):
        return "dbfs:" + path.removeprefix("/dbfs")
    return path if scheme(path) else "file:" + path


def _rows_in(folder: str) -> int:
    import pyarrow.parquet as pq

    return sum(pq.read_metadata(file).num_rows for file in Path(folder).glob("[!._]*.parquet"))
