"""Two ranks on one server with a token and TLS. One thread takes their batches in turn, as lockstep training does."""

import contextlib
import heapq
import itertools
import json
import secrets
import subprocess
import sys

import pytest
from millrace import DatasetError, Loader, MillraceError, transforms
from pyarrow import flight
from servers import Served, exported, ids, words, write

pytestmark = pytest.mark.filterwarnings("ignore:The loader reads as rank")

TOKEN = secrets.token_hex(16)
ROWS, STEPS = 6001, 61
# Rows of 8 KB, so that an epoch is more than the queues and the loaders hold, in a dozen windows.
WIDTH = 2048
OPTIONS = ["--shuffle", "--seed", 5, "--shuffle-memory", "4mb", "--batch-size", 50, "--world-size", 2]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "data").mkdir()
    write(folder / "data/0.parquet", 0, ROWS, WIDTH)
    (folder / "token").write_text(TOKEN + "\n")
    for name in ("own", "other"):
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", folder / f"{name}.key"]
        names = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
        command = words("openssl", "req", "-x509", *key, *names, "-out", folder / f"{name}.pem")
        subprocess.run(command, check=True, capture_output=True)
    return folder


@pytest.fixture(scope="module")
def expected(folder):
    return exported(folder / "data", [*OPTIONS, "--epochs", 3], 2)


@pytest.fixture(scope="module")
def server(folder):
    tls = ["--tls-certificate", folder / "own.pem", "--tls-key", folder / "own.key"]
    access = ["--token-file", folder / "token", *tls, "--verbose"]
    with Served(folder / "log", folder / "data", *OPTIONS, "--parallelism", 3, *access) as running:
        yield running
        running.process.terminate()
        running.process.communicate()
    assert TOKEN not in running.log.read_text()
    assert list(folder.glob("millrace*")) == []


@pytest.fixture
def connect(server, folder):
    with contextlib.ExitStack() as loaders:

        def connect(rank, **options):
            options = {"token": TOKEN, "tls_roots": folder / "own.pem", "timeout": 120} | options
            return loaders.enter_context(Loader.connect(server.address, rank=rank, **options))

        yield connect


def in_turn(loaders, steps=None):
    pairs = list(itertools.islice(zip(*loaders, strict=True), steps))
    return [ids(batches) for batches in zip(*pairs, strict=True)]


def test_ranks_get_the_exported_batches_from_one_job_through_the_epochs(server, connect, expected):
    starts = server.starts()
    loaders = [connect(0), connect(1, transform=dict)]
    assert [len(loader) for loader in loaders] == [STEPS, STEPS]
    for epoch in range(2):
        for loader in loaders:
            loader.set_epoch(epoch)
        for step, batches in enumerate(zip(*loaders, strict=True), epoch * STEPS):
            assert ids(batches) == [expected[0][step], expected[1][step]]
            assert all((batch["x"] == batch["id"][:, None]).all() for batch in batches)
            assert batches[0]["word"].tolist() == [str(i) for i in expected[0][step]]
    assert server.starts() == starts + 1
    assert loaders[0].stats().rows + loaders[1].stats().rows == 2 * ROWS
    assert loaders[0].stats().limit in ("trainer", "server", "network", "python")


def test_ranks_that_leave_an_epoch_at_different_moments_meet_in_the_next(connect, expected):
    early, late = connect(0), connect(1)
    slow = iter(late)
    in_turn([early, slow], 3)
    early.set_epoch(2)
    assert ids(itertools.islice(slow, 30)) == expected[1][3:33]
    late.set_epoch(2)
    assert in_turn([early, late]) == [own[2 * STEPS :] for own in expected]


def test_a_killed_trainer_is_named_and_then_goes_on_from_its_state(server, folder, connect, expected):
    script = (
        "import sys, json, millrace\n"
        "loader = millrace.Loader.connect(sys.argv[1], tls_roots=sys.argv[2])\n"
        "for _ in zip(range(7), loader): pass\n"
        "print(json.dumps(loader.state_dict()), flush=True); input()"
    )
    command = words("env", "RANK=1", "WORLD_SIZE=2", sys.executable, "-c", script, server.address, folder / "own.pem")
    survivor = connect(0, epochs=3, timeout=0.5)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MILLRACE_TOKEN", TOKEN)
        trainer = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    state = json.loads(trainer.stdout.readline())
    trainer.kill()
    trainer.communicate()

    batches, had = iter(survivor), []
    read_until(batches, had, "Rank 1 of 2 is not connected")
    resumed = connect(1, epochs=3)
    resumed.load_state_dict(state)
    again = iter(resumed)
    assert ids(itertools.islice(again, max(len(had) - 7, 0))) == expected[1][7 : len(had)]
    had += ids(patiently(batches) for _ in range(7 - len(had)))
    for step in range(len(had), len(had) + STEPS):
        assert ids([next(again)]) == [expected[1][step]]
        had += ids([patiently(batches)])
    assert had == expected[0][: len(had)]


def read_until(batches, had, message):
    """Takes batches until a time-out gives this reason."""
    for _ in range(3 * STEPS + 240):
        try:
            had += ids([next(batches)])
        except MillraceError as error:
            if message in str(error):
                return
    pytest.fail(f"No time-out said: {message}")


