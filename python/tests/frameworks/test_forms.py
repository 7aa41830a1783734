"""The table of forms in docs/frameworks.md, row by row."""

import datetime as dt
from decimal import Decimal
from typing import Any, NamedTuple

import millrace.tensorflow
import millrace.torch
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import tensorflow as tf
from millrace import DatasetError, Loader, Ragged, transforms

SAME = object()


class Case(NamedTuple):
    """Three rows as they are stored, the column's form in each library, and the rows there if they differ."""

    type: pa.DataType
    stored: list
    numpy: Any
    torch: Any
    tensorflow: Any
    in_numpy: Any = SAME
    in_torch: Any = SAME
    in_tensorflow: Any = SAME


def number(name, rows):
    return Case(pa.from_numpy_dtype(np.dtype(name)), rows, name, f"torch.{name}", f"{name}(None,)")


def ticks(kind, rows, numpy, in_numpy=SAME):
    stored = pa.array(rows, pa.int32() if kind.bit_width == 32 else pa.int64()).cast(kind)
    exact = np.array(rows).astype(numpy).tolist()
    return Case(kind, stored, numpy, "torch.int64", "int64(None,)", exact, rows, rows)


def text(kind, rows, in_tensorflow=SAME):
    return Case(kind, rows, "object", "object", "string(None,)", in_tensorflow=in_tensorflow)


def ragged(kind, rows, name, spec, depth=1, shapes="", **others):
    around = "Ragged[" * depth + "{}" + shapes + "]" * depth
    return Case(kind, rows, around.format(name), around.format(f"torch.{name}"), spec, **others)


def everywhere(rows):
    return {"in_numpy": rows, "in_torch": rows, "in_tensorflow": rows}


INTS = pa.list_(pa.int32())
SQUARES = [[[1, 2], [3, 4]], [[5, 6], [7, 8]], [[9, 0], [1, 2]]]
PAIRS = [[[1, 2], [3, 4]], [], [[5, 6]]]
IMAGES = [[[[1, 2]], [[3, 4]]], [[[5, 6], [7, 8], [9, 0]]], [[[1, 1]]]]

DENSE = {
    "flag": number("bool", [True, False, True]),
    **{f"i{bits}": number(f"int{bits}", [-(2 ** (bits - 1)), 0, 2 ** (bits - 1) - 1]) for bits in (8, 16, 32, 64)},
    **{f"u{bits}": number(f"uint{bits}", [0, 1, 2**bits - 1]) for bits in (8, 16, 32, 64)},
    **{f"f{bits}": number(f"float{bits}", [1.5, -0.25, float("inf")]) for bits in (16, 32, 64)},
    "string": text(pa.string(), ["東京", "", "a\0"], ["東京".encode(), b"", b"a\0"]),
    "blank": text(pa.string(), ["", "", ""], [b"", b"", b""]),
    "binary": text(pa.binary(), [b"\xff\0", b"", b"\0"]),
    "date": ticks(pa.date32(), [-1, 0, 19_782], "datetime64[D]"),
    "time_ms": ticks(pa.time32("ms"), [0, 1, 86_399_999], "timedelta64[ms]"),
    "time_ns": ticks(pa.time64("ns"), [0, 1, 86_399_999_999_999], "timedelta64[ns]"),
    "instant": ticks(pa.timestamp("us", "UTC"), [-1, 0, 1_700_000_000_123_456], "datetime64[us]"),
    "local": ticks(pa.timestamp("ns"), [-1, 0, 1_700_000_000_123_456_789], "datetime64[ns]"),
    "tensor": Case(pa.list_(pa.list_(pa.float32(), 2), 2), SQUARES, "float32", "torch.float32", "float32(None, 2, 2)"),
    "struct": Case(
        pa.struct({"z": pa.int8(), "a": pa.struct({"s": pa.binary()})}),
        [{"z": row, "a": {"s": b"x" * row}} for row in range(3)],
        {"z": "int8", "a": {"s": "object"}},
        {"z": "torch.int8", "a": {"s": "object"}},
        {"z": "int8(None,)", "a": {"s": "string(None,)"}},
    ),
}

