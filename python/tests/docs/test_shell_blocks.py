"""The manual's `bin/millrace` commands run on sample data. The other commands are only checked, and never started."""

import os
import re
import shutil
import subprocess
import sys

import project_names
import pytest
from manual import blocks, without_stores
from sample_server import served
from shell_commands import commands


@pytest.fixture(autouse=True)
def small_heap(monkeypatch):
    """The launcher's own heap is of gigabytes, and touching it would take most of a command's time."""
    monkeypatch.setenv("MILLRACE_JAVA_OPTS", os.environ["MILLRACE_JAVA_OPTS"] + " -Xmx512m -XX:+UseSerialGC")


def is_local(command):
    """Whether it is the command line's, and needs no cluster and no other address than loopback."""
    programs = command.programs()
    return bool(programs) and programs[0][0] == "bin/millrace" and not re.search(r" --(cluster|host)\b", command.text)


def run(command):
    """Returns the output. Only the dataset `long` has the steps after which a command resumes."""
    text = without_stores(command.text).replace(" /data/", " mounted/")
    if "--start-" in text:
        text = text.replace(" data/ ", " long/ ")
    if "jq" in command.words and not shutil.which("jq"):
        pytest.skip("jq is not installed.")
    if "serve" in command.words:
        with served(text) as address:
            return address
    if "bench" in command.words and "--passes" not in command.words:
        text += " --passes 1"
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", text], env=os.environ | {"PATH": path}, capture_output=True, timeout=240
    )
    assert done.returncode == 0, f"`{text}` failed: {done.stderr.decode()}"
    return done.stdout


def has_local(block):
    return "bin/millrace" in block.text and any(map(is_local, commands(block.text)))


@pytest.mark.parametrize("block", [block for block in blocks("sh") if has_local(block)], ids=str)
def test_the_command_lines_of_a_block_run(block, folder):
    for command in filter(is_local, commands(block.text)):
        run(command)


@pytest.mark.parametrize("block", blocks("console"), ids=str)
def test_a_transcript_shows_what_is_printed(block, folder):
    before, *exchanges = re.split(r"^\$ ", block.text, flags=re.M)
    assert exchanges and not before, "A transcript begins with a command, after `$ `."
    for exchange in exchanges:
        line, shown = exchange.split("\n", 1)
        (command,) = commands(line)
        assert is_local(command), "A transcript is of the command line."
        assert run(command).decode().replace(f"{folder}/mounted/", "/data/") == shown


@pytest.mark.parametrize("block", blocks("sh"), ids=str)
def test_a_block_names_only_what_the_project_has(block, flags_of):
    for command in commands(block.text):
        # A command that runs has its flags checked by that.
        project_names.check(command, None if is_local(command) else flags_of)


def test_a_wrong_command_does_not_run_also_within_a_pipeline(folder):
    with pytest.raises(AssertionError, match="--shufle"):
        run(*commands("bin/millrace export data/ - --shufle | cat"))


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("docker build 'deploy", "no whole command"),
        ("helm install millrace", "no program helm"),
        ("deploy/yarn-session", "no program"),
        ("docker build -f deploy/Containerfile .", "no file"),
        ("pip install ./pyhton", "no file"),
        ("pip install 'git+file:///src#subdirectory=cli'", "no package"),
        ("cp bundle/target/millrace-*-flink-3.jar /opt", "makes no"),
        ("deploy/yarn-application -c io.millrace.examples.Copy", "no class"),
        ("e2e/benchmark trainer", "takes no trainer"),
        ("e2e/benchmark trainers --round 3", "takes no --round"),
        ("kubectl port-forward -n millrace job/master 8081", "names master"),
        ("mvn -Pcheck verify", "no profile"),
        ("mvn verfy", "no goal"),
        ("mvn dependency:copy -Dartifact=org.apache.flink:flink-s3-fs-hadoop:1.0.0", "build's Flink"),
        ("export MILLRACE_JAVA_OPT=-Xmx1g", "Nothing reads"),
        ("bin/millrace serve data/ --cluster jobmanager:8081 --token secret", "no flag --token"),
    ],
)
def test_a_wrong_name_is_found(text, fault, flags_of):
    with pytest.raises(AssertionError, match=fault):
        for command in commands(text):
            project_names.check(command, flags_of)
