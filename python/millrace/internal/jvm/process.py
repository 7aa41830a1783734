"""A JVM that belongs to this process."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import weakref
from contextlib import ExitStack, suppress

from millrace.internal.errors import MillraceError
from millrace.internal.jvm.command import jvm_options
from millrace.internal.jvm.java import find_jars, find_java
from millrace.internal.jvm.link import Link
from millrace.internal.jvm.sizing import Size
from millrace.internal.jvm.storage import Storage

_MAIN = "io.millrace.cli.internal.python.PythonMain"
_LAST_WORDS = 2000


class Jvm:
    """It ends when it is closed or dropped, and when Python exits. If Python is killed, it ends by itself."""

    def __init__(self, size: Size, storage: Storage, shared: int | None = None) -> None:
        """`shared` is the descriptor of the memory that it may put frames in."""
        java, jars = find_java(), find_jars()
        self.size = size
        with ExitStack() as owned:
            scratch = tempfile.mkdtemp(prefix="millrace-")
            owned.callback(shutil.rmtree, scratch, ignore_errors=True)
            self._log = owned.enter_context(tempfile.TemporaryFile(dir=scratch))
            ours, theirs = socket.socketpair()
            owned.enter_context(ours)
            extra = [*storage.class_path(jars), *filter(None, [os.environ.get("MILLRACE_CLASSPATH")])]
            command = [
                java.command,
                *jvm_options(java, size, jars, scratch),
                "-cp",
                os.pathsep.join(jars.class_path + extra),
                _MAIN,
            ]
            command += [str(os.getpid()), str(size.readers)] + ([] if shared is None else [f"/proc/self/fd/{shared}"])
            with theirs:
                self._process = subprocess.Popen(
                    command,
                    stdin=theirs.fileno(),
                    stdout=self._log,
                    stderr=self._log,
                    pass_fds=[] if shared is None else [shared],
                    env={**_environment(), **storage.environment(jars)},
                    # Ctrl-C is for Python alone.
                    start_new_session=True,
                )
            owned.callback(_kill, self._process)
            self.link = Link(ours)
            self.close = weakref.finalize(self, _release, os.getpid(), owned.pop_all())

    def death(self) -> MillraceError:
        """Closes a JVM whose socket has ended, and says why that was."""
        if not self.close.alive:
            return MillraceError("The loader was closed.")
        try:
            status: int | None = self._process.wait(10)
        except subprocess.TimeoutExpired:
            status = None
        words = self._last_words()
        self.close()
        heap = f"{self.size.heap >> 20} MB"
        if "OutOfMemoryError" in words:
            return MillraceError(
                f"Millrace's JVM ran out of its heap of {heap}. Raise heap, or hold fewer rows at once."
            )
        if status == -signal.SIGKILL:
            return MillraceError(
                "Millrace's JVM was killed by SIGKILL. That is what the system does when the machine or the container "
                f"is out of memory; if so, lower heap, which is {heap}, or parallelism."
            )
        how = f"signal {-status}" if status and status < 0 else f"status {status}"
        return MillraceError(f"Millrace's JVM ended with {how}." + (f" Its last output:\n{words}" if words else ""))

    def finish(self, seconds: float) -> None:
        """Ends the JVM's input, gives it time to end by itself, and closes it."""
        try:
            if self.close.alive:
                self.link.end()
                with suppress(subprocess.TimeoutExpired):
                    self._process.wait(seconds)
        finally:
            self.close()

    def _last_words(self) -> str:
        length = os.fstat(self._log.fileno()).st_size
        return os.pread(self._log.fileno(), _LAST_WORDS, max(0, length - _LAST_WORDS)).decode(errors="replace").strip()


def _environment() -> dict[str, str]:
    """Java 17 takes the encoding of file names from the locale."""
    return dict(os.environ) | ({"LC_ALL": "C.UTF-8"} if sys.platform == "linux" else {})


def _kill(process: "subprocess.Popen[bytes]") -> None:
    process.kill()
    process.wait()


def _release(owner: int, owned: ExitStack) -> None:
    # A fork that exits must leave its parent's JVM alone.
    if os.getpid() == owner:
        owned.close()
