"""The datasets that the manual's blocks name."""

import datetime
import io
import shutil

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from manual import ROOT
from PIL import Image

DAY = datetime.date(2026, 1, 1)
# A few more steps of 8 ranks and 512 rows than the 1,200 after which the pages resume.
LONG_ROWS = 1210 * 8 * 512


def write_all(folder):
    _write(folder / "data/web", _visits(900))
    _write(folder / "data/books", _visits(300))
    _write(folder / "raw", _visits(10))
    _write(folder / "clicks", _visits(10).append_column("k", [["a"] * 10]).append_column("user_id", [range(10)]))
    _write(folder / "photos", pa.table({"photo": [_png()], "image": [_png()]}))
    _write(folder / f"mounted/clicks/day={DAY}", pa.table({"label": pa.array([1], pa.int32()), "emb": _floats(1)}))
    _write(folder / "long", pa.table({"label": np.zeros(LONG_ROWS, np.int8)}))
    shutil.copytree(ROOT / "e2e/corpus/petastorm-arrays/data", folder / "petastorm")


def _write(folder, table):
    folder.mkdir(parents=True)
    pq.write_table(table, folder / "part-0.parquet")


def _visits(rows):
    ids = np.arange(rows)
    return pa.table(
        {
            "id": ids,
            "label": ids % 2,
            "clicked": (ids % 2).astype(np.float32),
            "day": [DAY] * rows,
            "age": 20 + ids % 50,
            "count_views": ids % 7,
            "emb_user": _floats(rows),
            "user": [f"user {i}" for i in ids],
            "city": ["Paris"] * rows,
            "country": ["FR"] * rows,
            "clicked_items": [["hat", "cup", "pen"][: i % 4] for i in ids],
            "items": [list(range(i % 4)) for i in ids],
        }
    )


def _floats(rows):
    return pa.array([[0.5] * (16 * 8)] * rows, pa.list_(pa.float32()))


def _png():
    cell = io.BytesIO()
    Image.new("RGB", (12, 8), "teal").save(cell, "png")
    return cell.getvalue()
