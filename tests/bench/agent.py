"""Calling Drawbridge's tools through any way in, and telling a right answer from a wrong one."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from email.message import EmailMessage
from typing import Any

from account import Store, checked
from adapters.drawbridge import date_of
from corpus import END
from mcp_client import Json, ServerError, cpu_clock

DAY = 86400
CAVEATS = ("offline", "syncing", "unreadable", "failed")
# What a wrong answer raises. A missing field is one too.
WRONG = (ServerError, LookupError)


class Stale(ServerError):
    """An answer said that sync was over 10 s behind."""


def expect(holds: object, what: object) -> None:
    if not holds:
        raise ServerError(f"wrong answer: {what}")


def day(seconds: int) -> str:
    return str(datetime.fromtimestamp(seconds, UTC).date())


def originals(store: Store, answer: Json) -> list[Json]:
    """What the corpus says of a listing's rows, once they are seen to be its messages. Later mail is left out."""
    rows = [row for row in answer["messages"] if date_of(row) < END]
    found = [store.by_date[date_of(row)] for row in rows]
    expect([row["subject"] for row in rows] == [message["subject"] for message in found], "the subjects")
    return found


def expect_needle(store: Store, answer: Json, needle: Json) -> None:
    """A search that ran out of time has to have the hits that it got to."""
    reached = date_of({"date": answer["searched_back_to"]}) if "searched_back_to" in answer else 0
    hits = [store.messages[number] for number in reversed(needle["hits"])]
    expect(originals(store, answer) == [hit for hit in hits if hit["time"] >= reached], needle)


@dataclass(frozen=True)
class Sample:
    ms: float
    server_ms: float  # the mail server's CPU time meanwhile


class Stopwatch:
    def __init__(self, mail_server: int) -> None:
        self.mail_server = mail_server
        self.samples: dict[tuple[str, str, str], list[Sample]] = defaultdict(list)  # by name, case and way

    @contextmanager
    def timing(self, name: str, case: str, way: str) -> Iterator[None]:
        theirs, began = cpu_clock(self.mail_server), time.perf_counter()
        yield
        seconds, theirs = time.perf_counter() - began, cpu_clock(self.mail_server) - theirs
        self.samples[name, case, way].append(Sample(1000 * seconds, 1000 * min(theirs, seconds)))

    def names(self, way: str) -> set[str]:
        return {name for name, _, its_way in self.samples if its_way == way}


@dataclass(frozen=True)
class Agent:
    way: str
    send: Callable[[str, Json], Json]
    watch: Stopwatch

    def ask(self, tool: str, /, *, ending: str = "done", **arguments: Any) -> Json:
        """An answer that is whole and current. An operation is waited for, and has to end as expected."""
        answer = self.send(tool, arguments)
        while answer.get("status") == "running" and "operation" in answer:
            answer = self.send("operations_resume", {"operation": answer["operation"]})
        if "stale" in answer:
            raise Stale(f"{tool}: {answer['stale']}")
        is_whole = answer.get("status", ending) == ending and not any(caveat in answer for caveat in CAVEATS)
        expect(is_whole, f"{tool} said { ({name: said for name, said in answer.items() if name != 'messages'}) }")
        return answer

    def time(self, tool: str, case: str = "", /, **arguments: Any) -> Json:
        with self.watch.timing(tool, case, self.way):
            return self.ask(tool, **arguments)

    def id_of(self, message: Json) -> str:
        dates = f"after:{day(message['time'])} before:{day(message['time'] + DAY)}"
        rows = self.ask("messages_search", query=f"from:{message['sender']} {dates}", limit=100)["messages"]
        return str({date_of(row): row["id"] for row in rows}[message["time"]])

    def plant(self, store: Store, message: EmailMessage) -> str:
        """Puts a message in INBOX as another program would, and gives its id."""
        with store.connect() as imap:
            checked(imap.append("INBOX", "", "", message.as_bytes()))
        self.ask("accounts_sync")
        return str(self.ask("messages_search", query=f"from:{message['From']}")["messages"][0]["id"])
