"""What the frameworks have in common: neither has a null, a date or a time."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from millrace.internal.loader import Loader


def require_loader(loader: Any) -> None:
    if not isinstance(loader, Loader):
        raise TypeError(f"This takes a millrace.Loader, and got a {type(loader).__name__}.")


def within(column: str, part: object) -> str:
    """The name of a part of a column, or of a batch, whose own name is empty."""
    return f"{column}.{part}" if column else str(part)


def subject(column: str) -> str:
    return f"The column {column!r}" if column else "The batch"


def nulls_refused(column: str) -> ValueError:
    return ValueError(
        f"{subject(column)} holds a null, which a tensor cannot. Replace nulls with millrace.transforms.fill_nulls, "
        "or leave out their rows with where= or the column with columns=."
    )


def plain(array: NDArray[Any], column: str) -> NDArray[Any]:
    """Without a mask, and with dates and times as their days or ticks."""
    if isinstance(array, np.ma.MaskedArray):
        if np.ma.is_masked(array):
            raise nulls_refused(column)
        array = array.data
    if array.dtype.kind in "Mm":
        if np.isnat(array).any():
            raise nulls_refused(column)
        return array.view(np.int64)
    return array
