"""Drawbridge alone on a large account: slow queries, memory, and what it costs while nobody uses it."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial

from account import Store
from adapters.drawbridge import Server, date_of
from corpus import END
from material import COMMON
from mcp_client import Json, cpu_seconds, peak_rss_megabytes, pss_megabytes
from measure import Run
from report import SEARCHES, amount
from workload import Case, Workload

LIMIT = 20
DAY = 86400


class Queries:
    """Queries that match much of the account."""

    def __init__(self, store: Store, server: Server) -> None:
        self.store, self.server = store, server
        self.variants = len(store.truth["needles"]["body"])

    def case(self, query: str, check: Callable[[list[Json]], str | None]) -> Case:
        act = partial(self.server.messages, "messages_search", query=query, limit=LIMIT)
        return Case(act, lambda rows: check([self.store.by_date[date_of(row)] for row in rows]))

    def text(self, query: str, words: list[str], unread: bool = False) -> Case:
        def matches(message: Json) -> bool:
            return self.store.has_words(message, words) and not (unread and message["seen"])

        def check(found: list[Json]) -> str | None:
            right = sum(map(matches, found))
            return None if right == LIMIT else f"{query}: {right} right hits of {LIMIT}"

        return self.case(query, check)

    def exact(self, query: str, wanted: Callable[[Json], bool]) -> Case:
        expected = [message for message in reversed(self.store.messages) if wanted(message)][:LIMIT]
        return self.case(query, lambda found: None if found == expected else f"{query}: not the newest matches")

    def variant(self, number: int, sender: str) -> dict[str, Case]:
        word, other, stem = COMMON[number], COMMON[number + 1], [w[:4] for w in COMMON if len(w) > 5][number]
        end = END - number * 30 * DAY
        before = f"before:{datetime.fromtimestamp(end, UTC).date()}"
        return {
            "common": self.text(word, [word]),
            "two_common": self.text(f"{word} {other} is:unread", [word, other], unread=True),
            "prefix": self.text(f"{stem}*", [stem]),
            "frequent_sender": self.exact(f"from:{sender}", lambda m: m["sender"] == sender),
            "unread_before": self.exact(f"is:unread {before}", lambda m: not m["seen"] and m["time"] < end),
            "attachments": self.exact(f"has:attachment {before}", lambda m: m["attachment"] and m["time"] < end),
            "not_in": self.exact(f"-in:INBOX {before}", lambda m: m["mailbox"] != "INBOX" and m["time"] < end),
        }

    def operations(self) -> dict[str, Iterator[Case]]:
        senders = Counter(message["sender"] for message in self.store.messages).most_common(self.variants)
        variants = [self.variant(number, sender) for number, (sender, _) in enumerate(senders)]
        return {name: iter([variant[name] for variant in variants]) for name in variants[0]}


def idle_share(pids: list[int], seconds: float) -> Json:
    """The first wait lets the host notice that the agent has gone quiet."""
    time.sleep(seconds)
    before = cpu_seconds(pids)
    time.sleep(seconds)
    return amount(100 * (cpu_seconds(pids) - before) / seconds, "%")


def work(idle_seconds: float, run: Run) -> None:
    assert isinstance(run.server, Server)
    usual = Workload(run.store, run.server).operations()
    operations = {name: usual[name] for name in ("list", *SEARCHES)} | Queries(run.store, run.server).operations()
    for name, cases in operations.items():
        run.record(name, partial(run.operation, name, cases))
    host = run.server.daemons()
    run.record("host_memory", lambda: amount(pss_megabytes(host), "MB"))
    run.record("host_peak", lambda: amount(peak_rss_megabytes(host), "MB"))
    run.record("cpu_idle", partial(idle_share, run.server.pids() + run.mail_server, idle_seconds))
