"""pyarrow writes the statistics and the page index, and its own filter gives the expected rows."""

import json

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

ROWS = 200_000


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    ids = np.arange(ROWS)
    offsets = np.concatenate([[0], np.cumsum(rng.integers(0, 40, ROWS))]).astype(np.int32)
    return pa.table(
        {
            "id": ids,
            "word": pa.array([f"wört{i // 50:06}" for i in ids], mask=rng.random(ROWS) < 0.1),
            "v": pa.ListArray.from_arrays(offsets, rng.standard_normal(offsets[-1], np.float32)),
        }
    )


@pytest.mark.parametrize(
    "layout",
    [
        {"row_group_size": ROWS // 100},
        {"write_page_index": True, "data_page_size": 8192, "dictionary_pagesize_limit": 8192},
    ],
    ids=["row groups", "pages"],
)
def test_a_filter_that_keeps_a_hundredth_reads_under_three_percent(millrace, tmp_path, table, layout):
    file = tmp_path / "a.parquet"
    pq.write_table(table, file, **layout)
    where = ["--where", "word >= 'wört002000' AND word < 'wört002040'"]

    found = pa.ipc.open_stream(millrace("export", file, "-", *where).stdout).read_all()
    report = json.loads(millrace("bench", file, "--json", "--passes", 1, *where).stdout)

    expected = table.filter((pc.field("word") >= "wört002000") & (pc.field("word") < "wört002040"))
    assert len(expected) > 1000
    assert found.to_pylist() == expected.to_pylist()
    assert 0 < report["bytes_read"] < 0.03 * file.stat().st_size
