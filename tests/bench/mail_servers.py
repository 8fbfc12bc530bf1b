"""The mail servers that `compare.py` starts, each holding a corpus and listening on loopback."""

from __future__ import annotations

import json
import shutil
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import dovecot
from account import Account
from corpus import generate
from mcp_client import daemon

HOST = "127.0.0.1"


def corpus_in(work: Path, count: int, seed: int) -> Path:
    """A corpus in `work`, which is written unless an earlier run left it."""
    root = work / f"corpus-{count}-{seed}"
    if not (root / "truth.json").exists():
        print(f"Writing {root}", file=sys.stderr)
        shutil.rmtree(root, ignore_errors=True)  # what an interrupted run left
        generate(root, count, seed)
    return root


@contextmanager
def on_simulator(corpus: Path, drawbridge: str) -> Iterator[tuple[Account, int]]:
    """The account, and the process that serves it."""
    with daemon([drawbridge, "simulate", "--mail", str(corpus)]) as (process, line):
        login = json.loads(line)
        account = Account(
            imap_host=login["host"],
            imap_port=login["imap_port"],
            smtp_host=login["host"],
            smtp_port=login["smtp_port"],
            user=login["username"],
            password=login["password"],
            implicit_tls=False,
            imap_tls_port=None,
            certificate=Path(login["certificate"]),
        )
        yield account, process.pid


@contextmanager
def on_dovecot(corpus: Path) -> Iterator[tuple[Account, int]]:
    """Like `on_simulator`. The SMTP port is held and never listens, so that nothing else is taken for it."""
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="dovecot-")))
        root.chmod(0o755)
        sockets = [stack.enter_context(socket.socket()) for _ in range(3)]
        for held in sockets:
            held.bind((HOST, 0))
        port, tls_port, smtp_port = (held.getsockname()[1] for held in sockets)
        dovecot.prepare(root, corpus, port, tls_port)
        for held in sockets[:2]:
            held.close()
        pid = dovecot.start(root)
        stack.callback(dovecot.stop, root)
        dovecot.warm(port, corpus)
        account = Account(
            imap_host=HOST,
            imap_port=port,
            smtp_host=HOST,
            smtp_port=smtp_port,
            user=dovecot.USER,
            password=dovecot.PASSWORD,
            implicit_tls=False,
            imap_tls_port=tls_port,
            certificate=root / "cert.pem",
        )
        yield account, pid
