#!/usr/bin/env python3
"""Put one host under many clients, while mail arrives, an approval is open and a slow call is under way.

    load.py WORK [--minutes 10] [--seed N]

32 clients, 8 of them over HTTP, each pause for a random time between calls, half a second on average. That is
brisker than a model, which takes seconds. A short run of reads with no pauses follows; on two cores it measures the queue.

Fails if a call fails or is wrong, if p99 for reads reaches 50 ms, or if the host's memory or file handles grow:
if, in a run of five minutes or more, their medians rise by a tenth from its second fifth to its last.
"""

from __future__ import annotations

import argparse
import gc
import os
import random
import statistics
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import partial

import corpus
import fixtures
from account import checked
from agent import DAY, WRONG, Agent, Stale, Stopwatch, day, expect, expect_needle, originals
from change_cases import FRIEND, change, unique
from host import Rig, add_program_arguments, indexed
from mail_servers import corpus_in
from material import COMMON
from mcp_client import Json, Session, cpu_clock, status_of
from read_cases import LETTERS, LONG_WORDS, OLD
from report import figure

CLIENTS, OVER_HTTP = 32, 8
PAUSE = 0.5
FLAT_OUT_SECONDS = 10
MOST_P99_MS = 50
MOST_GROWTH = 1.1
SHORTEST_FOR_GROWTH = 5  # minutes; caches fill in the first, and HTTP keeps each answer for as long
READ, CHANGE, SLOW = "read", "change", "slow"  # they stand in a stopwatch's place for the way in
TOUCHED = "Folders/Travel"  # whose flags the other mail program changes

Mix = list[tuple[float, Callable[[], object]]]  # calls, each with its per cent of all


class Worker:
    """One client. It changes only a message of its own, so that it can tell whether the change was right."""

    def __init__(self, rig: Rig, session: Session, watch: Stopwatch, number: int) -> None:
        self.store, self.rng = rig.store, random.Random(number)
        self.reader, self.writer = Agent(READ, session.ask, watch), Agent(CHANGE, session.ask, watch)
        self.own, self.is_starred, self.is_archived = self.reader.plant(self.store, fixtures.letter()), False, False
        self.seen: list[tuple[str, Json]] = []
        self.search("a common word", COMMON[number])

    def search(self, case: str, query: str) -> None:
        answer = self.reader.time("messages_search", case, query=f"{query} {OLD}")
        self.seen = [
            *zip([row["id"] for row in answer["messages"]], originals(self.store, answer), strict=True)
        ] or self.seen
        expect(answer["messages"] or case == "a phrase", query)

    def needle(self) -> None:
        needle = self.rng.choice(self.store.truth["needles"]["anywhere"])
        expect_needle(self.store, self.reader.time("messages_search", "a rare word", query=needle["query"]), needle)

    def listing(self) -> None:
        answer = self.reader.time("messages_list", mailbox=self.rng.choice(["INBOX", "INBOX", "Archive", "Sent"]))
        originals(self.store, answer)
        expect(len(answer["messages"]) == 50, f"a full page, not {len(answer['messages'])} of {answer['total']}")

    def reading(self) -> None:
        ids, messages = zip(*self.rng.sample(self.seen, min(3, len(self.seen))), strict=True)
        answer = self.reader.time("messages_get", ids=ids)
        rows = answer["messages"]
        expect(len(rows) == len(ids) or rows and "cursor" in answer, "every message, or a cursor")
        expect(all(m["marker"] in row["body"] or row.get("cut") for row, m in zip(rows, messages, strict=False)), ids)

    def thread(self) -> None:
        start, message = self.rng.choice(self.seen)
        answer = self.reader.time("conversations_get", id=start)
        expect(message in originals(self.store, answer) or "cursor" in answer, "the thread")

    def stats(self) -> None:
        answer = self.reader.time("stats_get", query=OLD, by=self.rng.choice(["sender", "list", "mailbox", "month"]))
        expect(answer["total"] == len(self.store.messages), "the count")

    def star(self) -> None:
        self.is_starred = not self.is_starred
        change(self.writer, 1, "messages_set_flags", ids=[self.own], starred=self.is_starred)

    def move(self) -> None:
        self.is_archived = not self.is_archived
        change(self.writer, 1, "messages_move", ids=[self.own], to="Archive" if self.is_archived else "INBOX")

    def reads(self) -> Mix:
        pick, read = self.rng.choice, self.reader.time
        return [
            (25, self.reading),
            (17, self.listing),
            (15, self.needle),
            (10, lambda: self.search("a common word", pick(COMMON))),
            (3, lambda: self.search("a phrase", f'"{pick(COMMON)} {pick(COMMON)}"')),
            (2, lambda: self.search("a prefix", f"{pick(LONG_WORDS)[:4]}*")),
            (5, lambda: self.search("a filter", pick(["is:awaiting-reply", "is:unread", "has:attachment", "from:me"]))),
            (10, self.thread),
            (4, lambda: expect(read("mailboxes_list")["mailboxes"], "mailboxes")),
            (3, lambda: expect(read("messages_digest", query="is:unread")["total"], "a digest")),
            (3, self.stats),
        ]

    def changes(self) -> Mix:
        return [
            (1.5, self.star),
            (1, self.move),
            (0.25, lambda: self.writer.time("drafts_create", to=[FRIEND], subject=unique(), body="A draft")),
            (0.25, lambda: self.writer.time("mail_send", to=[FRIEND], subject=unique(), body="Hello")),
        ]

    def turn(self, mix: Mix) -> None:
        weights, calls = zip(*mix, strict=True)
        self.rng.choices(calls, weights)[0]()


