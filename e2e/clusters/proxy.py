"""A proxy on loopback in front of a test's own S3 server, which delays requests, or fails some or cuts them short.

It runs as a process of its own, with a thread for each connection. Bodies pass through the kernel alone where it can
splice, since the proxy shares its cores with the reader that is being measured. It serves only GET and HEAD.
"""

import contextlib
import json
import os
import random
import re
import socket
import struct
import sys
import threading
import time
from collections import Counter
from pathlib import Path

from processes import LOOPBACK, Process, Service, free_port, http

COUNTS = "/.counts"
STEP = 1 << 20
SLOW_DOWN = b"<Error><Code>SlowDown</Code><Message>Please reduce your request rate.</Message></Error>"


class Proxy(Service):
    """Adds `delay` seconds to each request, and spoils the share `faults` of them, drawn by `seed`."""

    def __init__(self, folder: Path, server_port: int, delay: float = 0, faults: float = 0, seed: int = 0) -> None:
        super().__init__()
        port = free_port()
        self.endpoint = f"http://{LOOPBACK}:{port}"
        self.command = [sys.executable, __file__, port, server_port, delay, faults, seed]
        self.log = folder / f"proxy-{port}.log"

    def start(self) -> None:
        self.processes.append(Process(self.log, *self.command))
        self.wait_until("the proxy answers", lambda: self.counts() is not None)

    def counts(self) -> Counter[str]:
        """The requests so far by method, those `refused`, `reset` and `cut`, and the `bytes` of bodies."""
        return Counter(json.loads(http(self.endpoint + COUNTS)))


def read_head(peer: socket.socket) -> bytes:
    """A message's first line and headers, and none of its body."""
    head = b""
    while not head.endswith(b"\r\n\r\n"):
        seen = peer.recv(8192, socket.MSG_PEEK)
        if not seen:
            raise ConnectionError("closed")
        end = (head + seen).find(b"\r\n\r\n")
        head += peer.recv(len(seen) if end < 0 else end + 4 - len(head))
    return head


def answer(status: str, body: bytes, send_body: bool = True) -> bytes:
    return f"HTTP/1.1 {status}\r\nContent-Length: {len(body)}\r\n\r\n".encode() + (body if send_body else b"")


class Relay:
    def __init__(self, server_port: int, delay: float, faults: float, seed: int) -> None:
        self.server_port, self.delay, self.faults = server_port, delay, faults
        self.random = random.Random(seed)
        self.counts: Counter[str] = Counter()
        self.lock = threading.Lock()

    def count(self, name: str, number: int = 1) -> None:
        with self.lock:
            self.counts[name] += number

    def serve(self, client: socket.socket) -> None:
        pipe = os.pipe()
        if sys.platform == "linux":
            import fcntl

            with contextlib.suppress(OSError):
                fcntl.fcntl(pipe[1], fcntl.F_SETPIPE_SZ, STEP)
        # A client that has read enough drops its connection.
        with contextlib.suppress(OSError), client, socket.create_connection((LOOPBACK, self.server_port)) as server:
            for peer in (client, server):
                peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while self.exchange(client, server, pipe):
                pass
        for end in pipe:
            os.close(end)

    def exchange(self, client: socket.socket, server: socket.socket, pipe: tuple[int, int]) -> bool:
        """Serves one request, and says whether the connection goes on."""
        request = read_head(client)
        method, target = request.decode("latin-1").split()[:2]
        if target == COUNTS:
            with self.lock:
                client.sendall(answer("200 OK", json.dumps(self.counts).encode()))
            return True
        if method not in ("GET", "HEAD"):
            client.sendall(answer("405 Method Not Allowed", b""))
            return False
        self.count(method)
        with self.lock:
            spoilt, kind, share = self.random.random() < self.faults, self.random.random(), self.random.random()
        time.sleep(self.delay)
        if spoilt and kind < 0.25:
            self.count("refused")
            client.sendall(answer("503 Slow Down", SLOW_DOWN, method == "GET"))
            return True
        if spoilt and (kind < 0.5 or method == "HEAD"):
            self.count("reset")
            client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            return False
        server.sendall(request)
        head = read_head(server)
        client.sendall(head)
        stated = re.search(rb"(?i)\r\ncontent-length: *(\d+)", head)
        if spoilt:
            self.count("cut")
            # Near its front, since a client may want only that of what it has asked for.
            self.copy(server, client, int(share * min(int(stated[1]), 1 << 16)) if stated else 0, pipe)
        elif method == "GET" and stated:
            self.copy(server, client, int(stated[1]), pipe)
        elif method == "GET":
            copy_chunks(server, client)
        return not spoilt

    def copy(self, source: socket.socket, target: socket.socket, length: int, pipe: tuple[int, int]) -> None:
        while length > 0:
            if sys.platform == "linux":
                moved = left = os.splice(source.fileno(), pipe[1], min(length, STEP))
                while left > 0:
                    left -= os.splice(pipe[0], target.fileno(), left)
            else:
                target.sendall(part := source.recv(min(length, STEP)))
                moved = len(part)
            if moved == 0:
                raise ConnectionError("closed")
            length -= moved
            self.count("bytes", moved)


def copy_chunks(source: socket.socket, target: socket.socket) -> None:
    """A listing may come in chunks, of which the last is empty."""
    tail = b"\r\n"
    while not tail.endswith(b"\r\n0\r\n\r\n"):
        if not (part := source.recv(STEP)):
            raise ConnectionError("closed")
        target.sendall(part)
        tail = (tail + part)[-8:]


def main(port: str, server_port: str, delay: str, faults: str, seed: str) -> None:
    relay = Relay(int(server_port), float(delay), float(faults), int(seed))
    with socket.create_server((LOOPBACK, int(port)), backlog=256) as listener:
        while True:
            threading.Thread(target=relay.serve, args=(listener.accept()[0],), daemon=True).start()


if __name__ == "__main__":
    main(*sys.argv[1:])