CASES = DENSE | {
    "uuid": text(pa.binary(2), [b"a\0", b"\0\0", b"bc"]),
    "decimal": text(
        pa.decimal128(30, 8),
        [Decimal("-1.5"), Decimal("1E-8"), Decimal(10**21 + 1)],
        [b"-1.50000000", b"0.00000001", b"1000000000000000000001.00000000"],
    ),
    "list": ragged(INTS, [[1, 2], [], [3, 4, 5]], "int32", "Ragged int32(None, None)"),
    "flags": ragged(pa.list_(pa.bool_()), [[True], [], [False, True]], "bool", "Ragged bool(None, None)"),
    "lists": ragged(pa.list_(INTS), [[[1], []], [], [[2, 3]]], "int32", "Ragged int32(None, None, None)", depth=2),
    "words": Case(
        pa.list_(pa.binary()),
        [[b"a", b""], [], [b"b"]],
        "Ragged[object]",
        "Ragged[object]",
        "Ragged string(None, None)",
    ),
    "vectors": ragged(pa.list_(pa.list_(pa.int32(), 2)), PAIRS, "int32", "Ragged int32(None, None, 2)"),
    "boxes": ragged(INTS, [[1, 2, 3, 4], [], [5, 6]], "int32", "Ragged int32(None, None, 2)", **everywhere(PAIRS)),
    "image": ragged(pa.list_(pa.list_(INTS)), IMAGES, "int32", "Ragged int32(None, None, None, 2)", shapes=", shapes"),
    "wide": ragged(
        INTS,
        [[1, 2, 3, 4], [], [5, 6]],
        "int32",
        "Ragged int32(None, None, None)",
        shapes=", shapes",
        **everywhere([[[1, 2], [3, 4]], [[], []], [[5], [6]]]),
    ),
    "map": Case(
        pa.map_(pa.int8(), pa.float32()),
        [[(1, 0.5), (2, 1.5)], [], [(3, 2.5)]],
        "Ragged[{'key': 'int8', 'value': 'float32'}]",
        "Ragged[{'key': 'torch.int8', 'value': 'torch.float32'}]",
        {"key": "Ragged int8(None, None)", "value": "Ragged float32(None, None)"},
        *[[[{"key": 1, "value": 0.5}, {"key": 2, "value": 1.5}], [], [{"key": 3, "value": 2.5}]]] * 2,
        [{"key": [1, 2], "value": [0.5, 1.5]}, {"key": [], "value": []}, {"key": [3], "value": [2.5]}],
    ),
    "structs": Case(
        pa.list_(pa.struct({"n": INTS})),
        [[{"n": [1]}, {"n": []}], [], [{"n": [2, 3]}]],
        "Ragged[{'n': 'Ragged[int32]'}]",
        "Ragged[{'n': 'Ragged[torch.int32]'}]",
        {"n": "Ragged int32(None, None, None)"},
        in_tensorflow=[{"n": [[1], []]}, {"n": []}, {"n": [[2, 3]]}],
    ),
    "longest": Case(
        INTS, [[1, 2], [], [3]], "int32", "torch.int32", "int32(None, None)", **everywhere([[1, 2], [0, 0], [3, 0]])
    ),
    "fixed": Case(
        INTS, [[1], [], [3]], "int32", "torch.int32", "int32(None, 2)", **everywhere([[1, 0], [0, 0], [3, 0]])
    ),
    "frames": Case(
        pa.list_(pa.list_(INTS)),
        [[[[1], [2]]], [[[3]], [[4]]], [[[5]]]],
        "int32",
        "torch.int32",
        "int32(None, None, None, 1)",
        **everywhere([[[[1], [2]], [[0], [0]]], [[[3], [0]], [[4], [0]]], [[[5], [0]], [[0], [0]]]]),
    ),
}
SHAPES = {"boxes": (None, 2), "image": (None, None, 2), "wide": (2, None), "frames": (None, None, 1)}
PADS = [transforms.pad("longest", "frames"), transforms.pad("fixed", length=2)]

