"""Timing one server, and metering its memory, CPU and context."""

from __future__ import annotations

import argparse
import copy
import os
import resource
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import adapters
import completeness
from account import Account, Store
from adapters import Adapter, Unsupported
from mcp_client import Json, ServerError, ServerLost, compact_size, cpu_seconds, pss_megabytes
from report import ROWS, Results, amount, cell, failure, timing
from workload import Case, Workload

SETTLE_SECONDS = 30  # how long a write may take to reach the mail server after the tool has answered
BROWSE = ("list", "read", "sender", "subject", "body")  # what every server offers; the basis of the CPU rows
FURTHER_CLIENTS = 3


@dataclass(frozen=True)
class Limits:
    repeats: int
    budget: float
    timeout: float
    only: list[str] | None


def add_limit_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--repeats", type=int, default=20, help="timed repeats per operation (at most 20)")
    parser.add_argument("--budget", type=float, default=8, help="seconds after which an operation stops repeating")
    parser.add_argument("--timeout", type=float, default=40, help="seconds for one repeat")
    parser.add_argument("--only", nargs="+", choices=list(ROWS), metavar="OPERATION", help="such as: list body")


def limits_from(args: argparse.Namespace) -> Limits:
    return Limits(args.repeats, args.budget, args.timeout, args.only)


