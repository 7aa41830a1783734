"""pyarrow writes the Parquet and reads the Arrow stream, so neither end is Millrace's own."""

import datetime
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

ROWS = 3_000


def every_type(seed):
    rng = np.random.default_rng(seed)

    def maybe(make, nulls=0.15):
        return None if rng.random() < nulls else make()

    def some(make, most=4):
        return [maybe(make) for _ in range(rng.integers(0, most))]

    def word():
        return "wört" * int(rng.integers(0, 4)) + str(rng.integers(0, 50))

    def number():
        return int(rng.integers(-(10**9), 10**9))

    makers = {
        "bool": (pa.bool_(), lambda: bool(rng.integers(2))),
        "text": (pa.string(), word),
        "bytes": (pa.binary(), lambda: rng.bytes(int(rng.integers(0, 40)))),
        "fixed": (pa.binary(5), lambda: rng.bytes(5)),
        "decimal": (pa.decimal128(12, 3), lambda: Decimal(number()).scaleb(-3)),
        "wide_decimal": (pa.decimal256(50, 0), lambda: Decimal(number() * 10**35)),
        "date": (pa.date32(), lambda: datetime.date(1970, 1, 1) + datetime.timedelta(number() % 40_000 - 20_000)),
        "time": (pa.time64("us"), lambda: abs(number())),
        "instant": (pa.timestamp("ns", "UTC"), number),
        "local": (pa.timestamp("ms"), number),
        "lists": (pa.list_(pa.list_(pa.int32())), lambda: some(lambda: some(number))),
        "map": (pa.map_(pa.string(), pa.int64()), lambda: [(word(), v) for v in some(number)]),
        "struct": (
            pa.struct([("a", pa.int64()), ("b", pa.list_(pa.struct([("c", pa.string())])))]),
            lambda: {"a": maybe(number), "b": maybe(lambda: some(lambda: {"c": maybe(word)}))},
        ),
    }
    columns = {name: pa.array([maybe(make) for _ in range(ROWS)], kind) for name, (kind, make) in makers.items()}
    for name in ["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]:
        limits = np.iinfo(name)
        columns[name] = pa.array(rng.integers(limits.min, limits.max, ROWS, name, True), mask=rng.random(ROWS) < 0.1)
    for name in ["float16", "float32", "float64"]:
        columns[name] = pa.array(rng.standard_normal(ROWS).astype(name), mask=rng.random(ROWS) < 0.5)
    return pa.table(columns)


def read(done):
    table = pa.ipc.open_stream(done.stdout).read_all()
    table.validate(full=True)
    return table


def test_every_type_codec_and_page_version_comes_back_equal(tmp_path, millrace):
    codecs = ["none", "snappy", "gzip", "zstd", "lz4", "brotli"]
    tables = [every_type(seed) for seed in range(2 * len(codecs))]
    for i, table in enumerate(tables):
        pq.write_table(
            table,
            tmp_path / f"{i:02}.parquet",
            compression=codecs[i // 2],
            data_page_version=f"{1 + i % 2}.0",
            use_dictionary=i % 3 > 0,
            data_page_size=500 << i,
            write_batch_size=37,
            row_group_size=1_100,
            write_page_checksum=True,
        )
    got = read(millrace("export", tmp_path, "-", "--parallelism", 3, "--batch-size", 700))
    assert got.equals(pa.concat_tables(tables))


def test_declared_shapes_arrive_as_arrow_tensors(tmp_path, millrace):
    images = np.arange(4 * 6, dtype=np.float32).reshape(4, 2, 3)
    boxes = [[1, 2, 3, 4], [], None, [5, 6]]
    pq.write_table(pa.table({"image": list(images.reshape(4, 6)), "boxes": boxes}), tmp_path / "a.parquet")
    got = read(millrace("export", tmp_path, "-", "--shape", "image=2x3", "--shape", "boxes=?x2"))
    np.testing.assert_array_equal(got["image"].chunk(0).to_numpy_ndarray(), images)
    assert [row and row["shape"] for row in got["boxes"].chunk(0).storage.to_pylist()] == [[2, 2], [0, 2], None, [1, 2]]


def test_a_path_outside_ascii_opens_in_the_c_locale(tmp_path, millrace):
    folder = tmp_path / "données [1] 100%"
    folder.mkdir()
    pq.write_table(pa.table({"größe": [1, 2]}), folder / "ü.parquet")
    assert millrace("head", folder, "--columns", "größe", LC_ALL="C").stdout.decode() == "größe\n1\n2\n"


def test_durations_in_two_units_are_a_conflict(millrace, tmp_path):
    for unit in ("s", "ms"):
        pq.write_table(pa.table({"id": [1], "wait": pa.array([1], pa.duration(unit))}), tmp_path / f"{unit}.parquet")

    refusal = millrace("head", tmp_path, check=False).stderr

    assert b"/s.parquet: column 'wait' counts seconds here, but milliseconds in" in refusal
    assert millrace("head", tmp_path, "--columns", "id").stdout.split() == [b"id", b"1", b"1"]
