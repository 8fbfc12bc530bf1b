#!/usr/bin/env python3
"""Time every tool through stdio, HTTP and `drawbridge call`, and every owner command, in each storage depth.

    everything.py WORK [--seed N] [--load MINUTES]

Prints Markdown, the slowest first, and writes every time to WORK/everything.json. Corpora are kept in WORK for the
next run. Fails if an answer is wrong, or a tool or command has no case, but not because something is slow.
"""

from __future__ import annotations

import argparse
import itertools
import json
import socket
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict
from functools import partial

import load
import owner_cases
from agent import WRONG, Agent, Sample, Stopwatch
from change_cases import Changes
from host import Host, Rig, add_program_arguments, indexed
from mail_servers import corpus_in
from mcp_client import Json
from read_cases import HIDDEN, Case, Reads
from report import figure, save

DEPTHS = ("index", "metadata", "live")
WAYS = ("stdio", "HTTP", "call")
REPEATS = 5
BUDGET = 0.25  # seconds after which a case is not repeated in one way
SLOW = 2  # and after which the other ways, which add milliseconds, are spared


class Pass:
    """All cases, at one size and depth."""

    def __init__(self, rig: Rig, webhook: str) -> None:
        self.rig, self.watch, self.changes = rig, Stopwatch(rig.simulator), Changes(rig, webhook)
        self.problems: list[str] = []

    @contextmanager
    def agents(self, client: str) -> Iterator[tuple[list[Agent], set[str]]]:
        """One for each way in, and the tools that they are offered."""
        host = self.rig.host

        def call(tool: str, arguments: Json) -> Json:
            answer: Json = json.loads(host.run("call", tool, json.dumps(arguments), f"--client={client}"))
            return answer

        with closing(host.over_http(host.pair(client))) as http, closing(host.over_stdio(client)) as stdio:
            agents = [Agent(way, send, self.watch) for way, send in zip(WAYS, (stdio.ask, http.ask, call), strict=True)]
            yield agents, {tool["name"] for tool in stdio.tools}

    def repeat(self, turn: Callable[[], None]) -> float:
        began = time.monotonic()
        try:
            for _ in range(REPEATS):
                turn()
                if time.monotonic() - began > BUDGET:
                    break
        except WRONG as error:
            self.problems.append(f"{error!r:.400}")
            print(f"  {self.problems[-1]}", file=sys.stderr)
        return time.monotonic() - began

    def each_way(self, case: Case, agents: list[Agent]) -> None:
        turns = itertools.count()

        def turn(agent: Agent) -> None:
            case(agent, next(turns))

        for agent in agents:
            is_slow = self.repeat(partial(turn, agent)) > SLOW
            if is_slow and self.watch.names(WAYS[0]) <= self.watch.names(WAYS[-1]):
                break

    def run(self, is_first: bool) -> None:
        reads = Reads(self.rig.store)
        with self.agents("walled") as (agents, _):
            self.each_way(reads.walled, agents)
        with self.agents("default") as (agents, tools):
            for case in reads.all():
                self.each_way(case, agents)
            if is_first:
                agents[0].time("events_list", "a client's first")
            for case in self.changes.all():
                self.each_way(case, agents)
            for command in owner_cases.Owner(self.changes, agents[0]).all():
                self.repeat(command)
        self.problems += [f"{tool} has no time by {way}" for way in WAYS for tool in tools - self.watch.names(way)]


def prepare(host: Host) -> None:
    host.run("policy", "constraints", "set", "--approval-wait-seconds=0", "--refusal-memory-seconds=0")
    host.run("policy", "constraints", "set", f"--hidden-mailboxes={HIDDEN}", "--client=walled")
    host.run("policy", "set", "organize", "ask", "--client=asker")
    host.pair("asker")


