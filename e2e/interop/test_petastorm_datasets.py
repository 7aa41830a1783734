"""Datasets in Petastorm's layout that its own writer no longer makes, or that something else has rewritten."""

import io
import pickle
import sys
import types
from collections import OrderedDict, namedtuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes tables by path, and a Unischema that is pickled from classes with Petastorm's names."""

    def named(module, kind):
        kind.__module__ = module
        for name in (module.partition(".")[0], module):
            if name not in sys.modules:
                monkeypatch.setitem(sys.modules, name, types.ModuleType(name))
        setattr(sys.modules[module], kind.__name__, kind)
        return kind

    unischema = named("petastorm.unischema", type("Unischema", (), {}))
    field = named("petastorm.unischema", namedtuple("UnischemaField", "name numpy_dtype shape codec nullable"))
    codecs = {name: named("petastorm.codecs", type(name, (), {})) for name in ("NdarrayCodec", "ScalarCodec")}
    codecs["WaveCodec"] = named("studio.audio", type("WaveCodec", (), {}))

    def run(fields, tables):
        schema = unischema()
        schema._name = "Sample"
        schema._fields = OrderedDict(
            (name, field(name, dtype, shape, codecs[codec](), True)) for name, (dtype, shape, codec) in fields.items()
        )
        for path, table in tables.items():
            (tmp_path / path).parent.mkdir(exist_ok=True)
            pq.write_table(pa.table(table), tmp_path / path)
        metadata = {"dataset-toolkit.unischema.v1": pickle.dumps(schema)}
        pq.write_metadata(pa.table(table).schema.with_metadata(metadata), tmp_path / "_common_metadata")
        return tmp_path

    return run


def npy(array):
    cell = io.BytesIO()
    np.save(cell, array)
    return cell.getvalue()


def read(done):
    return pa.ipc.open_stream(done.stdout).read_all()


def test_a_column_of_an_unknown_codec_comes_as_bytes_with_a_warning(millrace, write):
    fields = {"sound": (np.int16, (None,), "WaveCodec"), "v": (np.float32, (None,), "NdarrayCodec")}
    dataset = write(fields, {"a.parquet": {"sound": [b"RIFF"], "v": [npy(np.array([1.5], ">f4"))]}})

    done = millrace("export", dataset, "-")

    assert read(done).to_pylist() == [{"sound": b"RIFF", "v": [1.5]}]
    assert done.stderr.count(b"WaveCodec") == 1
    assert b"'sound'" in done.stderr


def test_plain_lists_under_a_codec_take_the_declared_shape_also_beside_cells(millrace, write):
    matrix = np.arange(6, dtype=np.uint8).reshape(2, 3)
    tables = {
        "a.parquet": {"m": pa.array([matrix.ravel()], pa.list_(pa.int16()))},
        "b.parquet": {"m": [npy(np.asfortranarray(matrix + 1))]},
    }
    dataset = write({"m": (np.uint8, (2, 3), "NdarrayCodec")}, tables)

    for path, expected in [(dataset / "a.parquet", [matrix]), (dataset, [matrix, matrix + 1])]:
        found = read(millrace("export", path, "-"))["m"].combine_chunks().to_numpy_ndarray()
        np.testing.assert_array_equal(found, np.stack(expected), strict=True)


def test_scalars_and_partition_keys_have_their_declared_types(millrace, write):
    fields = {"zip": (np.str_, (), "ScalarCodec"), "n": (np.uint8, (), "ScalarCodec")}
    tables = {f"zip={key}/a.parquet": {"n": pa.array([n], pa.int16())} for key, n in [("007", 255), ("7", 256)]}
    dataset = write(fields, tables)

    table = read(millrace("export", dataset, "-", "--where", "zip = '007'"))
    refusal = millrace("head", dataset, check=False).stderr

    assert (table.to_pylist(), table.schema.field("n").type) == ([{"n": 255, "zip": "007"}], pa.uint8())
    assert b"zip=7/a.parquet, column 'n': row 0 holds 256, which does not fit uint8" in refusal


def test_a_schema_rounds_its_own_values_and_not_those_of_another_dataset(millrace, write, tmp_path_factory):
    dataset = write({"f": (np.float16, (), "ScalarCodec")}, {"a.parquet": {"f": [0.5]}})
    other = tmp_path_factory.mktemp("other") / "b.parquet"
    pq.write_table(pa.table({"f": [0.123456789012]}), other)

    assert read(millrace("export", dataset, "-")).schema.field("f").type == pa.float16()
    assert sorted(read(millrace("export", dataset, other, "-"))["f"].to_pylist()) == [0.123456789012, 0.5]
