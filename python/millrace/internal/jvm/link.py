"""Python's end of `TrainerLink`: a message is a little-endian int32 length and a JSON object."""

import contextlib
import json
import select
import socket
from typing import Any

_POLL_MILLIS = 500


class Link:
    """Its methods raise EOFError once the JVM has gone."""

    def __init__(self, connection: socket.socket) -> None:
        # Another library may have set a default time-out.
        connection.settimeout(None)
        self._socket = connection
        self._poll = select.poll()
        self._poll.register(connection, select.POLLIN)

    def ready(self) -> bool:
        return bool(self._poll.poll(0))

    def wait(self) -> None:
        """Returns once a message is there. It takes nothing, so it may be interrupted."""
        # Python runs a signal's handler only when this wakes, and the signal may have gone to another thread.
        while not self._poll.poll(_POLL_MILLIS):
            pass

    def send(self, message: dict[str, Any]) -> None:
        text = json.dumps(message).encode()
        self.write(len(text).to_bytes(4, "little") + text)

    def write(self, data: bytes | memoryview) -> None:
        try:
            self._socket.sendall(data, getattr(socket, "MSG_NOSIGNAL", 0))
        except OSError as error:
            raise EOFError from error

    def end(self) -> None:
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_WR)

    def receive(self) -> dict[str, Any]:
        length = bytearray(4)
        self.read_into(memoryview(length))
        text = bytearray(int.from_bytes(length, "little"))
        self.read_into(memoryview(text))
        message: dict[str, Any] = json.loads(text)
        return message

    def read_into(self, target: memoryview) -> None:
        while target.nbytes:
            try:
                count = self._socket.recv_into(target[: 1 << 30], 0, socket.MSG_WAITALL)
            except (ConnectionError, ValueError) as error:
                raise EOFError from error
            except OSError as error:
                if self._socket.fileno() >= 0:
                    raise
                raise EOFError from error
            if count == 0:
                raise EOFError
            target = target[count:]
