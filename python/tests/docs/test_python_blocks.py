"""The manual's Python blocks run on sample data. One that needs a package that is not installed is only checked."""

import ast
import os
import shlex
import shutil

import pytest
import signatures
from manual import ROOT, Block, blocks, without_stores
from millrace import Loader
from sample_server import ADDRESS, served
from surroundings import TOKEN, Surroundings

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
os.environ["KERAS_BACKEND"] = "tensorflow"

# The names by which a block needs Spark, Petastorm, mmh3 or scikit-learn, and what those blocks leave to the reader.
FOREIGN = {"df", "make_reader", "in_pseudorandom_split", "mmh3", "sklearn"}
THEIR_VALUES = {"text", "buckets"}

pytestmark = pytest.mark.filterwarnings("ignore:pin_memory is set", "ignore:Dropping the last")


def parse(block):
    """Its lines are the page's."""
    return ast.parse("\n" * block.line + block.text, block.page)


def is_foreign(block):
    return any(isinstance(node, ast.Name) and node.id in FOREIGN for node in ast.walk(parse(block)))


class Watched(ast.NodeTransformer):
    """Makes each loop report that it ran, and hands over the value of each statement that is a call."""

    def __init__(self):
        self.loops = set()

    def visit_For(self, loop):
        self.generic_visit(loop)
        self.loops.add(loop.lineno)
        loop.body.insert(0, ast.parse(f"_ran({loop.lineno})").body[0])
        return loop

    visit_While = visit_For

    def visit_Expr(self, statement):
        if isinstance(statement.value, ast.Call):
            statement.value = ast.Call(ast.Name("_made", ast.Load()), [statement.value], [])
        return statement


def read_from(value):
    """A block that only makes a loader would not meet the faults that come with its first batch."""
    if isinstance(value, Loader):
        with value:
            assert next(iter(value))


def run(block, open_loader=None):
    watched, ran = Watched(), set()
    text = without_stores(block.text).replace('"cuda"', '"cpu"')
    tree = ast.fix_missing_locations(watched.visit(parse(block._replace(text=text))))
    names = Surroundings(text, open_loader)
    names.update(_ran=ran.add, _made=read_from)
    try:
        exec(compile(tree, ROOT / block.page, "exec"), names)
    finally:
        # This ends the loaders that the block left open.
        names.clear()
    assert ran == watched.loops, f"The loops at the lines {sorted(watched.loops - ran)} never ran."


@pytest.fixture(scope="module")
def server(samples):
    with served(f"MILLRACE_TOKEN={TOKEN} bin/millrace serve {shlex.quote(str(samples))}/data", cwd=ROOT) as address:
        yield address


@pytest.fixture(scope="module")
def shared_loader(samples):
    with Loader(samples / "data", shuffle=True) as loader:
        yield loader


@pytest.fixture
def read_options(flags_of):
    return {flag[2:].replace("-", "_") for flag in flags_of("export")}


@pytest.mark.parametrize("block", [block for block in blocks("python") if not is_foreign(block)], ids=str)
def test_a_block_runs(block, folder, request, monkeypatch):
    # The blocks write this dataset, where the commands read it.
    shutil.rmtree(folder / "photos")
    if ADDRESS in block.text:
        monkeypatch.setenv("MILLRACE_TOKEN", TOKEN)
        block = block._replace(text=block.text.replace(ADDRESS, request.getfixturevalue("server")))
    else:
        assert "connect(" not in block.text and "grpc" not in block.text, f"The test's server is at {ADDRESS}."
    run(block, lambda: request.getfixturevalue("shared_loader"))


@pytest.mark.parametrize("block", [block for block in blocks("python") if is_foreign(block)], ids=str)
def test_a_block_for_another_package_fits_the_signatures(block, read_options):
    signatures.check(parse(block), read_options, FOREIGN | THEIR_VALUES)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("print(checkpoint)", "'checkpoint' is not defined"),
        ("for batch in []:\n    ...", r"lines \[11\] never ran"),
        ("Loader('data/', epochs=0)", "epochs is 0"),
    ],
)
def test_a_wrong_block_does_not_run(text, fault):
    with pytest.raises(Exception, match=fault):
        run(Block("page", 10, text))


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("Loader.from_spark(df)", "cache_dir"),
        ("Loader.from_spark(df, 'cache', batchsize=1)", "takes no batchsize"),
        ("Loader.of_spark(df, 'cache')", "of_spark"),
        ("Lodaer.from_spark(df, 'cache')", "Lodaer is not defined"),
        ("copy = millrace.spark.cache(df, 'cache')\ncopy.folder", "has no folder"),
        ("copy = millrace.spark.cache(df, 'cache')\ncopy.delete(True)", "too many"),
    ],
)
def test_a_wrong_block_does_not_fit(text, fault, read_options):
    with pytest.raises(Exception, match=fault):
        signatures.check(ast.parse(text), read_options, FOREIGN)
