import functools
import re
import shutil

import pytest
import sample_data
from manual import ROOT


@pytest.fixture(scope="session")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    sample_data.write_all(folder)
    return folder


@pytest.fixture
def folder(samples, tmp_path, monkeypatch):
    """The working folder, with a copy of the datasets and with bin/millrace."""
    shutil.copytree(samples, tmp_path, dirs_exist_ok=True)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/millrace").symlink_to(ROOT / "bin/millrace")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def flags_of(command_line):
    """The flags that a command's help lists."""

    @functools.cache
    def flags(command):
        return set(re.findall(r"^ {2,6}(?:-\w, )?(--[a-z-]+)", command_line(command, "--help").decode(), re.M))

    return flags
