"""Drawbridge, as an agent meets it: through the launcher, with the gate and the audit on. Command: drawbridge

The host runs from setup to the end, and counts towards memory and CPU.
"""

import json
import os
import secrets
import subprocess
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from typing import Any

from account import Account, Ref
from corpus import time_of
from mcp_client import Client, Json, ServerError, daemon

from . import Adapter, Field, Unsupported

PAGE = 100
PAGING_SECONDS = 120


def date_of(message: Json) -> int:
    return int(datetime.fromisoformat(message["date"]).timestamp())


class Server(Adapter):
    def __init__(self, command: list[str], account: Account, home: Path) -> None:
        super().__init__([*command, "--home", str(home / "data")], account, home)
        self.host: subprocess.Popen[str] | None = None
        self.running = ExitStack()
        self.ids: dict[int, str] = {}  # by date
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "TZ": "UTC",
            "PASSWORD": account.password,
            "KEY": secrets.token_hex(32),
            "PASSPHRASE": secrets.token_hex(16),
        }

    def _owner(self, *arguments: str) -> None:
        command = [*self.command, *arguments, "--passphrase-ref", "env:PASSPHRASE"]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True, check=False)
        if done.returncode:
            raise ServerError(f"{arguments[0]}: {done.stderr}")

    def build_index(self) -> None:
        """All of setup is timed, since syncing begins with it."""
        account = self.account
        if not account.certificate:
            raise Unsupported("needs --certificate")
        if not self.host:
            settings = {
                "--host": account.imap_host,
                "--imap-port": account.imap_port,
                "--smtp-port": account.smtp_port,
                "--username": account.user,
                "--tls-ca-file": account.certificate,
                "--secret-ref": "env:PASSWORD",
                "--key-ref": "env:KEY",
                "--preset": "assistant",
                "--storage": "index",
            }
            self._owner("init", "--yes", *(f"{name}={value}" for name, value in settings.items()))
            self.host, _ = self.running.enter_context(daemon([*self.command, "serve"], self.environment))
        self._owner("sync", "--wait")

    def start(self, timeout: float) -> None:
        if not self.host:
            raise Unsupported("needs --certificate")
        self.client = Client([*self.command, "mcp", "--client", "default"], {}, self.home, timeout)

    def close(self) -> None:
        self.running.close()

    def daemons(self) -> list[int]:
        return [self.host.pid] if self.host else []

    def handle(self, ref: Ref) -> str:
        date = time_of(ref.message_id)
        cursor: Json = {}
        while date not in self.ids:
            self.client.allow(PAGING_SECONDS)
            page = self.call("messages_list", mailbox=ref.mailbox, limit=PAGE, **cursor).data
            self.ids |= {date_of(message): message["id"] for message in page.get("messages", [])}
            if "cursor" not in page:
                break
            cursor = {"cursor": page["cursor"]}
        return self.ids[date]

    def messages(self, tool: str, **arguments: Any) -> list[Json]:
        found: list[Json] = self.call(tool, **arguments).data.get("messages", [])
        return found

    def newest(self, mailbox: str, limit: int) -> list[str]:
        return [message["subject"] for message in self.messages("messages_list", mailbox=mailbox, limit=limit)]

    def search(self, field: Field, query: str, mailbox: str | None) -> list[str]:
        term = f"{'from' if field == 'sender' else field}:{query}"
        found = self.messages("messages_search", query=f'{term} in:"{mailbox}"' if mailbox else term)
        return [message["subject"] for message in found]

    def read(self, handle: str) -> str:
        return self.call("messages_get", ids=[handle]).text

    def thread(self, handle: str) -> list[str]:
        return [message["body"] for message in self.messages("conversations_get", id=handle)]

    def unread_counts(self, mailboxes: list[str]) -> dict[str, int]:
        return {row["name"]: row.get("unread", 0) for row in self.call("mailboxes_list").data["mailboxes"]}

    def _change(self, tool: str, **arguments: Any) -> None:
        result = self.call(tool, **arguments).data
        while result["status"] == "running":
            result = self.call("operations_resume", operation=result["operation"]).data
        if result["status"] != "done":
            raise ServerError(json.dumps(result))

    def mark_read(self, handles: list[str]) -> None:
        self._change("messages_set_flags", ids=handles, read=True)

    def move(self, handles: list[str], destination: str) -> None:
        self._change("messages_move", ids=handles, to=destination)
