"""Opens the loader states that releases stored. Their datasets and orders are those of ReleasedFormatsTest."""

import json
from pathlib import Path

import pytest
from millrace import Loader

RELEASES = sorted(path for path in (Path(__file__).resolve().parents[2] / "e2e/released").iterdir() if path.is_dir())
STEPS = 11


def loader_of(release):
    return Loader(release / "dataset", shuffle=True, seed=7, shuffle_memory="8kb", batch_size=16)


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_released_state_goes_on_in_the_released_order(release, request):
    state = release / "loader-state.json"
    if request.config.getoption("--release") == release.name:
        with loader_of(release) as loader, state.open("x") as out:
            assert len(list(zip(range(STEPS), loader, strict=False))) == STEPS
            json.dump(loader.state_dict(), out)

    with loader_of(release) as loader:
        loader.load_state_dict(json.loads(state.read_text()))
        ids = [id for _ in range(2) for batch in loader for id in batch["id"].tolist()]
    assert ids == [int(id) for id in (release / "order.txt").read_text().split()][STEPS * 16 :]