def passes(rig: Rig) -> Iterator[tuple[str, Pass]]:
    """The account is indexed once, and then made shallower."""
    prepare(rig.host)
    with socket.socket() as receiver:  # held and never listening, so that a webhook reaches nothing else
        receiver.bind(("127.0.0.1", 0))
        for depth in DEPTHS:
            print(f"{len(rig.store.messages):,} messages, {depth}", file=sys.stderr)
            this = Pass(rig, f"http://127.0.0.1:{receiver.getsockname()[1]}")
            with this.watch.timing("accounts storage", "to this depth from the last", owner_cases.WAY):
                rig.host.run("accounts", "storage", depth)
            rig.host.run("sync", "--wait")
            this.run(is_first=depth == DEPTHS[0])
            if depth == DEPTHS[-1]:
                with this.watch.timing("accounts remove", "", owner_cases.WAY):
                    rig.host.run("accounts", "remove", "proton")
                known = this.watch.names(owner_cases.WAY) | set(owner_cases.LEFT_OUT)
                this.problems += [f"{name} has no time" for name in set(owner_cases.commands(rig.host.command)) - known]
            yield depth, this


def summary(rows: list[Json], most: int) -> str:
    columns = list(dict.fromkeys((row["messages"], row["depth"]) for row in rows))
    cases: dict[str, dict[tuple[int, str], Json]] = {}
    for row in sorted(rows, key=lambda row: -row["ms"]):
        title = f"`{row['name']}` {row['case']}".strip()
        cases.setdefault(title, {}).setdefault((row["messages"], row["depth"]), row)

    def cell(row: Json | None) -> str:
        if not row:
            return ""
        return figure(row["ms"]) + (f" ({figure(row['server_ms'])})" if row["server_ms"] > row["ms"] / 10 else "")

    def middle(column: tuple[int, str], way: str) -> str:
        return figure(
            statistics.median(r["ms"] for r in rows if (r["messages"], r["depth"], r["way"]) == (*column, way))
        )

    table = [["", *(f"{count:,}, {depth}" for count, depth in columns)], ["---", *["--:"] * len(columns)]]
    table += [[title, *(cell(cells.get(column)) for column in columns)] for title, cells in cases.items()][:most]
    for way in (*WAYS, owner_cases.WAY):
        table += [[f"**The median case by {way}**", *(middle(column, way) for column in columns)]]
    return "\n".join(
        [
            f"The slowest of {len(cases)} cases. Times are medians in ms, by the slowest way in. In brackets is the",
            "mail server's CPU time meanwhile, where that is over a tenth.\n",
            *(f"| {' | '.join(line)} |" for line in table),
            "",
            *(f"- `{name}` is left out: {why}." for name, why in owner_cases.LEFT_OUT.items()),
        ]
    )


def medians(samples: list[Sample]) -> Json:
    middle = Sample(statistics.median(s.ms for s in samples), statistics.median(s.server_ms for s in samples))
    return {**asdict(middle), "most_ms": max(sample.ms for sample in samples), "repeats": len(samples)}


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_program_arguments(parser)
    parser.add_argument("--seed", type=int, default=41, help="of the corpora")
    parser.add_argument("--counts", type=int, nargs="+", default=[1000, 100_000], help="messages in each account")
    parser.add_argument("--rows", type=int, default=40, help="cases to print")
    parser.add_argument("--load", type=float, metavar="MINUTES", help="first run load.py, on the largest account")
    return parser.parse_args()


def main() -> None:
    args, rows, problems = arguments(), [], []
    for count in args.counts:
        with indexed(args.drawbridge, corpus_in(args.work, count, args.seed)) as rig:
            if args.load and count == max(args.counts):
                problems += load.run(rig, args.load)
            for depth, done in passes(rig):
                problems += [f"{count:,} messages, {depth}: {problem}" for problem in done.problems]
                for (name, case, way), samples in done.watch.samples.items():
                    rows += [
                        {"messages": count, "depth": depth, "name": name, "case": case, "way": way} | medians(samples)
                    ]
                save(args.work / "everything.json", {"seed": args.seed, "problems": problems, "times": rows})
    print(summary(rows, args.rows))
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
