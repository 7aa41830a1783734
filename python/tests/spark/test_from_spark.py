"""Needs `e2e/python-env spark`, and is not part of `.ci/run`."""

import os
import subprocess
import sys

import millrace
import numpy as np
import pytest
from millrace import Loader
from pyspark.ml.linalg import Vectors
from pyspark.sql import SparkSession


@pytest.fixture(scope="module")
def spark():
    os.environ["PYSPARK_PYTHON"], os.environ["SPARK_LOCAL_IP"] = sys.executable, "127.0.0.1"
    with SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false").getOrCreate() as session:
        yield session


def test_a_data_frame_is_written_once_reused_and_deleted(spark, tmp_path):
    folder = tmp_path / "a b%20"

    def query(rows):
        return spark.range(rows).selectExpr("id", "rand(1) AS noise")

    for _ in range(2):
        with Loader.from_spark(query(1000), folder, batch_size=64, shuffle=True) as loader:
            assert sorted(np.concatenate([batch["id"] for batch in loader])) == list(range(1000))
    frame = spark.range(10)
    copy = millrace.spark.cache(frame, folder)
    assert millrace.spark.cache(spark.range(10), f"file://{folder}/") is copy
    assert millrace.spark.cache(spark.range(11), folder) is not copy
    before = len(os.listdir(folder))
    copy.delete()
    assert len(os.listdir(folder)) == before - 1
    assert os.path.isdir(millrace.spark.cache(frame, folder).path)


def test_vectors_become_tensors_and_one_frame_is_written_once(spark, tmp_path):
    frame = spark.createDataFrame([(Vectors.dense(1, 2, 3),), (Vectors.sparse(3, {1: 5}),)], ["features"])
    for _ in range(2):
        with Loader.from_spark(frame, tmp_path, shape={"features": 3}) as loader:
            assert [batch["features"].tolist() for batch in loader] == [[[1, 2, 3], [0, 5, 0]]]
    assert len(os.listdir(tmp_path)) == 1


def test_a_query_whose_files_have_changed_is_written_again(spark, tmp_path):
    source, copies = str(tmp_path / "source"), set()
    for _ in range(2):
        spark.range(5).write.mode("append").parquet(source)
        copies |= {millrace.spark.cache(spark.read.parquet(source), tmp_path / "cache").path for _ in range(2)}
    assert len(copies) == 2


def test_a_failed_write_leaves_nothing(spark, tmp_path):
    with pytest.raises(Exception, match="no good"):
        millrace.spark.cache(spark.range(5).selectExpr("CAST(raise_error('no good') AS INT) AS a"), tmp_path)
    assert os.listdir(tmp_path) == []


def test_copies_go_at_exit_unless_they_are_kept(spark, tmp_path):
    code = """
import sys, millrace, pyspark.sql
spark = pyspark.sql.SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false").getOrCreate()
millrace.spark.cache(spark.range(1), sys.argv[1])
print(millrace.spark.cache(spark.range(2), sys.argv[1], keep=True).path)
"""
    kept = subprocess.run([sys.executable, "-c", code, tmp_path], check=True, stdout=subprocess.PIPE, text=True).stdout
    assert [str(path) for path in tmp_path.iterdir()] == [kept.strip()]
