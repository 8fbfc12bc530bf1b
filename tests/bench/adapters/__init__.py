"""One module per MCP server, each with a class `Server(Adapter)`.

An adapter makes the calls that a well-informed agent would make, the cheapest that can give the
whole answer. It caches nothing and does no searching, sorting or filtering of its own. What a
server has no tool for is left out, and shows as "no tool".

Listings, searches and threads return one string per message, containing that message's subject.
A thread's strings may hold the messages' bodies instead.
"""

from __future__ import annotations

import importlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from account import Account, Ref
from mcp_client import Client, Reply

Field = Literal["sender", "subject", "body"]


class Unsupported(Exception):
    """The server has no way to do this."""


class Adapter:
    client: Client

    def __init__(self, command: list[str], account: Account, home: Path) -> None:
        self.command, self.account, self.home = command, account, home

    def start(self, timeout: float) -> None:
        self.client = Client(self.command, self.configure(), self.home, timeout)

    def stop(self) -> None:
        self.client.close()

    def close(self) -> None:
        """Stop the daemons."""

    def daemons(self) -> list[int]:
        """The processes that serve all of this server's clients."""
        return []

    def pids(self) -> list[int]:
        """Roots of the process trees to charge to this server."""
        return [self.client.process.pid, *self.daemons()]

    def call(self, tool: str, **arguments: Any) -> Reply:
        return self.client.call(tool, arguments)

    def configure(self) -> dict[str, str]:
        """Write any configuration under `self.home` and return the server's environment."""
        raise NotImplementedError

    def handle(self, ref: Ref) -> Any:
        """The id an earlier listing would have given the agent for this message. Not timed."""
        return ref

    def build_index(self) -> None:
        """Return once the whole account is searchable. Called before `start`."""
        raise Unsupported("no index")

    def newest(self, mailbox: str, limit: int) -> list[str]:
        raise Unsupported("no tool")

    def search(self, field: Field, query: str, mailbox: str | None) -> list[str]:
        """Search one mailbox, or all of them if `mailbox` is None."""
        raise Unsupported("no tool")

    def read(self, handle: Any) -> str:
        raise Unsupported("no tool")

    def thread(self, handle: Any) -> list[str]:
        raise Unsupported("no tool")

    def unread_counts(self, mailboxes: list[str]) -> dict[str, int]:
        raise Unsupported("no tool")

    def mark_read(self, handles: list[Any]) -> None:
        raise Unsupported("no tool")

    def move(self, handles: list[Any], destination: str) -> None:
        raise Unsupported("no tool")


def batches(items: list[Any], size: int) -> Iterator[list[Any]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def flag(value: bool) -> str:
    return str(value).lower()


def load(name: str) -> type[Adapter]:
    server: type[Adapter] = importlib.import_module(f"adapters.{name.replace('-', '_')}").Server
    return server
