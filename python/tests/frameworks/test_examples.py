"""Each example is run to its end, and is also killed after its first save and run again."""

import contextlib
import os
import re
import runpy
import signal
import subprocess
import sys
import threading
from pathlib import Path

import keras
import numpy as np
import pytest
import torch

EXAMPLES = Path(__file__).resolve().parents[3] / "examples/python"
HANG_SECONDS = 240


def run(example, folder, kill=False):
    """Its output. The kill reaches every rank but not their JVMs, which have sessions of their own."""
    command = [sys.executable, EXAMPLES / example, folder]
    environment = os.environ | {"TMPDIR": str(folder.parent)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment, process_group=0) as process:

        def kill_all():
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

        watchdog = threading.Timer(HANG_SECONDS, kill_all)
        watchdog.start()
        try:
            output = ""
            for line in process.stdout:
                output += line
                if kill and line.startswith("saved"):
                    kill_all()
            assert process.wait() == (-signal.SIGKILL if kill else 0)
            return output
        finally:
            watchdog.cancel()
            if process.poll() is None:
                kill_all()


def starts(output):
    return [(int(step), int(steps)) for step, steps in re.findall(r"starts at step (\d+) of (\d+)", output)]


def losses(output):
    return [float(loss) for loss in re.findall(r"loss (\S+)", output)]


def test_two_gloo_ranks_train_on_uneven_row_groups_and_reach_the_same_weights_after_a_kill(tmp_path):
    whole = run("torch_distributed.py", tmp_path / "whole")
    assert starts(whole) == [(0, 2 * (15_007 // 32))] * 2
    assert losses(whole)[-1] < 0.05

    run("torch_distributed.py", tmp_path / "killed", kill=True)
    assert not (tmp_path / "killed/model.pt").exists()
    first, second = starts(run("torch_distributed.py", tmp_path / "killed"))
    assert first == second and first[0] > 0

    expected, found = (torch.load(tmp_path / name / "model.pt") for name in ("whole", "killed"))
    torch.testing.assert_close(found, expected, rtol=0, atol=0)


@pytest.mark.filterwarnings("error:Your input ran out of data", "ignore::DeprecationWarning")
def test_keras_reaches_the_same_weights_after_a_kill(tmp_path, capsys):
    main = runpy.run_path(str(EXAMPLES / "keras_fit.py"))["main"]
    main(tmp_path / "whole")
    assert losses(capsys.readouterr().out)[-1] < 0.05

    run("keras_fit.py", tmp_path / "killed", kill=True)
    assert not (tmp_path / "killed/model.keras").exists()
    main(tmp_path / "killed")
    assert starts(capsys.readouterr().out)[0][0] > 0

    expected, found = (keras.saving.load_model(tmp_path / name / "model.keras") for name in ("whole", "killed"))
    assert int(found.optimizer.iterations) == 2 * 469
    for ours, theirs in zip(found.get_weights(), expected.get_weights(), strict=True):
        np.testing.assert_array_equal(ours, theirs)
