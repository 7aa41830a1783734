"""A loader's batches as a `tf.data.Dataset`."""

from collections.abc import Sequence
from typing import Any

import tensorflow as tf

from millrace.internal.batches.columns import Form
from millrace.internal.frameworks.tf_batches import BatchPieces
from millrace.internal.frameworks.tf_frames import FramePieces
from millrace.internal.frameworks.tf_pipeline import Pieces, pipeline
from millrace.internal.frameworks.tf_specs import spec_of_batch, spec_of_form
from millrace.internal.frameworks.values import require_loader
from millrace.internal.loader import Loader
from millrace.internal.options import whole

__all__ = ["dataset", "state_dict"]


def dataset(loader: Loader, *, label: str | Sequence[str] | None = None, element_spec: Any = None) -> tf.data.Dataset:
    """The loader's batches as dicts of tensors. It prefetches by itself.

    A pass that runs to its end moves the loader to the next epoch. One that is left halfway starts again.
    After a state was restored within an epoch, the dataset is only the rest of that epoch.

    Args:
        label: Makes each element `(features, label)`. With a list of columns, the label is a dict.
        element_spec: The specs of what the loader's `transform=` returns, before `label` is taken out. Without it
            they are those of the first batch, with only the first dimension open.
    """
    require_loader(loader)
    progress = loader._progress
    progress.check()
    forms = [Form.of(field) for field in loader.schema]
    if element_spec is not None:
        spec = element_spec
    elif progress.transformed:
        spec = spec_of_batch(_first_batch(loader))
    else:
        spec = {form.name: spec_of_form(form) for form in forms}
    _check_label(label, spec)
    pieces: Pieces
    if element_spec is None and not progress.transformed and FramePieces.suit(forms):
        pieces = FramePieces(forms, spec)
    else:
        pieces = BatchPieces(spec)
    return pipeline(loader, pieces, lambda batch: _split(batch, label))


def state_dict(loader: Loader, step: int) -> dict[str, Any]:
    """The loader's state after so many batches, counted through the epochs, whatever has been prefetched beyond them.

    Where each batch is one update, `step` is `model.optimizer.iterations`.
    """
    require_loader(loader)
    count = step.numpy() if hasattr(step, "numpy") else step
    return loader._state_at(loader._progress.place_of(whole("step", count, 0)))


def _first_batch(loader: Loader) -> Any:
    progress = loader._progress
    iteration = progress.begin(again=True)
    if not progress.steps_left():
        raise ValueError("The loader has no batch that would show what its transform returns. Set element_spec.")
    return progress.read(iteration, progress.place)[0]


def _check_label(label: str | Sequence[str] | None, spec: Any) -> None:
    if label is None:
        return
    if not isinstance(spec, dict):
        raise ValueError("label needs batches that are dicts. Leave it out if the transform splits them itself.")
    names = [label] if isinstance(label, str) else list(label)
    if not names or any(name not in spec for name in names):
        raise ValueError(f"label is {label!r}, and the columns are {', '.join(map(str, spec))}.")


def _split(batch: Any, label: str | Sequence[str] | None) -> Any:
    if label is None:
        return batch
    features = dict(batch)
    return features, features.pop(label) if isinstance(label, str) else {name: features.pop(name) for name in label}
