"""What a Python block may use without defining it."""

import importlib

import numpy as np
from millrace import Loader

TOKEN = "0123456789abcdef"
_MODULES = {"millrace", "torch"}


class Surroundings(dict):
    """A block's globals. A name that it lacks is made, on first use, by the method `_make_NAME`."""

    def __init__(self, text, open_loader):
        super().__init__(
            Loader=Loader,
            countries=["FR", "NZ"],
            key="key",
            secret="secret",
            token=TOKEN.encode(),
            segment_ids=np.array([[1, 1, 1, 2], [1, 0, 0, 0]]),
            augment=lambda batch: batch,
            train=lambda output, label: (output.squeeze(1) - label).square().mean().backward(),
            rows=_rows,
        )
        self._keras = "tensorflow" in text
        self._open_loader = open_loader

    def __missing__(self, name):
        if name in _MODULES:
            return importlib.import_module(name)
        if not hasattr(self, f"_make_{name}"):
            raise KeyError(name)
        return self.setdefault(name, getattr(self, f"_make_{name}")())

    def _make_loader(self):
        """It is one step into its first epoch."""
        loader = self._open_loader()
        loader.set_epoch(0)
        next(iter(loader))
        return loader

    def _make_state(self):
        return self["loader"].state_dict()

    def _make_batch(self):
        from millrace.torch import to_tensors

        return to_tensors(next(iter(self["loader"])))

    def _make_model(self):
        return _keras_model() if self._keras else _torch_model()


def _rows():
    for i in range(3):
        image = np.zeros((4 + i, 6, 3), np.uint8)
        yield {"id": i, "name": f"photo {i}", "image": image, "embedding": np.ones(128, np.float32)}


def _torch_model():
    import torch

    class Model(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.numbers, self.cities = torch.nn.Linear(2, 1), torch.nn.Embedding(1000, 1)

        def forward(self, x, city):
            return self.numbers(x) + self.cities(city)

    return Model()


def _keras_model():
    import keras

    class Model(keras.Model):
        def __init__(self):
            super().__init__()
            self.dense = keras.layers.Dense(1)

        def call(self, features):
            return self.dense(keras.ops.cast(features["age"], "float32")[:, None])

    model = Model()
    model.compile("sgd", "mse")
    return model
