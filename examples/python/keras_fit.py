"""Trains a Keras model on numbers and strings that it makes. Kill it and run it again, and it goes on where it saved.

usage: python keras_fit.py FOLDER      (needs millrace and tensorflow)
"""

import json
import sys
import zipfile
from pathlib import Path

import keras
import millrace.tensorflow
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from millrace import Loader, transforms

EPOCHS, SAVE_EVERY = 2, 100
CITIES = ["Lagos", "Lima", "Osaka", "Oslo"]


def write_data(file: Path) -> None:
    random = np.random.default_rng(0)
    x, city = random.standard_normal((2, 15_007)), random.integers(len(CITIES), size=15_007)
    table = pa.table({"x0": x[0], "x1": x[1], "city": np.take(CITIES, city), "price": 2 * x[0] - x[1] + city})
    pq.write_table(table, file.with_suffix(".partial"), row_group_size=5_000)
    file.with_suffix(".partial").replace(file)


def new_model() -> keras.Model:
    keras.utils.set_random_seed(0)
    x, city = keras.Input((2,), name="x"), keras.Input((), dtype="string", name="city")
    embedded = keras.layers.Embedding(len(CITIES) + 1, 4)(keras.layers.StringLookup(vocabulary=CITIES)(city))
    hidden = keras.layers.Dense(16, activation="relu")(keras.layers.Concatenate()([x, embedded]))
    model = keras.Model({"x": x, "city": city}, keras.layers.Dense(1)(hidden))
    # XLA, which Keras turns on with a GPU, has no strings.
    model.compile(keras.optimizers.SGD(0.005, momentum=0.9), "mse", jit_compile=False)
    return model


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "data.parquet").exists():
        write_data(folder / "data.parquet")
    checkpoint, partial = folder / "checkpoint.keras", folder / "partial.keras"
    steps = [transforms.stack("x", "float32", "x0", "x1"), transforms.cast("float32", "price")]
    with Loader(folder / "data.parquet", batch_size=32, shuffle=True, transforms=steps) as loader:
        if checkpoint.exists():
            model = keras.saving.load_model(checkpoint)
            with zipfile.ZipFile(checkpoint) as archive:
                loader.load_state_dict(json.loads(archive.read("loader.json")))
        else:
            model = new_model()
        print(f"starts at step {loader.step} of {EPOCHS * len(loader)}", flush=True)

        def save(batch: int, logs: dict[str, float]) -> None:
            """A .keras file is a zip archive, so the model and the position can be replaced as one."""
            if (step := int(model.optimizer.iterations)) % SAVE_EVERY == 0:
                model.save(partial)
                with zipfile.ZipFile(partial, "a") as archive:
                    archive.writestr("loader.json", json.dumps(millrace.tensorflow.state_dict(loader, step)))
                partial.replace(checkpoint)
                print(f"saved step {step}, loss {logs['loss']:.4f}", flush=True)

        callbacks = [keras.callbacks.LambdaCallback(on_train_batch_end=save)]
        while loader.epoch < EPOCHS:
            # After a restore, the first dataset is only the rest of its epoch.
            dataset = millrace.tensorflow.dataset(loader, label="price")
            until = EPOCHS if len(dataset) == len(loader) else loader.epoch + 1
            model.fit(dataset, initial_epoch=loader.epoch, epochs=until, callbacks=callbacks, shuffle=False, verbose=0)
    model.save(folder / "model.keras")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
