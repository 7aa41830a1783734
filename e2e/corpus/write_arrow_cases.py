"""Writes the cases of stored shapes. It needs pyarrow, NumPy and Polars."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

Tensors = Sequence[np.ndarray | None]
Columns = dict[str, list[Any]]


def counting(start: int, *shape: int, dtype: str = "int32") -> np.ndarray:
    return np.arange(start, start + np.prod(shape)).astype(dtype).reshape(shape)


def logical(tensors: Tensors, permutation: list[int] | None = None) -> list[Any]:
    return [None if t is None else t.transpose(permutation or range(t.ndim)).tolist() for t in tensors]


def fixed(tensors: Tensors, permutation: list[int]) -> pa.Array:
    first = next(t for t in tensors if t is not None)
    kind = pa.fixed_shape_tensor(pa.from_numpy_dtype(first.dtype), first.shape, permutation=permutation)
    rows = [None if t is None else t.ravel().tolist() for t in tensors]
    return pa.ExtensionArray.from_storage(kind, pa.array(rows, kind.storage_type))


def variable(name: str, tensors: Tensors, **parameters: Any) -> tuple[pa.Field, pa.Array]:
    """pyarrow has no constructor for this type, but knows it by its metadata."""
    first = next(t for t in tensors if t is not None)
    kind = pa.struct({"data": pa.list_(pa.from_numpy_dtype(first.dtype)), "shape": pa.list_(pa.int32(), first.ndim)})
    metadata = {
        "ARROW:extension:name": "arrow.variable_shape_tensor",
        "ARROW:extension:metadata": json.dumps(parameters),
    }
    rows = [None if t is None else {"data": t.ravel().tolist(), "shape": t.shape} for t in tensors]
    return pa.field(name, kind, metadata=metadata), pa.array(rows, kind)


def case(name: str, expected: Columns, **spec: Any) -> Path:
    """Writes what is expected, and returns where the data goes."""
    folder = Path(__file__).parent / name
    (folder / "data").mkdir(parents=True, exist_ok=True)
    (folder / "case.json").write_text(json.dumps(spec, indent=1) + "\n")
    rows = (dict(zip(expected, row, strict=True)) for row in zip(*expected.values(), strict=True))
    (folder / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder / "data" / "a.parquet"


def permuted() -> None:
    cubes = [counting(0, 2, 3, 4), None, counting(100, 2, 3, 4)]
    images = [None, counting(0, 2, 4, 3, dtype="uint8"), counting(200, 2, 4, 3, dtype="uint8")]
    matrices = [counting(i, 2, 3, dtype="float64") for i in (0, 10, 20)]
    path = case(
        "arrow-permuted",
        {"cube": logical(cubes, [1, 2, 0]), "chw": logical(images, [2, 0, 1]), "t": logical(matrices, [1, 0])},
        about="Permuted tensors come in their logical order, also where the permutation is not its own inverse.",
        element_types={"cube": "int32", "chw": "uint8", "t": "float64"},
    )
    columns = {"cube": fixed(cubes, [1, 2, 0]), "chw": fixed(images, [2, 0, 1]), "t": fixed(matrices, [1, 0])}
    pq.write_table(pa.table(columns), path, row_group_size=2)


def variable_shapes() -> None:
    free = [counting(0, 2, 3), None, counting(0, 0, 4), counting(10, 3, 1)]
    images = [counting(0, 2, 4, 3, dtype="uint8"), counting(50, 1, 2, 3, dtype="uint8"), None, None]
    lines = [None, counting(0, 3, dtype="float32"), counting(0, 0, dtype="float32"), counting(7, 1, dtype="float32")]
    same = [counting(0, 2, 3), counting(10, 2, 3), None, counting(20, 2, 3)]
    path = case(
        "arrow-variable-shapes",
        {"free": logical(free), "chw": logical(images, [2, 0, 1]), "line": logical(lines), "same": logical(same)},
        about="Tensors with a shape for each row, with and without uniform dimensions and a permutation.",
        element_types={"free": "int32", "chw": "uint8", "line": "float32", "same": "int32"},
    )
    fields, arrays = zip(
        variable("free", free),
        variable("chw", images, uniform_shape=[None, None, 3], permutation=[2, 0, 1]),
        variable("line", lines),
        variable("same", same, uniform_shape=[2, 3]),
        strict=True,
    )
    pq.write_table(pa.table(list(arrays), pa.schema(fields)), path)


def nested() -> None:
    # Plain fixed-size lists read the same as lists, so it takes a permutation to show that a shape was found.
    matrices = [counting(0, 2, 3), None, counting(10, 2, 3), counting(20, 2, 3)]
    tensors, want = fixed(matrices, [1, 0]), logical(matrices, [1, 0])
    offsets = pa.array([0, None, 3, 4], pa.int32())
    grids = logical([counting(0, 2, 3), None, counting(10, 2, 3)])
    points = [[{"x": 1}, {"x": 2}], [None, {"x": None}], None]
    columns = {
        "grid": pa.array(grids, pa.list_(pa.list_(pa.int32(), 3), 2)),
        "points": pa.array(points, pa.list_(pa.struct({"x": pa.int32()}), 2)),
        "stack": pa.FixedSizeListArray.from_arrays(tensors.take([0, 2, 2, 3, 3, 0]), 2),
        "ragged": pa.LargeListArray.from_arrays(offsets.cast(pa.int64()), tensors),
        "named": pa.MapArray.from_arrays([0, 3, 3, 4], list("abcd"), tensors),
    }
    expected: Columns = {
        "grid": grids,
        "points": points,
        "stack": [[want[0], want[2]], [want[2], want[3]], [want[3], want[0]]],
        "ragged": [want[:3], None, want[3:]],
        "named": [list(zip("abc", want[:3], strict=True)), [], [["d", want[3]]]],
    }
    path = case("arrow-nested", expected, about="Fixed-size lists and tensors in each other, in lists and in maps.")
    pq.write_table(pa.table(columns), path)


def struct_field() -> None:
    cubes = [counting(0, 2, 1, 3), None, None, counting(10, 2, 1, 3)]
    path = case(
        "arrow-struct-field",
        {"a.b": logical(cubes, [2, 0, 1])},
        about="A tensor keeps its shape when it is selected from a struct, which may itself be null.",
        args=["--columns", "a.b"],
    )
    mask = pa.array([False, False, True, False])
    struct = pa.StructArray.from_arrays([pa.array([1, 2, 3, 4]), fixed(cubes, [2, 0, 1])], ["n", "b"], mask=mask)
    pq.write_table(pa.table({"a": struct}), path)


def polars_arrays() -> None:
    columns = {
        "vector": logical([counting(0, 3, dtype="float32"), None, counting(5, 3, dtype="float32")]),
        "matrix": logical([None, counting(0, 2, 3), counting(10, 2, 3)]),
        "words": [["a", "bc"], ["", None], None],
    }
    path = case(
        "arrow-polars",
        columns,
        about="Polars' Array type, with nulls.",
        element_types={"vector": "float32", "matrix": "int16"},
    )
    schema = {"vector": pl.Array(pl.Float32, 3), "matrix": pl.Array(pl.Int16, (2, 3)), "words": pl.Array(pl.String, 2)}
    pl.DataFrame(columns, schema).write_parquet(path)


if __name__ == "__main__":
    permuted()
    variable_shapes()
    nested()
    struct_field()
    polars_arrays()
