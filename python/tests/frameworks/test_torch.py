import collections

import numpy as np
import pytest
import torch
from millrace import Loader, MillraceError, MillraceWarning, Ragged
from millrace.torch import Dataset, to_tensors
from torch.utils.data import DataLoader


@pytest.fixture(scope="module")
def shared(uneven):
    with Loader(uneven, batch_size=40, shuffle=True, seed=7) as loader:
        start = loader.state_dict()
        yield loader, start, [[batch["id"].tolist() for batch in loader] for _ in range(2)]


@pytest.fixture
def loader(shared):
    shared[0].load_state_dict(shared[1])
    return shared[0]


@pytest.fixture
def epochs(shared):
    return shared[2]


def listed(batches):
    return [batch["id"].tolist() for batch in batches]


def test_a_data_loader_gives_the_next_epoch_each_time_or_the_one_that_is_set(loader, epochs):
    dataset = Dataset(loader)
    batches = DataLoader(dataset, batch_size=None)
    assert len(batches) == 8
    assert [listed(batches), listed(batches)] == epochs
    dataset.set_epoch(0)
    first = next(iter(batches))
    assert first["x"].tolist() == [[id, -id] for id in epochs[0][0]]
    assert first["word"].tolist() == [str(id) for id in epochs[0][0]]


def test_a_saved_state_goes_on_after_the_last_batch_that_was_handed_over(loader, epochs, tmp_path):
    dataset = Dataset(loader)
    batches = iter(DataLoader(dataset, batch_size=None))
    for _ in range(3):
        next(batches)
    torch.save(dataset.state_dict(), tmp_path / "state.pt")
    list(batches)
    dataset.load_state_dict(torch.load(tmp_path / "state.pt", weights_only=True))
    dataset.set_epoch(0)
    assert listed(dataset) == epochs[0][3:]


@pytest.mark.filterwarnings("ignore:.*(fork|worker processes)")
@pytest.mark.parametrize("start, error", [("fork", MillraceError), ("spawn", TypeError)])
def test_workers_are_refused_and_the_loader_is_unharmed(loader, epochs, start, error):
    with pytest.raises(error, match="set num_workers=0"):
        list(DataLoader(Dataset(loader), batch_size=None, num_workers=1, multiprocessing_context=start))
    assert listed(Dataset(loader)) == epochs[0]


def test_tensors_go_to_the_device_and_strings_stay(loader):
    batch = next(iter(Dataset(loader, device="meta")))
    assert (batch["x"].device.type, batch["x"].shape, batch["word"].dtype) == ("meta", (40, 2), object)


def test_memory_is_pinned_where_there_is_a_gpu_and_otherwise_there_is_a_warning(loader, epochs):
    if torch.cuda.is_available():
        assert next(iter(Dataset(loader, pin_memory=True)))["x"].is_pinned()
    else:
        with pytest.warns(MillraceWarning, match="no CUDA device"):
            assert listed(Dataset(loader, pin_memory=True)) == epochs[0]


@pytest.mark.filterwarnings("error")
def test_a_tensor_shares_the_memory_of_its_array(loader):
    batch = next(iter(loader))
    tensors = to_tensors(batch)
    assert [tensors[name].data_ptr() for name in ("id", "x")] == [batch[name].ctypes.data for name in ("id", "x")]


@pytest.mark.filterwarnings("error")
def test_whatever_a_transform_returns_keeps_its_structure():
    Pair = collections.namedtuple("Pair", "backwards frozen")
    pair, [number, word] = to_tensors((Pair(np.arange(3)[::-1], np.broadcast_to(1, 2)), [torch.ones(1), "text"]))
    assert torch.equal(pair.backwards, torch.tensor([2, 1, 0])) and torch.equal(pair.frozen, torch.tensor([1, 1]))
    assert (number.item(), word) == (1, "text")


def test_a_ragged_column_suits_an_embedding_bag_and_a_nested_tensor():
    column = torch.utils.data.default_convert(to_tensors(Ragged(np.array([1, 2, 3]), np.array([0, 2, 2, 3]))))
    bag = torch.nn.EmbeddingBag.from_pretrained(torch.arange(4.0)[:, None], mode="sum", include_last_offset=True)
    assert bag(column.values, column.offsets).tolist() == [[3], [0], [3]]
    nested = torch.nested.nested_tensor_from_jagged(column.values, column.offsets)
    assert [row.tolist() for row in nested.unbind()] == [[1, 2], [], [3]]
