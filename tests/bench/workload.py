"""What every server is asked to do, and how its answers are checked."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from account import MOVE_FROM, SCRATCH_MAILBOX, Store
from adapters import Adapter, Field, batches
from mcp_client import Json

BULK = 500
BULK_REPEATS = 3


@dataclass(frozen=True)
class Case:
    """One repeat of an operation. `check` returns what is wrong, or None."""

    act: Callable[[], Any]
    check: Callable[[Any], str | None]
    undo: Callable[[], None] | None = None  # given for writes


def check_rows(expected: Sequence[Json], rows: list[str], key: str = "subject") -> str | None:
    unmatched = [" ".join(row.split()) for row in rows]
    for text in sorted((message[key] for message in expected), key=len, reverse=True):
        if row := next((row for row in unmatched if text in row), None):
            unmatched.remove(row)
    found = len(rows) - len(unmatched)
    if found == len(expected) and not unmatched:
        return None
    return f"found {found} of {len(expected)}" + (f", and {len(unmatched)} others" if unmatched else "")


def check_thread(expected: Sequence[Json], rows: list[str]) -> str | None:
    return check_rows(expected, rows, "marker") and check_rows(expected, rows)


def check_body(message: Json, text: str) -> str | None:
    return None if message["marker"] in text else "the end of the body is missing"


def bulk_size(store: Store) -> int:
    return min(BULK, len(store.messages) // 20)


def bulk_samples(messages: list[Json], size: int) -> list[list[Json]]:
    """Disjoint, so that no repeat touches a message whose restoring the server may not have heard of."""
    repeats = min(BULK_REPEATS, len(messages) // size)
    return list(batches(random.Random(1).sample(messages, repeats * size), size))


class Workload:
    """The cases of every operation: the same for every server, different on every repeat."""

    def __init__(self, store: Store, server: Adapter) -> None:
        self.store, self.server = store, server
        self.inbox = [message for message in store.messages if message["mailbox"] == "INBOX"]
        self.unread = [message for message in self.inbox if not message["seen"]]

    def operations(self) -> dict[str, Iterator[Case]]:
        return {
            "list": self.listings(),
            "read": self.reads([m for m in self.unread if m["kind"] == "personal"]),
            "newsletter": self.reads([m for m in self.unread if m["html_only"]]),
            "sender": self.searches("sender", "sender", "INBOX"),
            "subject": self.searches("subject", "subject", "INBOX"),
            "body": self.searches("body", "body", "INBOX"),
            "base64": self.searches("base64", "body", "INBOX"),
            "non_ascii": self.searches("non_ascii", "body", "INBOX"),
            "anywhere": self.searches("anywhere", "body", None),
            "thread": self.threads(),
            "unread": self.unread_counts(),
            "mark": self.marks(),
            "move": self.moves(),
        }

    def handle(self, message: Json) -> Any:
        return self.server.handle(self.store.ref(message))

    def listings(self) -> Iterator[Case]:
        for limit in range(50, 39, -1):
            yield Case(partial(self.server.newest, "INBOX", limit), partial(check_rows, self.inbox[-limit:]))

    def reads(self, messages: list[Json]) -> Iterator[Case]:
        for message in random.Random(1).sample(messages, len(messages)):
            yield Case(partial(self.server.read, self.handle(message)), partial(check_body, message))

    def searches(self, kind: str, field: Field, mailbox: str | None) -> Iterator[Case]:
        for needle in self.store.truth["needles"][kind]:
            hits = [self.store.messages[number] for number in needle["hits"]]
            yield Case(partial(self.server.search, field, needle["query"], mailbox), partial(check_rows, hits))

    def threads(self) -> Iterator[Case]:
        for numbers in self.store.truth["threads"]["spanning"]:
            members = [self.store.messages[number] for number in numbers]
            yield Case(partial(self.server.thread, self.handle(members[2])), partial(check_thread, members))

    def unread_counts(self) -> Iterator[Case]:
        """This call has no argument to vary."""
        expected = {name: counts["unread"] for name, counts in self.store.truth["mailboxes"].items()}

        def check(counts: dict[str, int]) -> str | None:
            wrong = [name for name in expected if counts.get(name) != expected[name]]
            return f"wrong for {', '.join(wrong)}" if wrong else None

        while True:
            yield Case(partial(self.server.unread_counts, list(expected)), check)

    def marks(self) -> Iterator[Case]:
        everything = {self.store.ref(message).uid for message in self.unread}

        def check(left: set[int], _: None) -> str | None:
            difference = self.store.unseen("INBOX") ^ left
            return f"{len(difference)} flags are wrong" if difference else None

        for chosen in bulk_samples(self.unread, bulk_size(self.store)):
            refs = [self.store.ref(message) for message in chosen]
            yield Case(
                partial(self.server.mark_read, [self.handle(message) for message in chosen]),
                partial(check, everything - {ref.uid for ref in refs}),
                partial(self.store.set_seen, refs, False),
            )

    def moves(self) -> Iterator[Case]:
        source = [message for message in self.store.messages if message["mailbox"] == MOVE_FROM]

        def check(ids: set[str], _: None) -> str | None:
            moved = {ref.message_id for ref in self.store.scan(SCRATCH_MAILBOX)}
            left = {ref.message_id for ref in self.store.scan(MOVE_FROM)}
            right = moved == ids and len(left - ids) == len(left) == len(source) - len(ids)
            return None if right else f"{len(moved & ids)} of {len(ids)} arrived, {len(left & ids)} stayed"

        for chosen in bulk_samples(source, bulk_size(self.store)):
            yield Case(
                partial(self.server.move, [self.handle(message) for message in chosen], SCRATCH_MAILBOX),
                partial(check, {message["message_id"] for message in chosen}),
                partial(self.store.restore, [MOVE_FROM]),
            )