def patiently(batches):
    for _ in range(240):
        with contextlib.suppress(MillraceError):
            return next(batches)
    return next(batches)


def test_a_rank_that_stalls_holds_the_other_back_and_is_named_until_it_closes(connect, expected):
    batches, stalled, had = iter(connect(0, epochs=30, timeout=0.5)), connect(1), []
    read_until(batches, had, "Rank 1 is behind and not reading")
    stalled.close()
    had += ids(patiently(batches) for _ in range(3 * STEPS - len(had)))
    assert had[: 3 * STEPS] == expected[0]


def test_a_second_trainer_of_a_rank_displaces_the_first(connect):
    first = connect(0, timeout=0.5)
    read_until(iter(first), [], "Rank 1 of 2 is not connected")
    connect(0)
    read_until(iter(first), [], "Another trainer has connected as rank 0")


def test_a_local_state_of_another_world_and_batch_size_resumes_here(folder, connect, expected):
    order = {"shuffle": True, "seed": 5, "shuffle_memory": "4mb"}
    with Loader(folder / "data", batch_size=7, **order) as local:
        before = ids(itertools.islice(local, 3))
        state = local.state_dict()
    loaders = [connect(rank, transforms=[transforms.cast("float16", "x")]) for rank in (0, 1)]
    for loader in loaders:
        loader.load_state_dict(state)
    after = in_turn(loaders)
    assert sorted(itertools.chain(*before, *after[0], *after[1])) == list(range(ROWS))
    # The steps now have other numbers than an undisturbed run's, and set_epoch gives one rank the usual ones.
    loaders[1].set_epoch(0)
    loaders[1].set_epoch(1)
    assert in_turn(loaders, 5) == [own[STEPS : STEPS + 5] for own in expected]
    assert {batch["x"].dtype.name for batch in next(zip(*loaders, strict=True))} == {"float16"}


def test_a_position_in_another_dataset_is_refused(tmp_path, connect):
    write(tmp_path / "secret.parquet", 0, 100, WIDTH)
    with Loader(tmp_path, shuffle=True, seed=5, shuffle_memory="4mb") as local:
        state = local.state_dict()
    with pytest.raises(DatasetError, match="secret.parquet is gone"):
        connect(0).load_state_dict(state)


@pytest.fixture
def plain(server, folder):
    def client(location=server.address):
        return flight.FlightClient(location, tls_root_certs=(folder / "own.pem").read_bytes())

    return client


def bearing(token):
    return flight.FlightCallOptions(120, headers=[(b"authorization", f"Bearer {token}".encode())] if token else [])


def command(**members):
    return flight.FlightDescriptor.for_command(json.dumps({"version": 1} | members))


def test_a_plain_client_reads_an_epoch_and_no_port_takes_a_missing_or_wrong_token(server, connect, plain, expected):
    other = connect(1)
    info = plain().get_flight_info(command(rank=0, step=STEPS), bearing(TOKEN))
    other.close()
    assert info.schema.names == ["id", "x", "word"]
    locations = [endpoint.locations[0].uri.decode() for endpoint in info.endpoints]
    assert len({server.address, *locations}) == 4
    ticket = info.endpoints[0].ticket
    for location, token in itertools.product([server.address, *locations], [None, TOKEN[:-1], TOKEN + "0", "x" * 32]):
        with pytest.raises(flight.FlightUnauthenticatedError):
            plain(location).do_get(ticket, bearing(token)).read_chunk()
        with pytest.raises(flight.FlightUnauthenticatedError):
            plain(location).get_flight_info(command(rank=0), bearing(token))
        with pytest.raises(flight.FlightUnauthenticatedError):
            plain(location).do_exchange(command(type="describe"), bearing(token))[1].read_chunk()

    def frames(location):
        for chunk in plain(location).do_get(ticket, bearing(TOKEN)):
            yield json.loads(chunk.app_metadata.to_pybytes())["step"], chunk.data["id"].to_pylist()

    read = [i for _, frame in heapq.merge(*map(frames, locations)) for i in frame]
    assert read == [i for batch in expected[0][STEPS : 2 * STEPS] for i in batch]


@pytest.mark.parametrize(
    ("descriptor", "message"),
    [
        (command(version=2), "speaks version 2"),
        (command(rank=2), "world size is 2"),
        (command(rank=0, step=-1), "step is -1"),
        (flight.FlightDescriptor.for_path("other.parquet"), "must be a JSON object"),
    ],
)
def test_a_bad_request_is_refused_with_its_reason(plain, descriptor, message):
    with pytest.raises(ValueError, match=message):
        plain().get_flight_info(descriptor, bearing(TOKEN))


def test_a_loader_says_why_it_is_not_let_in(server, folder, connect):
    with pytest.raises(MillraceError, match="needs a token"):
        connect(0, token=None)
    with pytest.raises(MillraceError, match="has refused the token") as refusal:
        connect(0, token=TOKEN[::-1])
    assert TOKEN[::-1] not in str(refusal.value)
    with pytest.raises(MillraceError, match="is not trusted"):
        connect(0, tls_roots=folder / "other.pem")
    with pytest.raises(MillraceError, match="agree about TLS"):
        Loader.connect(f"127.0.0.1:{server.port}", token=TOKEN, timeout=0.1)
    with pytest.raises(ValueError, match="world size is 2, and this process is one of 1"):
        connect(None)