# The stored rows, and the rows in NumPy where they differ.
NULLS = {
    "number": (pa.int32(), [1, None, 3]),
    "real": (pa.float32(), [None, 0.5, 1.5]),
    "flag": (pa.bool_(), [True, None, False]),
    "date": (pa.date32(), [dt.date(2024, 2, 29), None, None]),
    "list": (INTS, [[1], None, []]),
    "element": (INTS, [[1, None], [], [2]]),
    "inner": (pa.list_(INTS), [[[1], None], [], [[2]]]),
    "tensor": (INTS, [[1, 2], None, [3, 4]], [[1, 2], [None, None], [3, 4]]),
    "image": (pa.list_(INTS), [[[1], [2]], None, [[3, 4]]]),
    "padded": (INTS, [[1, 2], None, [3]], [[1, 2], [None, None], [3, 0]]),
    "struct": (
        pa.struct([pa.field("a", pa.int8(), False)]),
        [{"a": 1}, None, {"a": 2}],
        [{"a": 1}, {"a": None}, {"a": 2}],
    ),
    "string": (pa.string(), ["a", None, ""]),
    "decimal": (pa.decimal128(3, 1), [Decimal("1.5"), None, None]),
    "nothing": (pa.null(), [None, None, None]),
}
OBJECTS = ["string", "decimal", "nothing"]


def form(value):
    if isinstance(value, dict):
        return {name: form(part) for name, part in value.items()}
    if isinstance(value, Ragged | millrace.torch.Ragged):
        return f"Ragged[{form(value.values)}{'' if value.shapes is None else ', shapes'}]"
    if isinstance(value, tf.TypeSpec):
        return f"{'Ragged ' * isinstance(value, tf.RaggedTensorSpec)}{value.dtype.name}{tuple(value.shape)}"
    return str(value.dtype)


def rows(value):
    if isinstance(value, dict):
        return [dict(zip(value, row, strict=True)) for row in zip(*map(rows, value.values()), strict=True)]
    if isinstance(value, millrace.torch.Ragged):
        runs = zip(value.offsets[:-1], value.offsets[1:], strict=True)
        if value.shapes is None:
            return [rows(value.values)[start:end] for start, end in runs]
        return [value.values[a:b].reshape(*shape).tolist() for (a, b), shape in zip(runs, value.shapes, strict=True)]
    if isinstance(value, tf.RaggedTensor):
        return value.to_list()
    return (value.numpy() if isinstance(value, tf.Tensor) else value).tolist()


@pytest.fixture(scope="module")
def batches(tmp_path_factory):
    """Rank 1 of 2 gets two batches that hold the three rows, and an empty one. Dense columns also come on their own."""
    file = tmp_path_factory.mktemp("forms") / "all.parquet"
    table = pa.table({name: pa.array(case.stored, case.type) for name, case in CASES.items()})
    pq.write_table(table.take(np.arange(13) % 3).append_column("row", pa.array(np.arange(13) % 3)), file)
    options = {"batch_size": 3, "rank": 1, "world_size": 2}
    with Loader(file, shape=SHAPES, transforms=PADS, **options) as loader:
        data = millrace.tensorflow.dataset(loader)
        found = {"numpy": list(loader), "torch": list(millrace.torch.Dataset(loader)), "tensorflow": list(data)}
    with Loader(file, columns=[*DENSE, "row"], **options) as loader:
        dense = millrace.tensorflow.dataset(loader)
        return found | {"spec": data.element_spec, "dense": list(dense), "dense spec": dense.element_spec}


def check_rows(batches, name, library):
    expected = getattr(CASES[name], f"in_{library}")
    expected = CASES[name].stored if expected is SAME else expected
    assert [sorted(rows(batch["row"])) for batch in batches] == [[0, 1, 2], [0, 1, 2], []]
    for batch in batches:
        assert rows(batch[name]) == [expected[row] for row in rows(batch["row"])]


