#!/usr/bin/env python3
"""Import and export one large mbox: speed against bare IMAP, the host's extra memory, and a kill half-way.

    transfer.py 1000 target/release/drawbridge

Each of the three rounds has a fresh server. It needs about four times the size in free disk space.
"""

from __future__ import annotations

import argparse
import imaplib
import json
import mailbox
import os
import re
import socket
import ssl
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import corpus
from account import Account, checked
from host import Host
from mail_servers import on_dovecot, on_simulator
from mcp_client import status_of

FOLDER = "Folders/Imported"
MEAN_KB = 31
MOST_EXTRA_MB = 50
LEAST_SPEED = 2 / 3


def write_mbox(path: Path, megabytes: int) -> list[str]:
    """Gives the Message-IDs, sorted."""
    generator = corpus.Generator(max(corpus.SMALLEST, megabytes * 1500 // MEAN_KB), seed=2)
    box, ids, size = mailbox.mbox(path), [], 0
    for plan in generator.plan():
        if size < megabytes * 1e6:
            raw = generator.render(plan).replace(b"\r\n", b"\n")
            box.add(raw)
            ids.append(plan.message_id.strip("<>"))
            size += len(raw)
    box.close()
    return sorted(ids)


def ids_in(path: Path) -> list[str]:
    box, pattern = mailbox.mbox(path, create=False), re.compile(rb"(?im)^Message-ID:\s*<(.*?)>")
    return sorted(pattern.findall(box.get_bytes(key))[0].decode() for key in box.iterkeys())


def connect(account: Account) -> imaplib.IMAP4:
    imap = imaplib.IMAP4(account.imap_host, account.imap_port)
    imap.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    imap.starttls(ssl.create_default_context(cafile=account.certificate))
    imap.login(account.user, account.password)
    return imap


def bare(account: Account, source: Path, target: Path) -> dict[str, float]:
    """Seconds in APPEND, one message at a time, and for FETCH into a file."""
    box, appending = mailbox.mbox(source), 0.0
    with connect(account) as imap, target.open("wb") as file:
        for key in box.iterkeys():
            raw, began = box.get_bytes(key), time.monotonic()
            checked(imap.append(FOLDER, None, None, raw))
            appending += time.monotonic() - began
        began = time.monotonic()
        count = int(checked(imap.select(FOLDER, readonly=True))[0])
        for first in range(1, count + 1, 200):
            answer = checked(imap.fetch(f"{first}:{min(first + 199, count)}", "(FLAGS BODY.PEEK[])"))
            file.writelines(item[1] for item in answer if isinstance(item, tuple))
        file.flush()
        os.fsync(file.fileno())
        fetching = time.monotonic() - began
    target.unlink()
    return {"import": appending, "export": fetching}


def measure(host: Host, *arguments: str) -> tuple[float, float]:
    """Seconds, and the most megabytes above what the host had before."""
    host.run("sync", "--wait")
    before = peak = status_of(host.process.pid, "RssAnon")
    began, child = time.monotonic(), host.start(*arguments)
    while child.poll() is None:
        peak = max(peak, status_of(host.process.pid, "RssAnon"))
        time.sleep(0.01)
    seconds = time.monotonic() - began
    host.finish(child)
    return seconds, (peak - before) / 1000


def interrupt(host: Host, is_half_way: Callable[[], bool], *arguments: str) -> int:
    """Kills the host half-way and repeats the command. Gives how many messages the manifest had."""
    host.run("sync", "--wait")
    with host.start(*arguments) as child:
        while not is_half_way():
            if child.poll() is not None:
                sys.exit("It ended before it could be killed; choose a larger size.")
            time.sleep(0.05)
        host.process.kill()
        child.kill()
    host.process.wait()
    host.serve()
    return int(json.loads(host.run(*arguments)).get("resumed", 0))


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("megabytes", type=int, help="the size of the mbox")
    parser.add_argument("drawbridge", type=os.path.abspath, help="the program")
    parser.add_argument("--on", choices=["simulator", "dovecot"], default="simulator")
    parser.add_argument("--storage", choices=["live", "metadata", "index"], default="index")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        files, base = Path(scratch).resolve(), Path(scratch) / "corpus"
        source, target = files / "in.mbox", files / "out.mbox"
        corpus.generate(base, corpus.SMALLEST, seed=1)
        ids, size = write_mbox(source, args.megabytes), source.stat().st_size
        print(f"{size / 1e6:.0f} MB, {len(ids)} messages, on {args.on}, storage {args.storage}", flush=True)
        importing = ("import", str(source), "--mailbox", FOLDER)
        exporting = ("export", str(target), "--query", f"in:{FOLDER}")

        @contextmanager
        def server() -> Iterator[tuple[Account, ExitStack]]:
            started = on_dovecot(base) if args.on == "dovecot" else on_simulator(base, args.drawbridge)
            with started as (account, _), ExitStack() as stack:
                with connect(account) as imap:
                    checked(imap.create(FOLDER))
                yield account, stack

        with server() as (account, _):
            floor = bare(account, source, target)
        with server() as (account, stack):
            host = Host(stack, args.drawbridge, account, files, args.storage)
            for command, note in [(importing, ""), (exporting, ""), ((*exporting, "--reveal"), " --reveal")]:
                seconds, extra = measure(host, *command)
                speed = floor[command[0]] / seconds
                print(
                    f"{command[0]}{note}: {seconds:.1f} s, bare IMAP {floor[command[0]]:.1f} s, "
                    f"{speed:.2f} of its speed ({verdict(speed >= LEAST_SPEED)}); "
                    f"{extra:.0f} MB extra ({verdict(extra <= MOST_EXTRA_MB)})",
                    flush=True,
                )
                target.unlink(missing_ok=True)
        with server() as (account, stack), connect(account) as imap:
            host = Host(stack, args.drawbridge, account, files, args.storage)

            def imported() -> bool:
                return int(re.findall(rb"MESSAGES (\d+)", imap.status(FOLDER, "(MESSAGES)")[1][0])[0]) > len(ids) / 2

            def exported() -> bool:
                return any(part.stat().st_size > size / 2 for part in files.glob(".*.part"))

            resumed = [interrupt(host, imported, *importing), interrupt(host, exported, *exporting)]
            whole = verdict(ids_in(target) == ids)
            print(f"killed half-way, resumed after {resumed}; no duplicate and no gap: {whole}")


if __name__ == "__main__":
    main()