class Surroundings:
    """What goes on beside the clients. Each method is one turn of a loop."""

    def __init__(self, rig: Rig, stack: ExitStack, watch: Stopwatch) -> None:
        self.rig, self.watch, self.rng = rig, watch, random.Random(0)
        host = rig.host
        host.pair("waiter")
        host.run("policy", "set", "send", "ask", "--client=waiter")
        host.run("policy", "constraints", "set", "--approval-wait-seconds=5", "--approval-expiry-seconds=86400")
        self.waiter, self.slow, self.watcher = (
            Agent(way, stack.enter_context(closing(host.over_stdio(client))).ask, watch)
            for way, client in [("", "waiter"), (SLOW, "default"), ("", "default")]
        )
        mail = {"to": [FRIEND], "subject": unique(), "body": "Waiting"}
        self.request = self.waiter.ask("mail_send", ending="approval_pending", **mail)["operation"]
        stack.callback(host.run, "approvals", "deny", self.request)
        self.cursor = self.watcher.ask("events_list")["cursor"]
        self.imap = stack.enter_context(rig.store.connect(TOUCHED))
        self.unread = sorted(rig.store.unseen(TOUCHED))
        self.arrivals: list[float] = []

    def wait_for_owner(self) -> None:
        self.waiter.ask("operations_resume", operation=self.request, ending="approval_pending")

    def slow_calls(self) -> None:
        query = " OR ".join(f"{letter}*" for letter in self.rng.sample(LETTERS, 4))
        expect(self.slow.time("messages_search", "four prefixes of one letter", query=query)["total"], query)
        path, start = self.rig.host.files / f"{unique()}.mbox", corpus.END - self.rng.randrange(60, 900) * DAY
        dates = f"after:{day(start)} before:{day(start + 30 * DAY)}"
        self.slow.time("exports_messages", "a month of mail", query=dates, path=str(path), format="mbox")
        path.unlink()

    def other_program(self) -> None:
        """It delivers a message and waits until an agent is told, and it reads and unreads some old ones."""
        message, uids = fixtures.letter(), ",".join(map(str, self.rng.sample(self.unread, min(5, len(self.unread)))))
        for sign in "+-" if uids else "":
            checked(self.imap.uid("STORE", uids, f"{sign}FLAGS.SILENT", r"(\Seen)"))
            time.sleep(1)
        checked(self.imap.append("INBOX", "", "", message.as_bytes()))
        began = time.monotonic()
        while not self.watcher.ask("stats_get", query=f"from:{message['From']}").get("total"):
            expect(time.monotonic() - began < 10, "new mail did not show in 10 s")
            time.sleep(0.1)
        self.arrivals.append(1000 * (time.monotonic() - began))
        self.cursor = self.watcher.ask("events_list", cursor=self.cursor)["cursor"]

    def all(self) -> list[Callable[[], None]]:
        return [self.wait_for_owner, self.slow_calls, self.other_program]


@contextmanager
def running(loops: Sequence[tuple[Callable[[], None], float]]) -> Iterator[list[Exception]]:
    """Repeats each in a thread of its own, with random pauses of the given mean, and collects what goes wrong."""
    stop, errors = threading.Event(), list[Exception]()

    def repeat(turn: Callable[[], None], pause: float) -> None:
        while not stop.wait(pause * random.expovariate(1)):
            try:
                turn()
            except WRONG as error:
                errors.append(error)

    with ThreadPoolExecutor(len(loops)) as pool:
        threads = [pool.submit(repeat, *loop) for loop in loops]
        try:
            yield errors
        finally:
            stop.set()
        for thread in threads:
            thread.result()


def gauges(pid: int) -> dict[str, float]:
    """Memory is what the host has allocated. Pages of the program itself come and go with the system's needs."""
    handles = len(os.listdir(f"/proc/{pid}/fd"))
    return {"memory": status_of(pid, "RssAnon") / 1000, "threads": status_of(pid, "Threads"), "handles": handles}