@pytest.mark.parametrize("library", ["numpy", "torch"])
@pytest.mark.parametrize("name", CASES)
def test_a_column_has_its_documented_form_in_full_and_empty_batches(batches, name, library):
    assert [form(batch[name]) for batch in batches[library]] == [getattr(CASES[name], library)] * 3
    check_rows(batches[library], name, library)


@pytest.mark.parametrize("name", CASES)
def test_a_column_has_its_documented_form_in_tensorflow(batches, name):
    assert form(batches["spec"][name]) == CASES[name].tensorflow
    check_rows(batches["tensorflow"], name, "tensorflow")


@pytest.mark.parametrize("name", DENSE)
def test_a_dense_column_has_the_same_form_where_whole_frames_cross_into_tensorflow(batches, name):
    assert form(batches["dense spec"][name]) == CASES[name].tensorflow
    check_rows(batches["dense"], name, "tensorflow")


@pytest.mark.parametrize("library", ["numpy", "torch", "tensorflow", "dense"])
def test_an_empty_batch_keeps_the_fixed_dimensions(batches, library):
    assert tuple(batches[library][-1]["tensor"].shape) == (0, 2, 2)


@pytest.fixture(scope="module")
def null_file(tmp_path_factory):
    file = tmp_path_factory.mktemp("nulls") / "nulls.parquet"
    pq.write_table(pa.table({name: pa.array(case[1], case[0]) for name, case in NULLS.items()}), file)
    return file


@pytest.fixture(scope="module")
def nulls(null_file):
    """The one batch, and a loader that gives the columns that are in the list at the time."""
    chosen = list(NULLS)
    options = {"shape": {"tensor": (2,), "image": (None, None)}, "transforms": [transforms.pad("padded")]}
    with Loader(
        null_file, batch_size=3, transform=lambda all: {name: all[name] for name in chosen}, **options
    ) as loader:
        yield list(loader)[0], loader, chosen


@pytest.mark.parametrize("name", NULLS)
def test_numpy_keeps_nulls(nulls, name):
    assert rows(nulls[0][name]) == NULLS[name][-1]


@pytest.mark.parametrize("name", NULLS)
def test_torch_refuses_a_null_by_column_unless_it_is_among_objects(nulls, name):
    batch = {name: nulls[0][name]}
    if name in OBJECTS:
        assert rows(millrace.torch.to_tensors(batch)[name]) == NULLS[name][1]
    else:
        with pytest.raises(ValueError, match=f"column '{name}.*null.*fill_nulls"):
            millrace.torch.to_tensors(batch)


@pytest.mark.parametrize("name", NULLS)
def test_tensorflow_refuses_a_null_by_column(nulls, name):
    _, loader, chosen = nulls
    chosen[:] = [name]
    with pytest.raises(tf.errors.InvalidArgumentError, match=f"column '{name}.*null.*fill_nulls"):
        list(millrace.tensorflow.dataset(loader))


def test_a_null_among_dense_columns_is_refused_and_the_loader_stays_before_it(null_file):
    with Loader(null_file, columns=["number"], batch_size=3) as loader:
        for dataset in (millrace.torch.Dataset, millrace.tensorflow.dataset):
            with pytest.raises((ValueError, tf.errors.InvalidArgumentError), match="column 'number'.*fill_nulls"):
                list(dataset(loader))
            assert loader.step == 0


def test_a_string_that_is_not_utf8_is_refused_by_column_where_it_would_become_a_str(tmp_path):
    pq.write_table(pa.table({"name": pa.array([b"\xff"]).view(pa.string())}), tmp_path / "a.parquet")
    with Loader(tmp_path) as loader:
        with pytest.raises(DatasetError, match="column 'name'.*not UTF-8"):
            list(loader)
        assert [rows(batch["name"]) for batch in millrace.tensorflow.dataset(loader)] == [[b"\xff"]]
