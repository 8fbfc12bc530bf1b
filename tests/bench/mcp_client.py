"""Raw JSON-RPC clients for one MCP server, on stdio and HTTP, and what a process tree costs (Linux)."""

from __future__ import annotations

import contextlib
import http.client
import itertools
import json
import os
import signal
import subprocess
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

Json = dict[str, Any]
PROTOCOL = "2025-06-18"


class ServerError(Exception):
    """The server reported an error."""


class ServerLost(ServerError):
    """The server died or did not answer in time."""


@dataclass(frozen=True)
class Reply:
    result: Json
    sent: float  # perf_counter() before the request was written
    arrived: float  # and after the answer was read, before it was parsed
    wire_bytes: int

    @property
    def text(self) -> str:
        return "\n".join(part.get("text", "") for part in self.result.get("content", []))

    @property
    def data(self) -> Any:
        return self.result.get("structuredContent") or json.loads(self.text)

    @property
    def context_bytes(self) -> int:
        """What a model is shown. A client passes on the text or the structured copy, not both."""
        return len(self.text.encode()) or compact_size(self.result.get("structuredContent", {}))


def compact_size(value: Any) -> int:
    return len(json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode())


class Session:
    """What the two transports share. `replies` collects the answers of `call`, for metering."""

    def __init__(self, timeout: float) -> None:
        self.allow(timeout)
        self.replies: list[Reply] = []
        self._ids = itertools.count(1)

    def allow(self, seconds: float) -> None:
        """Give all calls from now on this long, together."""
        self._allowed, self._deadline = seconds, time.perf_counter() + seconds

    def _greet(self) -> None:
        hello = {"name": "bench", "version": "1"}
        self.request("initialize", {"protocolVersion": PROTOCOL, "capabilities": {}, "clientInfo": hello})
        self._send({"method": "notifications/initialized"})
        self.tools: list[Json] = self.request("tools/list", {}).result["tools"]

    def _send(self, message: Json) -> object:
        raise NotImplementedError

    def _exchange(self, message: Json) -> tuple[Json, float, int]:
        """The answer, when it arrived, and its size."""
        raise NotImplementedError

    def request(self, method: str, params: Json) -> Reply:
        sent = time.perf_counter()
        try:
            message, arrived, size = self._exchange({"id": next(self._ids), "method": method, "params": params})
        except TimeoutError:
            raise ServerLost(f"not done in {self._allowed:.0f} s") from None
        if "error" in message:
            raise ServerError(str(message["error"].get("message")))
        return Reply(message["result"], sent, arrived, size)

    def call(self, tool: str, arguments: Json) -> Reply:
        reply = self.request("tools/call", {"name": tool, "arguments": arguments})
        self.replies.append(reply)
        if reply.result.get("isError"):
            raise ServerError(reply.text)
        return reply

    def ask(self, tool: str, arguments: Json) -> Json:
        """One call of a long series: it has all the time allowed to itself, and its answer is not kept."""
        self.allow(self._allowed)
        try:
            answer: Json = self.call(tool, arguments).data
            return answer
        finally:
            self.replies.clear()

    def close(self) -> None:
        raise NotImplementedError


class HttpClient(Session):
    """Streamable HTTP, on one connection that is kept open."""

    def __init__(self, url: str, token: str, timeout: float) -> None:
        super().__init__(timeout)
        self._url = urlsplit(url)
        self._connection = http.client.HTTPConnection(self._url.netloc, timeout=timeout)
        self._headers = {
            "Authorization": f"Bearer {token}",
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
            "MCP-Protocol-Version": PROTOCOL,
        }
        self._greet()

    def _send(self, message: Json) -> bytes:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        try:
            self._connection.request("POST", self._url.path, body, self._headers)
            response = self._connection.getresponse()
            body = response.read()
        except (ConnectionError, http.client.HTTPException) as error:
            raise ServerLost(f"the connection broke: {error}") from error
        if response.status >= 300:
            raise ServerError(f"HTTP {response.status}: {body.decode()}")
        if session := response.getheader("Mcp-Session-Id"):
            self._headers["Mcp-Session-Id"] = session
        return body

    def _exchange(self, message: Json) -> tuple[Json, float, int]:
        body, arrived = self._send(message), time.perf_counter()
        last_event = body.rpartition(b"\ndata:")[2].removeprefix(b"data:").partition(b"\n")[0]
        return json.loads(last_event), arrived, len(body)

    def close(self) -> None:
        self._connection.close()


