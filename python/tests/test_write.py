import datetime
import decimal
import os
import subprocess
import sys
from pathlib import Path

import h5py
import millrace
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from millrace import Loader
from millrace.internal.batches.columns import Form
from millrace.internal.writing.arrays import column_array
from processes import has_ended, jvms, python, until

SCHEMA = {
    "id": "int64",
    "image": ("uint8", (2, 3)),
    "boxes": (np.float32, (None, 2)),
    "free": ("int16", (None, None)),
    "tokens": ("int32", (None,)),
    "name": str,
    "blob": bytes,
    "half": "float16",
    "big": "uint64",
    "day": "datetime64[D]",
    "at": "datetime64[ms]",
    "time": pa.time32("ms"),
    "price": pa.decimal128(9, 2),
    "user": {"age": "int8", "vip": bool},
    "tags": pa.map_(pa.string(), pa.int32()),
    "pairs": pa.list_(pa.struct([("a", pa.int8())])),
    "nested": pa.list_(pa.list_(pa.string())),
}


def row(i):
    if i % 4 == 3:
        return dict.fromkeys(SCHEMA) | {"id": i}
    return {
        "id": np.int32(i),
        "image": np.full((2, 3), i),
        "boxes": np.full((i % 3, 2), i / 2),
        "free": np.full((i % 2 + 1, i % 3), -i),
        "tokens": list(range(i % 3)),
        "name": f"é\0{i}",
        "blob": bytes([0, i, 0]),
        "half": i / 4,
        "big": 2**64 - 1 - i,
        "day": np.datetime64(f"2026-01-0{i + 1}"),
        "at": datetime.datetime(2026, 1, 1, 0, 0, i),
        "time": datetime.time(1, i),
        "price": decimal.Decimal(i) / 4,
        "user": {"age": i, "vip": i % 2 == 0},
        "tags": {"k": i} if i else {},
        "pairs": [{"a": i}] * (i % 2),
        "nested": [["a"], []][: i % 3],
    }


def test_rows_are_read_back_and_a_loaders_batches_can_be_written(tmp_path):
    assert millrace.write(tmp_path / "rows", map(row, range(8)), SCHEMA) == 8
    stored = pq.read_table(tmp_path / "rows").to_pylist()
    assert stored[3] == row(3)
    for i in (0, 1, 2, 5):
        expected = row(i) | {"image": [i] * 6, "day": datetime.date(2026, 1, 1 + i), "tags": [*row(i)["tags"].items()]}
        for name in ("boxes", "free"):
            expected[name] = {"data": expected[name].ravel().tolist(), "shape": list(expected[name].shape)}
        assert stored[i] == expected

    with Loader(tmp_path / "rows", batch_size=3) as loader:
        batches = list(loader)
        assert batches[0]["image"].shape == (3, 2, 3)
        assert millrace.write(tmp_path / "copy", batches, loader.schema, compression="zstd") == 8
    copied = pq.read_table(tmp_path / "copy").drop_columns("user")
    assert copied.to_pylist() == pq.read_table(tmp_path / "rows").drop_columns("user").to_pylist()


def test_rows_batches_and_tables_mix_in_order_and_a_reused_array_is_copied(tmp_path):
    def items():
        reused = np.zeros(2, np.float32)
        for i in range(3):
            reused[:] = i
            yield {"x": reused, "k": "a"}
        yield {"x": np.array([[3, 3], [4, 4]], ">f8"), "k": np.array(["a", "a"])}
        yield pa.table({"k": pa.array(["a"]).dictionary_encode(), "x": pa.array([[5, 5]], pa.list_(pa.float32()))})
        yield {"x": [6, 6], "k": "b"}

    assert millrace.write(tmp_path, items(), {"x": ("float32", (2,)), "k": str}, partition_by="k") == 7
    assert pq.read_table(tmp_path / "k=a")["x"].to_pylist() == [[i, i] for i in range(6)]
    assert pq.read_table(tmp_path / "k=b")["x"].to_pylist() == [[6, 6]]


def test_a_failure_on_either_side_leaves_the_dataset_as_it_was(tmp_path):
    millrace.write(tmp_path, pa.table({"id": [1, 2]}))
    before = os.listdir(tmp_path)

    def failing():
        yield from [pa.table({"id": np.arange(100_000)})] * 30
        assert len(os.listdir(tmp_path)) > 1
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        millrace.write(tmp_path, failing(), overwrite=True, row_group_size="64kb")
    with pytest.raises((ValueError, millrace.DatasetError), match="'id'"):
        millrace.write(tmp_path, [pa.table({"id": np.arange(1e6)})] * 30, {"id": "int64"}, overwrite=True)
    assert os.listdir(tmp_path) == before
    assert pq.read_table(tmp_path)["id"].to_pylist() == [1, 2]


def test_a_killed_writer_commits_nothing(tmp_path):
    code = """
        import sys, millrace, numpy
        def batches():
            yield from [{"id": numpy.arange(100_000)}] * 30
            print(flush=True)
            sys.stdin.read()
        millrace.write(sys.argv[1], batches(), {"id": "int64"}, row_group_size="64kb")
    """
    with python(code, tmp_path) as writer:
        writer.stdout.readline()
        until(lambda: os.listdir(tmp_path))
        (jvm,) = jvms(writer.pid)
        writer.kill()
        until(lambda: has_ended(jvm))
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        (pa.int8(), [300]),
        (pa.int8(), np.array([300])),
        (pa.int64(), [1.5]),
        (pa.int64(), ["1"]),
        (pa.uint8(), np.array([-1])),
        (pa.bool_(), [2]),
        (pa.float32(), [1e300]),
        (pa.float32(), [2**24 + 1]),
        (pa.string(), [1]),
        (pa.string(), [b"\xff"]),
        (pa.date32(), [datetime.datetime(2026, 1, 1, 12)]),
        (pa.timestamp("ms"), np.array([1], "datetime64[us]")),
        (pa.time32("ms"), np.array([25], "timedelta64[h]").astype("m8[ms]")),
        (pa.decimal128(9, 2), [decimal.Decimal("0.001")]),
        (pa.list_(pa.string()), ["text"]),
        (pa.int32(), np.zeros((2, 2), np.int32)),
        (pa.struct([("a", pa.int8())]), [{"a": 1, "b": 2}]),
    ],
)
def test_a_value_that_would_change_is_refused_by_column(kind, values):
    with pytest.raises(ValueError, match="Column 'c' cannot be written, in row 0"):
        column_array(Form.of(pa.field("c", kind)), values, "row 0")


def test_a_row_of_another_shape_is_refused():
    form = Form.of(pa.field("c", pa.list_(pa.int8(), 6), metadata={"millrace:tensor": '{"shape": [2, 3]}'}))
    with pytest.raises(ValueError, match=r"\(2, 3\), and has a row of the shape \(3, 2\)"):
        column_array(form, np.zeros((5, 3, 2), np.int8), "row 0")


def test_the_example_writes_an_hdf5_file(tmp_path):
    images = np.arange(5 * 4 * 4, dtype=np.uint8).reshape(5, 4, 4)
    with h5py.File(tmp_path / "digits.h5", "w") as file:
        file["image"], file["meta/name"] = images, list("abcde")
    example = Path(__file__).parents[2] / "examples/python/write_hdf5.py"
    subprocess.run([sys.executable, example, tmp_path / "digits.h5", tmp_path / "out"], check=True)
    table = pq.read_table(tmp_path / "out")
    np.testing.assert_array_equal(table["image"].combine_chunks().to_numpy_ndarray(), images)
    assert table["meta_name"].to_pylist() == list("abcde")
