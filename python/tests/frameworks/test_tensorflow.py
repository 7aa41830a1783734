import keras
import millrace.tensorflow
import numpy as np
import pytest
import tensorflow as tf
from millrace import Loader, Ragged
from millrace.tensorflow import dataset, state_dict

STEPS = 8


@pytest.fixture(scope="module")
def shared(uneven):
    """A loader, with the ids of each batch of its first three epochs and the state before each, as NumPy gets them."""
    with Loader(uneven, batch_size=40, shuffle=True, seed=7) as loader:
        ids, states = [], [loader.state_dict()]
        for _ in range(3):
            for batch in loader:
                ids.append(batch["id"].tolist())
                states.append(loader.state_dict())
        yield loader, ids, states


@pytest.fixture
def loader(shared):
    shared[0].load_state_dict(shared[2][0])
    return shared[0]


@pytest.fixture
def ids(shared):
    return shared[1]


@pytest.fixture
def states(shared):
    return shared[2]


class Recorder(keras.Model):
    """Notes the label of each batch that it is trained on."""

    def __init__(self, **settings):
        super().__init__()
        self.__dict__["seen"] = []
        self.compile(optimizer="sgd", loss="mse", jit_compile=False, **settings)

    def call(self, features):
        return features["x"][:, 0]

    def train_step(self, data):
        tf.numpy_function(lambda ids: self.seen.append(ids.tolist()), [data[1]], [])
        return {"loss": tf.constant(0.0)}


def fit(data, steps_per_execution=1, **options):
    model = Recorder(steps_per_execution=steps_per_execution)
    model.fit(data, verbose=0, shuffle=False, **options)
    return model.seen


def listed(data):
    return [batch["id"].numpy().tolist() for batch in data]


def test_the_dataset_knows_its_length_and_spec_and_splits_off_the_label(loader):
    data = dataset(loader, label="id")
    features = {"x": tf.TensorSpec([None, 2], tf.float32), "word": tf.TensorSpec([None], tf.string)}
    assert data.element_spec == (features, tf.TensorSpec([None], tf.int64))
    assert len(data) == len(data.map(lambda x, y: y)) == STEPS
    for x, y in data:
        assert x["word"].numpy().tolist() == [b"%d" % id for id in y.numpy()]
        assert x["x"].numpy().tolist() == [[id, -id] for id in y.numpy()]
    assert [list(part) for part in dataset(loader, label=["id", "word"]).element_spec] == [["x"], ["id", "word"]]


def test_a_label_that_is_no_column_is_refused(loader):
    with pytest.raises(ValueError, match="label is 'y', and the columns are id, x, word"):
        dataset(loader, label="y")


@pytest.mark.parametrize("steps_per_execution", [1, 3])
def test_fit_gives_the_epochs_in_order(loader, ids, states, steps_per_execution):
    assert fit(dataset(loader, label="id"), steps_per_execution, epochs=3) == ids
    assert loader.state_dict() == states[-1]


def test_fit_gives_them_in_order_after_a_peek_and_behind_a_prefetch(loader, ids):
    data = dataset(loader, label="id")
    assert next(iter(data))[1].numpy().tolist() == ids[0]
    assert fit(data.map(lambda x, y: (x, y), tf.data.AUTOTUNE).prefetch(20), epochs=3) == ids


def test_fit_gives_them_in_order_under_a_strategy_with_which_keras_peeks(loader, ids):
    with tf.distribute.MirroredStrategy(["CPU:0"]).scope():
        model = Recorder()
    model.fit(
        dataset(loader).map(lambda batch: ({"x": batch["x"]}, tf.cast(batch["id"], tf.float32))),
        epochs=3,
        verbose=0,
        shuffle=False,
    )
    assert model.seen == ids


def test_a_repeated_dataset_runs_through_the_epochs(loader, ids):
    assert fit(dataset(loader, label="id").repeat(), epochs=4, steps_per_epoch=5) == ids[:20]


