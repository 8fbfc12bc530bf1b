"""The floor: what the mail server itself takes for the plain IMAP commands, on an open connection."""

from __future__ import annotations

import time
from collections.abc import Callable
from imaplib import IMAP4

from account import MOVE_FROM, SCRATCH_MAILBOX, Store, checked, uid_set
from adapters import batches
from mcp_client import Json
from report import Results, amount, timing
from workload import bulk_samples, bulk_size

FETCH_BATCH = 1000  # imaplib keeps a whole answer in memory


def fetch_all(store: Store) -> Json:
    """Each message once, from the mailbox that it is filed in."""
    with store.connect() as imap:
        started, fetched = time.perf_counter(), 0
        for mailbox in store.truth["mailboxes"]:
            checked(imap.select(f'"{mailbox}"', readonly=True))
            for batch in batches([ref for ref in store.refs.values() if ref.mailbox == mailbox], FETCH_BATCH):
                parts = checked(imap.uid("FETCH", uid_set(batch), "(BODY.PEEK[])"))
                fetched += sum(isinstance(part, tuple) for part in parts)
        seconds = time.perf_counter() - started
    if fetched != len(store.messages):
        raise IMAP4.error(f"fetched {fetched} of {len(store.messages)} messages")
    return amount(seconds, "s")


def write(store: Store, mailbox: str, among: Callable[[Json], bool], command: str, argument: str) -> Json:
    """SELECT and one command, on the messages that the servers are given."""
    candidates = [message for message in store.messages if message["mailbox"] == mailbox and among(message)]
    times = []
    for chosen in bulk_samples(candidates, bulk_size(store)):
        uids = uid_set(map(store.ref, chosen))
        with store.connect() as imap:
            started = time.perf_counter()
            checked(imap.select(f'"{mailbox}"'))
            checked(imap.uid(command, uids, argument))
            times.append(time.perf_counter() - started)
        store.restore([mailbox])
        time.sleep(1)  # as after a server's write
    return timing(times)


def measure(store: Store) -> Results:
    return {
        "index": fetch_all(store),
        "mark": write(store, "INBOX", lambda message: not message["seen"], "STORE", r"+FLAGS.SILENT (\Seen)"),
        "move": write(store, MOVE_FROM, lambda _: True, "MOVE", f'"{SCRATCH_MAILBOX}"'),
    }