def meter(pid: int, minutes: float) -> list[dict[str, float]]:
    """Reads the gauges once a second, and prints each minute's medians."""
    print("| Minute | Memory (MB) | Threads | File handles | CPU (% of a core) |\n|--:|--:|--:|--:|--:|")
    readings: list[dict[str, float]] = []
    for start in range(0, round(60 * minutes), 60):
        cpu, began = cpu_clock(pid), time.monotonic()
        for _ in range(min(60, round(60 * minutes) - start)):
            time.sleep(1)
            readings.append(gauges(pid))
        share = 100 * (cpu_clock(pid) - cpu) / (time.monotonic() - began)
        middles = [statistics.median(reading[name] for reading in readings[start:]) for name in readings[0]]
        print("|", " | ".join(f"{value:.0f}" for value in [start // 60 + 1, *middles, share]), "|", flush=True)
    return readings


def growth(readings: list[dict[str, float]]) -> Iterator[str]:
    fifth = len(readings) // 5
    for name in ("memory", "handles"):
        early, late = (
            statistics.median(one[name] for one in part) for part in (readings[fifth:][:fifth], readings[-fifth:])
        )
        if late > MOST_GROWTH * early:
            yield f"the host's {name} grew from {early:.0f} to {late:.0f}"


def times(watch: Stopwatch, kind: str) -> list[float]:
    return [sample.ms for (*_, its_kind), samples in watch.samples.items() if its_kind == kind for sample in samples]


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[min(int(share * len(values)), len(values) - 1)]


def line(title: str, values: list[float]) -> str:
    return f"| {title} | {len(values):,} | {' | '.join(figure(percentile(values, p)) for p in (0.5, 0.99, 1))} |"


def run(rig: Rig, minutes: float) -> list[str]:
    """Prints Markdown, and returns what went wrong."""
    host, watch = rig.host, Stopwatch(rig.simulator)
    # Neither a thread's turn nor a collection of the corpus's records may count as the host's time.
    sys.setswitchinterval(0.0002)
    gc.freeze()
    host.stop()
    host.serve()
    with ExitStack() as stack:
        workers = []
        for number in range(CLIENTS):
            token = host.pair(f"agent{number}")
            session = host.over_http(token) if number < OVER_HTTP else host.over_stdio(f"agent{number}")
            workers.append(Worker(rig, stack.enter_context(closing(session)), watch, number))
        around = Surroundings(rig, stack, watch)
        watch.samples.clear()
        print(f"## {CLIENTS} clients for {minutes:g} minutes, on {len(rig.store.messages):,} messages\n")
        loops = [(partial(worker.turn, worker.reads() + worker.changes()), PAUSE) for worker in workers]
        with running([*loops, *((turn, 0.05) for turn in around.all())]) as errors:
            readings = meter(host.process.pid, minutes)
        paced, reads, changes = dict(watch.samples), times(watch, READ), times(watch, CHANGE)
        watch.samples.clear()
        with running([(partial(worker.turn, worker.reads()), 0) for worker in workers]) as flat_out_errors:
            time.sleep(FLAT_OUT_SECONDS)
        flat_out, most = times(watch, READ), gauges(host.process.pid)
    # Sync waits in the same queue, and an answer that says so is right.
    stale = [error for error in flat_out_errors if isinstance(error, Stale)]
    problems = [f"{error!r:.400}" for error in errors + flat_out_errors if error not in stale]
    print("\n| | Calls | p50 (ms) | p99 | Most |\n|---|--:|--:|--:|--:|", line("**All reads**", reads), sep="\n")
    for (tool, case, kind), samples in sorted(
        paced.items(), key=lambda item: ([READ, CHANGE, SLOW].index(item[0][2]), item[0])
    ):
        print(line(f"{kind}: `{tool}` {case}", [sample.ms for sample in samples]))
    print(line("New mail, until it shows", around.arrivals), line("Reads with no pauses", flat_out), sep="\n")
    print(
        f"\n{len(problems)} errors. {(len(reads) + len(changes)) / minutes / 60:.0f} calls a second, with pauses of "
        f"{PAUSE} s on average. With none, for {FLAT_OUT_SECONDS} s: {len(flat_out) / FLAT_OUT_SECONDS:.0f} reads a "
        f"second, of which {len(stale)} said `stale`, and then {most['memory']:.0f} MB and {most['threads']} threads.\n",
        flush=True,
    )
    if (p99 := percentile(reads, 0.99)) >= MOST_P99_MS:
        problems.append(f"p99 for reads is {p99:.0f} ms")
    return [*dict.fromkeys(problems), *(growth(readings) if minutes >= SHORTEST_FOR_GROWTH else [])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_program_arguments(parser)
    parser.add_argument("--seed", type=int, default=41, help="of the corpus")
    parser.add_argument("--count", type=int, default=100_000, help="messages in the account")
    parser.add_argument("--minutes", type=float, default=10)
    args = parser.parse_args()
    with indexed(args.drawbridge, corpus_in(args.work, args.count, args.seed)) as rig:
        problems = run(rig, args.minutes)
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
