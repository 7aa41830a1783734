"""A loader's conversation with one JVM."""

from typing import Any

import pyarrow as pa

from millrace.internal.errors import reported, warn
from millrace.internal.feeds.arena import Arena
from millrace.internal.jvm.process import Jvm
from millrace.internal.jvm.sizing import Size
from millrace.internal.jvm.storage import Storage


class Session:
    """Each request cancels the one before, whose late replies are passed over."""

    def __init__(self, size: Size, storage: Storage, shared_memory: int) -> None:
        self.size = size
        self._arena = Arena.create(shared_memory)
        self._jvm = Jvm(size, storage, self._arena.descriptor if self._arena else None)
        self._request = 0
        self._warned: set[str] = set()
        self.sound = True
        """False once the JVM has gone, or a message was interrupted halfway."""

    def ask(self, request: dict[str, Any]) -> None:
        self.sound = False
        self._request += 1
        try:
            self._jvm.link.send(request | {"request": self._request})
        except EOFError:
            raise self._jvm.death() from None
        self.sound = True

    def ready(self) -> bool:
        return self._jvm.link.ready()

    def reply(self) -> dict[str, Any]:
        """The next plan, or the next frame with its bytes as `buffer`."""
        while True:
            self._jvm.link.wait()
            self.sound = False
            try:
                message = self._receive()
            except EOFError:
                raise self._jvm.death() from None
            self.sound = True
            if message["type"] == "warning":
                self._warn_once(message["message"])
            elif message["request"] == self._request:
                if message["type"] == "error":
                    raise reported(message)
                return message

    def _warn_once(self, text: str) -> None:
        """Each new job would say the same again."""
        if text not in self._warned:
            self._warned.add(text)
            warn(text)

    def _receive(self) -> dict[str, Any]:
        link = self._jvm.link
        message = link.receive()
        if message["type"] == "frame":
            if self._arena and message["at"] >= 0:
                message["buffer"] = self._arena.borrow(message["at"], message["size"])
            else:
                # Arrow's own pool would keep the memory of large frames after they are dropped.
                message["buffer"] = pa.allocate_buffer(message["size"], pa.system_memory_pool())
                link.read_into(memoryview(message["buffer"]).cast("B"))
            link.send({"type": "taken", "free": self._arena.returned() if self._arena else []})
        return message

    def close(self) -> None:
        self.sound = False
        self._jvm.close()
        if self._arena:
            self._arena.close()
            self._arena = None