def test_the_loader_stands_after_the_last_batch_that_was_trained_on(loader, states):
    saved = []
    save = keras.callbacks.LambdaCallback(on_train_batch_end=lambda batch, logs: saved.append(loader.state_dict()))
    fit(dataset(loader, label="id"), epochs=2, callbacks=[save])
    assert saved == states[1 : 2 * STEPS + 1]


def test_the_state_of_a_step_is_exact_whatever_was_prefetched(loader, states):
    loader.load_state_dict(states[3])
    for _ in range(3):
        list(dataset(loader))
    assert [state_dict(loader, tf.constant(step)) for step in range(3, 3 * STEPS + 1)] == states[3:]
    for step in (2, 3 * STEPS + 1):
        with pytest.raises(ValueError, match=f"step is {step}, and must be from 3.* to 24"):
            state_dict(loader, step)


def test_a_restored_dataset_is_the_rest_of_its_epoch_and_the_next_dataset_is_whole(loader, ids, states):
    loader.load_state_dict(states[STEPS + 5])
    rest = dataset(loader, label="id")
    next(iter(rest))
    assert len(rest) == 3
    assert fit(rest) + fit(dataset(loader, label="id")) == ids[STEPS + 5 :]


def test_a_pass_that_would_not_have_the_length_of_its_dataset_is_refused(loader, states):
    whole = dataset(loader)
    loader.load_state_dict(states[5])
    with pytest.raises(tf.errors.UnknownError, match="length of 8, and the loader's next pass has 3"):
        list(whole)
    with pytest.raises(tf.errors.UnknownError, match="length of 3, and the loader's next pass has 8"):
        fit(dataset(loader, label="id"), epochs=2)


def test_an_iterator_that_was_overtaken_fails_and_takes_nothing_from_the_new_one(loader, ids):
    data = dataset(loader)
    old, new = iter(data), iter(data)
    next(old)
    first = next(new)
    with pytest.raises(tf.errors.UnknownError, match="out of date"):
        next(old)
    assert listed([first, *new]) == ids[:STEPS]


@pytest.fixture(scope="module")
def transformed(uneven):
    """An endless loader, whose function is the one that is in the list at the time."""
    function = [None]
    with Loader(uneven, batch_size=100, epochs=-1, transform=lambda batch: function[0](batch)) as loader:
        start = loader.state_dict()

        def make(transform, **options):
            function[0] = transform
            loader.load_state_dict(start)
            return dataset(loader, **options)

        yield make


def test_a_transform_has_the_spec_of_its_first_batch_which_is_not_lost(transformed):
    data = transformed(lambda b: ({"x": b["x"], "each": Ragged(b["word"], np.arange(len(b["id"]) + 1))}, b["id"] * 0.5))
    features = {"x": tf.TensorSpec([None, 2], tf.float32), "each": tf.RaggedTensorSpec([None, None], tf.string, 1)}
    assert data.element_spec == (features, tf.TensorSpec([None], tf.float64))
    assert data.cardinality() == tf.data.INFINITE_CARDINALITY
    assert np.concatenate([y for _, y in data.take(8)]).tolist() == [id / 2 for id in range(307)] * 2


def test_a_size_that_varies_needs_a_spec(transformed):
    def square(batch):
        return np.eye(len(batch["id"]))

    with pytest.raises(tf.errors.InvalidArgumentError, match=r"shape \(7, 7\).*element_spec"):
        list(transformed(square).take(4))
    data = transformed(square, element_spec=tf.TensorSpec([None, None], tf.float32))
    assert [tuple(batch.shape) for batch in data.take(4)] == [(100, 100)] * 3 + [(7, 7)]


def test_a_value_that_does_not_fit_the_spec_is_refused(transformed):
    data = transformed(lambda batch: {"id": batch["id"]}, element_spec={"id": tf.TensorSpec([None], tf.int8)})
    batches = iter(data)
    assert next(batches)["id"].numpy().tolist() == list(range(100))
    with pytest.raises(tf.errors.InvalidArgumentError, match="column 'id' holds int64 values that do not fit int8"):
        next(batches)


def test_only_a_loader_is_taken():
    with pytest.raises(TypeError, match="millrace.Loader, and got a str"):
        millrace.tensorflow.dataset("data/")
