"""Runs a command that serves, on a free port."""

import contextlib
import subprocess

ADDRESS = "127.0.0.1:8815"


@contextlib.contextmanager
def served(command, **options):
    """Gives what stands in the place of ADDRESS."""
    with subprocess.Popen(["bash", "-c", f"exec env {command} --port 0"], stdout=subprocess.PIPE, **options) as server:
        try:
            printed = server.stdout.readline().decode().strip()
            assert printed.startswith("grpc://127.0.0.1:"), f"`{command}` did not print its address."
            yield printed.removeprefix("grpc://")
        finally:
            server.terminate()
