"""A loader's batches as PyTorch tensors."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import torch
import torch.utils.data

from millrace.internal.batches import ragged
from millrace.internal.errors import warn
from millrace.internal.frameworks.values import nulls_refused, plain, require_loader, within
from millrace.internal.loader import Loader, _Iteration

__all__ = ["Dataset", "Ragged", "to_tensors"]

_Move = Callable[[torch.Tensor], torch.Tensor] | None


class Ragged(NamedTuple):
    """Rows of different lengths, as `EmbeddingBag` takes them. Row `i` is `values[offsets[i]:offsets[i + 1]]`.

    Attributes:
        values: All rows, end to end: a tensor, a `Ragged` for lists of lists, or a dict for lists of structs.
        offsets: int64, from 0, with one more than there are rows.
        shapes: Each row's shape, where a dimension other than the first is open. `values` is then flat.
    """

    values: Any
    offsets: torch.Tensor
    shapes: torch.Tensor | None = None


def to_tensors(batch: Any) -> Any:
    """Turns the arrays in a batch, or in any dicts, lists and tuples, into tensors that share their memory.

    Strings, binaries and decimals stay NumPy arrays. A null in any other column is a ValueError.
    """
    return _convert(batch, "", None)


class Dataset(torch.utils.data.IterableDataset):  # type: ignore[misc]
    """A loader's batches as tensors. Iterate it directly, or through `DataLoader(dataset, batch_size=None)`.

    Args:
        pin_memory: Copies tensors to page-locked memory, from which they go to `device` without blocking.
        device: Where the tensors are put.
    """

    def __init__(self, loader: Loader, *, pin_memory: bool = False, device: torch.device | str | int | None = None):
        require_loader(loader)
        if pin_memory and not torch.cuda.is_available():
            warn("pin_memory is set, but there is no CUDA device, so memory is not pinned.")
            pin_memory = False
        self.loader = loader
        self._pin = pin_memory
        self._device = None if device is None else torch.device(device)

    def __iter__(self) -> Iterator[Any]:
        move = self._move if self._pin or self._device is not None else None
        progress = self.loader._progress
        if move is None and not progress.transformed:
            return _Iteration(self.loader, progress, _convert_own)
        return _Iteration(self.loader, progress, lambda batch: _convert(batch, "", move))

    def __len__(self) -> int:
        return len(self.loader)

    def __bool__(self) -> bool:
        return True

    def set_epoch(self, epoch: int) -> None:
        """Makes the next iteration that epoch. It keeps a position that was just restored within the epoch."""
        self.loader.set_epoch(epoch)

    def state_dict(self) -> dict[str, Any]:
        """The position after the last batch that was handed over."""
        return self.loader.state_dict()

    def load_state_dict(self, state: Mapping[str, Any]) -> None:
        """Makes the next iteration go on from a saved state."""
        self.loader.load_state_dict(state)

    def _move(self, tensor: torch.Tensor) -> torch.Tensor:
        if self._pin and tensor.is_cpu:
            tensor = tensor.pin_memory()
        return tensor if self._device is None else tensor.to(self._device, non_blocking=self._pin)


def _convert_own(batch: dict[str, Any]) -> dict[str, Any]:
    """The loader's own arrays of numbers need no checks, which would cost more than making their tensors."""
    return {
        name: torch.from_numpy(value)
        if type(value) is np.ndarray and value.dtype.kind in "biuf"
        else _convert(value, name, None)
        for name, value in batch.items()
    }


def _convert(value: Any, column: str, move: _Move) -> Any:
    if isinstance(value, np.ndarray):
        if value.dtype.kind in "OSUT":
            return value
        value = _tensor(plain(value, column))
    elif isinstance(value, Mapping):
        return {name: _convert(part, within(column, name), move) for name, part in value.items()}
    elif isinstance(value, ragged.Ragged):
        if value.mask is not None:
            raise nulls_refused(column)
        return Ragged(*(_convert(part, column, move) for part in (value.values, value.offsets, value.shapes)))
    elif isinstance(value, list | tuple):
        parts = [_convert(part, within(column, index), move) for index, part in enumerate(value)]
        return type(value)(*parts) if hasattr(value, "_fields") else type(value)(parts)
    return move(value) if move and isinstance(value, torch.Tensor) else value


def _tensor(array: Any) -> torch.Tensor:
    """A tensor cannot be read-only or run backwards, as what a user's function returns may."""
    shareable = array.flags.writeable and min(array.strides, default=0) >= 0
    return torch.from_numpy(array if shareable else array.copy())
