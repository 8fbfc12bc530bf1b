"""A data folder on an account, and the host that serves it."""

from __future__ import annotations

import argparse
import json
import os
import secrets
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from account import SCRATCH_MAILBOX, Account, Store
from mail_servers import on_simulator
from mcp_client import Client, HttpClient, ServerError, daemon

ALL_SETS = "mail,transfer,automation,advanced"
PATIENCE = 120


def program(path: str) -> str:
    if not shutil.which(os.path.abspath(path)):
        raise argparse.ArgumentTypeError(f"{path} is missing; run `cargo build --release -p drawbridge`")
    return os.path.abspath(path)


def add_program_arguments(parser: argparse.ArgumentParser) -> None:
    built = Path(__file__).resolve().parents[2] / "target/release/drawbridge"
    parser.add_argument("work", type=Path, metavar="WORK", help="a directory outside the repository")
    parser.add_argument("--drawbridge", type=program, default=str(built), help="the program")


class Host:
    """It is synced, and its client `default` may use every tool, and import from and export to `files`."""

    def __init__(self, stack: ExitStack, program: str, account: Account, files: Path, storage: str) -> None:
        self.stack, self.account, self.files = stack, account, files
        self.home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        self.command = [program, "--home", f"{self.home}/data", "--passphrase-ref", "env:PASSPHRASE"]
        self.env = {
            "HOME": str(self.home),
            "TZ": "UTC",
            "PASSWORD": account.password,
            "KEY": secrets.token_hex(32),
            "PASSPHRASE": "benchmark",
        }
        self.run(*self.init(), "--key-ref=env:KEY", "--preset=autonomous", f"--storage={storage}")
        self.run("clients", "add", "default", "--tools", ALL_SETS)
        self.run("policy", "constraints", "set", f"--import-dirs={files}", f"--export-dirs={files}")
        self.run("policy", "set", "reveal", "allow")
        self.serve()

    def init(self) -> list[str]:
        account = self.account
        ports = f"--host={account.imap_host} --imap-port={account.imap_port} --smtp-port={account.smtp_port}"
        login = [f"--username={account.user}", f"--tls-ca-file={account.certificate}", "--secret-ref=env:PASSWORD"]
        return ["init", "--yes", *ports.split(), *login]

    def launch(self) -> None:
        command = [*self.command, "serve", "--http=127.0.0.1:0", "--json"]
        self.process, line = self.stack.enter_context(daemon(command, self.env))
        self.url: str = json.loads(line)["url"]

    def serve(self) -> None:
        self.launch()
        self.run("sync", "--wait")

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()

    def start(self, *arguments: str) -> subprocess.Popen[str]:
        command, nothing = [*self.command, *arguments, "--json"], subprocess.DEVNULL
        return subprocess.Popen(command, env=self.env, text=True, stdin=nothing, stdout=subprocess.PIPE, stderr=nothing)

    def run(self, *arguments: str) -> str:
        return self.finish(self.start(*arguments))

    def finish(self, child: subprocess.Popen[str]) -> str:
        output = child.communicate()[0]
        if child.returncode:
            raise ServerError(f"{output} from {child.args!r}")
        return output

    def pair(self, client: str) -> str:
        """Gives a client every tool, and returns its token."""
        return str(json.loads(self.run("clients", "add", client, "--tools", ALL_SETS, "--http-token"))["token"])

    def over_stdio(self, client: str) -> Client:
        return Client([*self.command, "mcp", "--client", client], {}, self.home, PATIENCE)

    def over_http(self, token: str) -> HttpClient:
        return HttpClient(self.url, token, PATIENCE)


@dataclass(frozen=True)
class Rig:
    """A corpus on the simulator, and a host on that."""

    host: Host
    store: Store
    simulator: int


@contextmanager
def indexed(program: str, corpus: Path) -> Iterator[Rig]:
    """No limit or guard is in the way of a long run."""
    with on_simulator(corpus, program) as (account, simulator), ExitStack() as stack:
        files = Path(stack.enter_context(tempfile.TemporaryDirectory())).resolve()
        host = Host(stack, program, account, files, "index")
        counts = [f"--{limit}=unlimited" for limit in ("sends-per-hour", "sends-per-day", "bulk-discards-per-hour")]
        host.run("policy", "constraints", "set", *counts, "--ask-unknown-recipients=false")
        host.run("call", "mailboxes_create", json.dumps({"name": SCRATCH_MAILBOX}))
        yield Rig(host, Store(account, corpus), simulator)
