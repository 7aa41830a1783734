"""Calls to a Millrace server. `Wire` in Java is the other end."""

import contextlib
import json
import os
import re
import threading
import time
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import pyarrow as pa

from millrace.internal.errors import MillraceError, reported
from millrace.internal.options import PathLike

try:
    from pyarrow import flight
except ImportError as error:
    raise MillraceError("Loader.connect needs a pyarrow with Flight. With conda, install libarrow-flight.") from error

VERSION = 1
_ADDRESS = re.compile(r"(?:(grpc|grpc\+tcp|grpc\+tls)://)?([\w.-]+|\[[\w:.%]+\]):(\d{1,5})/?")
_READING = pa.ipc.IpcReadOptions(use_threads=False)
_CHANNEL = [
    ("grpc.keepalive_time_ms", 20_000),
    ("grpc.keepalive_timeout_ms", 20_000),
    ("grpc.http2.max_pings_without_data", 0),
    # Left alone, gRPC's window grows until what it holds is out of the cache, and given back to the system after use.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.http2.lookahead_bytes", 2 << 20),
    ("grpc.http2.max_frame_size", 4 << 20),
    ("grpc.experimental.tcp_read_chunk_size", 1 << 20),
    ("grpc.experimental.tcp_min_read_chunk_size", 1 << 18),
    # A proxy for the web is not meant for a cluster's own traffic.
    ("grpc.enable_http_proxy", 0),
]


class Lost(Exception):
    """A call has broken off, or could not be made. A later one may succeed."""


@dataclass(frozen=True)
class Server:
    """An address, and how to be let in there."""

    host: str
    port: int
    tls: bool
    roots: bytes | None = field(repr=False)
    token: str | None = field(repr=False)
    certified_as: str | None = None

    @staticmethod
    def parse(address: Any, token: str | None, tls_roots: PathLike | None) -> "Server":
        match = _ADDRESS.fullmatch(address) if isinstance(address, str) else None
        if match is None or not 0 < int(match[3]) < 1 << 16:
            raise ValueError("An address must be HOST:PORT, grpc://HOST:PORT or grpc+tls://HOST:PORT.")
        if tls_roots is not None and match[1] not in (None, "grpc+tls"):
            raise ValueError(f"tls_roots is given, and {address} is without TLS. Write grpc+tls://.")
        token = os.environ.get("MILLRACE_TOKEN") or None if token is None else token
        if token is not None and not (isinstance(token, str) and re.fullmatch(r"[!-~]+", token := token.strip())):
            raise ValueError("The token must be text of ASCII characters without spaces.")
        roots = None if tls_roots is None else Path(tls_roots).read_bytes()
        return Server(match[2], int(match[3]), roots is not None or match[1] == "grpc+tls", roots, token)

    def subtask(self, location: str) -> "Server":
        """Subtasks come and go with their addresses, and show the certificate of their server."""
        other = Server.parse(location, self.token, None)
        return replace(self, host=other.host, port=other.port, certified_as=self.host.strip("[]"))

    def __str__(self) -> str:
        return f"{'grpc+tls' if self.tls else 'grpc'}://{self.host}:{self.port}"

    def ask(self, request: dict[str, Any], seconds: float | None) -> dict[str, Any]:
        """The one answer to a request, which is empty if there is none."""
        with Call(self, seconds) as call:
            call.exchange(request)
            return call.note() or {}

    def ask_patiently(self, request: dict[str, Any], seconds: float) -> dict[str, Any]:
        """As `ask`, of a server that may be just starting."""
        deadline = time.monotonic() + seconds
        while True:
            try:
                return self.ask(request, None)
            except Lost as lost:
                if time.monotonic() >= deadline:
                    raise MillraceError(f"{lost} Is a server there, and does it agree about TLS?") from None
            time.sleep(0.2)


class Call:
    """One call on a connection of its own. One thread makes and reads it, and any other may cancel it."""

    def __init__(self, server: Server, seconds: float | None = None) -> None:
        self._server = server
        headers = [] if server.token is None else [(b"authorization", f"Bearer {server.token}".encode())]
        self._options = flight.FlightCallOptions(seconds, headers=headers, read_options=_READING)
        tls = {"tls_root_certs": server.roots, "override_hostname": server.certified_as} if server.tls else {}
        self._client = flight.FlightClient(str(server), generic_options=_CHANNEL, **tls)
        self._lock = threading.RLock()
        self._cancelled = False
        self._reader: Any = None
        self._writer: Any = None

    def exchange(self, request: dict[str, Any]) -> None:
        command = flight.FlightDescriptor.for_command(json.dumps(request | {"version": VERSION}))
        try:
            self._writer, reader = self._client.do_exchange(command, self._options)
        except (pa.ArrowException, OSError) as error:
            raise self._failure(error) from None
        self._begin(reader)

    def get(self, ticket: str) -> None:
        try:
            self._begin(self._client.do_get(flight.Ticket(ticket), self._options))
        except (pa.ArrowException, OSError) as error:
            raise self._failure(error) from None

    def _begin(self, reader: Any) -> None:
        with self._lock:
            self._reader = reader
            if self._cancelled:
                reader.cancel()

    def read(self) -> tuple[pa.RecordBatch | None, dict[str, Any]] | None:
        """The next message's data and metadata, or None at the end."""
        try:
            chunk = self._reader.read_chunk()
        except StopIteration:
            return None
        except (pa.ArrowException, OSError) as error:
            raise self._failure(error) from None
        note: dict[str, Any] = json.loads(chunk.app_metadata.to_pybytes())
        if note.get("type") == "error":
            raise reported(note)
        return chunk.data, note

    def note(self) -> dict[str, Any] | None:
        message = self.read()
        return None if message is None else message[1]

    def tell(self, note: dict[str, Any]) -> None:
        """From any thread. If the call has ended, its reader finds that out."""
        with self._lock, contextlib.suppress(pa.ArrowException, OSError):
            if not self._cancelled:
                self._writer.write_metadata(json.dumps(note).encode())

    def _failure(self, error: Exception) -> Exception:
        cause = re.split(r"\. (?:gRPC client debug context|Client context|Detail)", str(error))[0]
        if isinstance(error, flight.FlightUnauthenticatedError):
            if self._server.token is None:
                return MillraceError(f"{self._server} needs a token. Give token=, or set MILLRACE_TOKEN.")
            return MillraceError(f"{self._server} has refused the token.")
        if re.search("(?i)certificate.verify.failed|not in peer certificate|hostname verification", cause):
            return MillraceError(f"The certificate of {self._server} is not trusted, or is for another name: {cause}")
        if isinstance(error, pa.ArrowInvalid):
            return MillraceError(f"{self._server} has refused a call: {cause}")
        return Lost(f"The call to {self._server} has failed: {cause.rstrip('.')}.")

    def cancel(self) -> None:
        with self._lock:
            self._cancelled = True
            if self._reader is not None:
                self._reader.cancel()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.cancel()
        with self._lock:
            reader, writer, self._reader, self._writer = self._reader, self._writer, None, None
        with contextlib.suppress(pa.ArrowException, OSError):
            if writer is not None:
                writer.close()
        del reader, writer
        self._client.close()
