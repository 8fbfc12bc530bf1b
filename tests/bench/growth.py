#!/usr/bin/env python3
"""How cost grows with each kind of input, and the host's extra memory for a message of 25 MB.

    growth.py target/release/drawbridge

Cost is the CPU time of host and launcher for one call, the least of a few. It fails if ten times the
input costs over 15 times as much, which leaves room for caches, or if a message takes over 60 MB for
each 25 MB of it.
"""

from __future__ import annotations

import argparse
import itertools
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import shapes
from host import PATIENCE, Host, program
from mail_servers import on_simulator
from material import COMMON
from mcp_client import Json, cpu_clock, status_of
from transfer import verdict

MOST_GROWTH = 15
MOST_EXTRA_MB = 60
REPEATS = 3
SMALL_MESSAGES = 500
DEPTHS = ("live", "metadata", "index")


class Agent:
    """A host of its own, and a launcher to it."""

    def __init__(self, host: Host) -> None:
        self.host, self.client = host, host.over_stdio("default")
        host.stack.callback(self.client.close)

    def call(self, tool: str, **arguments: Any) -> Json:
        self.client.allow(PATIENCE)
        result: Json = self.client.call(tool, arguments).data
        while result.get("status") == "running":
            result = self.call("operations_resume", operation=result["operation"])
        if result.get("status", "done") != "done":
            sys.exit(f"{tool} was not done: {result}")
        return result

    def find(self, subject: str) -> str:
        return str(self.call("messages_search", query=f"subject:{subject}")["messages"][0]["id"])

    def read(self, message_id: str) -> None:
        message = self.call("messages_get", ids=[message_id])["messages"][0]
        if shapes.FIRST not in message["body"] or "malformed" in str(message.get("warnings")):
            sys.exit(f"{message['subject']} was not read")

    def cost(self, act: Callable[[], object]) -> float:
        """Milliseconds."""
        pids = [self.host.process.pid, self.client.process.pid]
        readings = [sum(map(cpu_clock, pids))]
        for _ in range(REPEATS):
            act()
            readings.append(sum(map(cpu_clock, pids)))
        return 1000 * min(after - before for before, after in itertools.pairwise(readings))


@contextmanager
def serving(drawbridge: str, messages: dict[str, bytes]) -> Iterator[Callable[[str], Host]]:
    """An account with these in its inbox, as a way to get a host on it at a storage depth."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory())).resolve()
        for subject, content in messages.items():
            (folder / f"{subject}.eml").write_bytes(shapes.message(subject, content))
        account, _ = stack.enter_context(on_simulator(folder, drawbridge))
        yield partial(Host, stack, drawbridge, account, folder)


def report(kind: str, sizes: list[int], costs: list[float]) -> bool:
    growth = max(larger / smaller for smaller, larger in itertools.pairwise(costs))
    cells = "".join(f"{size:>12,}{cost:8.1f} ms" for size, cost in zip(sizes, costs))
    print(f"{kind:16}{cells:70}{growth:5.1f}x {verdict(growth <= MOST_GROWTH)}", flush=True)
    return growth <= MOST_GROWTH


def growth(drawbridge: str) -> Iterator[bool]:
    def subject(kind: str, size: int) -> str:
        return f"{kind.replace(' ', '')}{size}"

    messages = {f"small-{at}": shapes.part(shapes.PLAIN, shapes.prose(2000 + at)) for at in range(SMALL_MESSAGES)}
    messages |= {subject(kind, size): make(size) for kind, (sizes, make) in shapes.GROWING.items() for size in sizes}
    with serving(drawbridge, messages) as start:
        # Without an index, every read fetches and decodes the message again.
        live, index, serial = Agent(start("metadata")), Agent(start("index")), itertools.count()
        live.host.run("policy", "constraints", "set", "--known-recipients=example.com")
        for kind, (sizes, _) in shapes.GROWING.items():
            yield report(kind, sizes, [live.cost(partial(live.read, live.find(subject(kind, n)))) for n in sizes])
        ids = small_ids(index)

        def search(terms: int) -> None:
            index.call("messages_search", query=" OR ".join(itertools.islice(itertools.cycle(COMMON), terms)))

        def star(count: int) -> None:
            for starred in (True, False):
                index.call("messages_set_flags", ids=ids[:count], starred=starred)

        def send(size: int) -> None:
            body = shapes.prose(size).replace(".\n", " *now*.\n\n- ")[:size]
            letter = {"to": ["bo@example.com"], "subject": f"Letter {next(serial)}", "format": "markdown"}
            live.call("mail_send", body=body, **letter)

        def load(count: int) -> None:
            path, content = live.host.files / "in.mbox", shapes.part(shapes.PLAIN, shapes.prose(3000))
            mail = (shapes.message(f"old-{next(serial)}", content) for _ in range(count))
            path.write_bytes(b"".join(b"From - Mon Mar  2 10:00:00 2026\r\n" + raw + b"\r\n\r\n" for raw in mail))
            live.call("imports_mbox", path=str(path), mailbox="Archive")

        for kind, sizes, agent, act in [
            ("query terms", [3, 30, 300], index, search),
            ("ids in a batch", [5, 50, 500], index, star),
            ("body to send", [5000, 50_000, 500_000], live, send),
            ("mbox messages", [50, 500], live, load),
        ]:
            yield report(kind, sizes, [agent.cost(partial(act, size)) for size in sizes])


def small_ids(agent: Agent) -> list[str]:
    pages = [agent.call("messages_list", limit=SMALL_MESSAGES)]
    while "cursor" in pages[-1]:
        pages.append(agent.call("messages_list", limit=SMALL_MESSAGES, cursor=pages[-1]["cursor"]))
    return [row["id"] for page in pages for row in page["messages"]]


def use(host: Host) -> None:
    """Syncs the one message from nothing, and reads it and its file."""
    host.stop()
    for mirror in host.home.glob("data/mirror-*"):
        mirror.unlink()
    host.serve()
    agent = Agent(host)
    message_id = agent.find("only")
    agent.read(message_id)
    files = agent.call("attachments_get", ids=[message_id])["attachments"]
    if any(file["name"] == "a.csv" and not file.get("text") for file in files):
        sys.exit(f"The CSV file was not read: {files}")


def memory(drawbridge: str) -> Iterator[bool]:
    """A host's peak, less the pages of its program and what one holds that has read a small message."""

    def megabytes(host: Host, field: str) -> float:
        return status_of(host.process.pid, field) * 1024 / 1e6

    with serving(drawbridge, {"only": shapes.with_file("a.csv", b"a,b")}) as start:
        use(host := start("index"))
        usual = megabytes(host, "RssAnon")
    for kind, make in shapes.HUGE.items():
        with serving(drawbridge, {"only": make()}) as start:
            extras = []
            for depth in DEPTHS:
                use(host := start(depth))
                extras.append(megabytes(host, "VmHWM") - megabytes(host, "RssFile") - usual)
            size = (host.files / "only.eml").stat().st_size / 1e6
        cells = "".join(f"{depth:>10}{extra:4.0f} MB" for depth, extra in zip(DEPTHS, extras))
        is_met = max(extras) <= MOST_EXTRA_MB * max(1, size / 25)
        print(f"{kind:16}{size:3.0f} MB:{cells}  {verdict(is_met)}", flush=True)
        yield is_met


def main() -> None:
    parts = {"growth": growth, "memory": memory}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("drawbridge", type=program, help="the program")
    parser.add_argument("--only", choices=parts)
    args = parser.parse_args()
    verdicts = [met for name, part in parts.items() if args.only in (None, name) for met in part(args.drawbridge)]
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