class Run:
    """Everything measured for one server."""

    def __init__(self, store: Store, server: Adapter, limits: Limits, mail_server: list[int]) -> None:
        self.store, self.server, self.limits, self.mail_server = store, server, limits, mail_server
        self.results: Results = {}
        self.context: dict[str, list[int]] = {}  # per operation, bytes shown to the model by each repeat
        self.cpu: dict[str, tuple[float, float]] = {}  # per operation and repeat: the server's, the mail server's
        self.cpu_before_restarts = 0.0
        self.memory_before_restarts = 0.0

    def cpu_now(self) -> tuple[float, float]:
        return self.cpu_before_restarts + cpu_seconds(self.server.pids()), cpu_seconds(self.mail_server)

    def restart(self) -> None:
        self.cpu_before_restarts = self.cpu_now()[0]
        self.memory_before_restarts = max(self.memory_before_restarts, pss_megabytes(self.server.pids()))
        self.server.stop()
        self.server.start(self.limits.timeout)

    def attempt(self, name: str, case: Case) -> tuple[float, str | None]:
        """Time from the first request to the last answer, or to when a write shows on the mail server."""
        client = self.server.client
        client.replies.clear()
        client.allow(self.limits.timeout)
        try:
            answer = case.act()
            began, ended = client.replies[0].sent, client.replies[-1].arrived
            self.context.setdefault(name, []).append(sum(reply.context_bytes for reply in client.replies))
            problem = case.check(answer)
            give_up = time.perf_counter() + SETTLE_SECONDS
            while problem and case.undo and time.perf_counter() < give_up:
                ended = time.perf_counter()
                problem = case.check(answer)
            return ended - began, problem
        except ServerLost:
            self.restart()
            raise
        finally:
            if case.undo:
                case.undo()
                time.sleep(1)  # Bridge hears of its own changes again, from its API

    def operation(self, name: str, cases: Iterator[Case]) -> Json:
        """The first repeat of a read is a warm-up: checked, but not timed."""
        times: list[float] = []
        problems: list[str] = []
        started, cpu, tried = time.monotonic(), self.cpu_now(), 0
        for case in cases:
            seconds, problem = self.attempt(name, case)
            tried += 1
            problems += [problem] if problem else []
            if tried == 1 and not case.undo:
                cpu = self.cpu_now()
                continue
            times.append(seconds)
            enough = len(times) >= (1 if case.undo else 3)
            if len(times) >= self.limits.repeats or (enough and time.monotonic() - started > self.limits.budget):
                break
        if not times:
            return failure("unsupported", "corpus too small")
        after = self.cpu_now()
        self.cpu[name] = (after[0] - cpu[0]) / len(times), (after[1] - cpu[1]) / len(times)
        return failure("wrong", f"{len(problems)} of {tried} answers: {problems[0]}") if problems else timing(times)

    def index(self) -> None:
        def cpu() -> float:
            children = resource.getrusage(resource.RUSAGE_CHILDREN)
            return children.ru_utime + children.ru_stime + cpu_seconds(self.server.daemons())

        started, cpu_before = time.perf_counter(), cpu()
        try:
            self.server.build_index()
        except Unsupported as reason:
            self.results["index"] = self.results["index_disk"] = failure("unsupported", reason)
            return
        self.results["index"] = amount(time.perf_counter() - started, "s") | {"cpu_seconds": cpu() - cpu_before}
        size = sum(path.stat().st_size for path in self.server.home.rglob("*") if path.is_file())
        self.results["index_disk"] = amount(size / 1e6, "MB")

    def spawn(self) -> None:
        times = []
        for _ in range(min(self.limits.repeats, 10)):
            self.server.stop()
            self.server.start(self.limits.timeout)
            times.append(self.server.client.startup_seconds)
        time.sleep(2)
        tools = self.server.client.tools
        shown = [{key: tool.get(key) for key in ("name", "description", "inputSchema")} for tool in tools]
        self.results["spawn"] = timing(times)
        self.results["memory_idle"] = amount(pss_megabytes(self.server.pids()), "MB")
        self.results["context_tools"] = amount(compact_size(shown), "B")
        self.results["context_tools"] |= {"tools": len(tools), "wire_bytes": compact_size(tools)}

    def totals(self) -> None:
        results = self.results
        results["memory_after"] = amount(max(self.memory_before_restarts, pss_megabytes(self.server.pids())), "MB")
        results["cpu_run"] = amount(self.cpu_now()[0], "s")
        if all(name in self.cpu for name in BROWSE):
            results["cpu_browse"] = amount(1000 * sum(self.cpu[name][0] for name in BROWSE), "ms")
            if self.mail_server:
                results["cpu_browse_mail_server"] = amount(1000 * sum(self.cpu[name][1] for name in BROWSE), "ms")
        if "list" in self.context:
            results["context_list"] = amount(self.context["list"][0], "B")
        if results.get("newsletter", {}).get("status") == "ok":
            results["context_newsletter"] = amount(statistics.median(self.context["newsletter"]), "B")

    def further_clients(self) -> Json:
        """Each has its connection open and has been served, as an agent's would be."""
        before, pids = pss_megabytes(self.server.pids()), self.server.pids()
        with ExitStack() as stack:
            for _ in range(FURTHER_CLIENTS):
                twin = copy.copy(self.server)
                twin.start(self.limits.timeout)
                stack.callback(twin.stop)
                twin.newest("INBOX", 50)
                pids += twin.pids()
            return amount((pss_megabytes(pids) - before) / FURTHER_CLIENTS, "MB")

    def holds(self, find_problem: Callable[[], str | None]) -> Json:
        self.server.client.allow(self.limits.timeout)
        problem = find_problem()
        return failure("no", problem) if problem else {"status": "ok"}

    def record(self, name: str, measure: Callable[[], Json]) -> None:
        try:
            result = measure()
        except Unsupported as reason:
            result = failure("unsupported", reason)
        except ServerError as error:
            result = failure("timeout" if "not done in" in str(error) else "error", error)
        except (LookupError, TypeError, ValueError) as error:
            result = failure("wrong", f"unreadable answer: {error!r}")
        self.results[name] = result
        print(f"  {name}: {result.get('detail') or cell(result)}", file=sys.stderr)

    def everything(self) -> None:
        self.spawn()
        workload = Workload(self.store, self.server)
        for name, cases in workload.operations().items():
            if self.limits.only and name not in self.limits.only:
                continue
            self.record(name, partial(self.operation, name, cases))
            if name == "newsletter":
                kept = len(self.store.unseen("INBOX")) == len(workload.unread)
                self.results["peek"] = {"status": "ok"} if kept else failure("no", "reading set \\Seen")
                if not kept:
                    self.store.restore(["INBOX"])
        self.totals()
        for name, check in {"list": completeness.listing, "newsletter": completeness.newsletters}.items():
            if self.results.get(name, {}).get("status") == "ok":
                self.record(f"whole_{name}", partial(self.holds, partial(check, workload)))
        self.record("memory_client", self.further_clients)


@contextmanager
def fresh(name: str, command: list[str], account: Account) -> Iterator[Adapter]:
    """A server with a home of its own, not yet started."""
    with tempfile.TemporaryDirectory(prefix="bench-") as home:
        server = adapters.load(name)(command, account, Path(home))
        try:
            yield server
        finally:
            server.close()


def measure(
    name: str,
    command: list[str],
    store: Store,
    limits: Limits,
    mail_server: list[int],
    work: Callable[[Run], None] = Run.everything,
) -> Results:
    """Build a server's index, start it and put it to work. One that cannot start says why under "spawn"."""
    print(f"{name} (load {os.getloadavg()[0]:.1f})", file=sys.stderr)
    with fresh(name, command, store.account) as server:
        run = Run(store, server, limits, mail_server)
        try:
            run.index()
            server.start(limits.timeout)
            try:
                work(run)
            finally:
                server.stop()
        except (Unsupported, ServerError) as error:
            run.results["spawn"] = failure("unsupported" if isinstance(error, Unsupported) else "error", error)
    return run.results