class Client(Session):
    """A program on stdio. Safe to call from several threads."""

    def __init__(self, command: list[str], env: dict[str, str], home: Path, timeout: float) -> None:
        super().__init__(timeout)
        self._pending: dict[int, Future[tuple[Json, float, int]]] = {}
        self._write_lock = threading.Lock()
        started = time.perf_counter()
        with (home / "stderr.log").open("ab") as log:
            self.process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=home,
                env={"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "HOME": str(home), **env},
                start_new_session=True,
            )
        threading.Thread(target=self._read, daemon=True).start()
        try:
            self._greet()
        except BaseException:
            self.close()
            raise
        self.startup_seconds = time.perf_counter() - started

    def _send(self, message: Json) -> None:
        assert self.process.stdin
        try:
            with self._write_lock:
                self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
                self.process.stdin.flush()
        except (OSError, ValueError) as error:
            raise ServerLost("the server exited") from error

    def _read(self) -> None:
        assert self.process.stdout
        for line in self.process.stdout:
            arrived = time.perf_counter()
            with contextlib.suppress(ValueError, ServerError):
                message = json.loads(line)
                if "method" not in message:
                    if future := self._pending.pop(message.get("id"), None):
                        future.set_result((message, arrived, len(line)))
                elif "id" in message:
                    self._send({"id": message["id"], "error": {"code": -32601, "message": "not supported"}})
        while self._pending:
            self._pending.popitem()[1].set_exception(ServerLost("the server exited"))

    def _exchange(self, message: Json) -> tuple[Json, float, int]:
        future = self._pending[message["id"]] = Future()
        self._send(message)
        return future.result(self._deadline - time.perf_counter())

    def close(self) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError):
            self.process.stdin.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(1)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


@contextlib.contextmanager
def daemon(command: list[str], env: dict[str, str] | None = None) -> Iterator[tuple[subprocess.Popen[str], str]]:
    """A program that prints one line when it is ready, and that line."""
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            if not (line := process.stdout.readline()):
                raise ServerLost(f"{' '.join(command)} did not start")
            yield process, line
        finally:
            process.terminate()


def process_tree(roots: list[int]) -> set[int]:
    found = set(roots)
    for pid in roots:
        with contextlib.suppress(OSError):
            for task in Path(f"/proc/{pid}/task").glob("*/children"):
                found |= process_tree([int(child) for child in task.read_text().split()])
    return found


def _sum_field(roots: list[int], file: str, field: str) -> float:
    kibibytes = 0
    for pid in process_tree(roots):
        with contextlib.suppress(OSError):
            lines = Path(f"/proc/{pid}/{file}").read_text().splitlines()
            kibibytes += sum(int(line.split()[1]) for line in lines if line.startswith(field))
    return kibibytes * 1024 / 1e6


def pss_megabytes(roots: list[int]) -> float:
    return _sum_field(roots, "smaps_rollup", "Pss:")


def peak_rss_megabytes(roots: list[int]) -> float:
    return _sum_field(roots, "status", "VmHWM:")


def cpu_seconds(roots: list[int]) -> float:
    """User and system time of the tree, including children that have already been reaped."""
    ticks = 0
    for pid in process_tree(roots):
        with contextlib.suppress(OSError):
            fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
            ticks += sum(map(int, fields[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def cpu_clock(pid: int) -> float:
    """Seconds, of one process. Linux numbers its CPU clock after its id, and that is finer than /proc's ticks."""
    return time.clock_gettime(~pid << 3 | 2)


def status_of(pid: int, field: str) -> int:
    """A number in /proc/PID/status."""
    return int(Path(f"/proc/{pid}/status").read_text().partition(f"\n{field}:")[2].split()[0])
