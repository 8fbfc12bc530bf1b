#!/usr/bin/env python3
"""Put MCP mail servers through what a user meets on a bad day, and say what breaks.

    stress.py <account arguments of run.py> --server 'ADAPTER=COMMAND' [--restart 'SHELL COMMAND']

Eight calls at once, a read behind a slow search, a 25 MB message, new mail, a restart of the mail
server (while idle and in mid-call), and whether reading set \\Seen. Each scenario gets a fresh server.
"""

from __future__ import annotations

import argparse
import random
import subprocess
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate
from functools import partial
from itertools import islice

from account import SCRATCH_MAILBOX, Ref, Store, account_from, add_account_arguments, checked
from adapters import Adapter, Unsupported
from corpus import END
from mcp_client import ServerError, peak_rss_megabytes
from measure import fresh
from run import server_argument
from workload import Case, Workload, check_body

TIMEOUT = 90


def outcome(case: Case) -> str:
    started = time.perf_counter()
    try:
        problem = case.check(case.act())
    except (ServerError, Unsupported, LookupError, TypeError, ValueError) as error:
        problem = " ".join(str(error).split())[:100]
    seconds = time.perf_counter() - started
    return f"FAILED after {seconds:.2f} s ({problem})" if problem else f"ok in {seconds * 1000:,.0f} ms"


@contextmanager
def new_message(store: Store, mailbox: str, attachment_bytes: int) -> Iterator[Ref]:
    """A short note with an attachment, newer than the whole corpus, removed again afterwards."""
    message = EmailMessage(SMTP)
    message["From"], message["To"] = "scanner@example.com", store.account.user
    message["Subject"], message["Date"] = "Scans", formatdate(END, usegmt=True)
    message["Message-ID"] = message_id = f"<{uuid.uuid4().hex}.{END}@example.com>"
    message.set_content("The scans are attached. reflargez\n")
    message.add_attachment(random.randbytes(attachment_bytes), "application", "pdf", filename="scans.pdf")
    with store.connect() as imap:
        checked(imap.append(f'"{mailbox}"', "", "", message.as_bytes()))
    ref = next(ref for ref in store.scan(mailbox) if ref.message_id == message_id)
    try:
        yield ref
    finally:
        with store.connect(mailbox) as imap:
            imap.uid("STORE", str(ref.uid), "+FLAGS.SILENT", r"(\Deleted)")
            imap.uid("EXPUNGE", str(ref.uid))


class Scenarios:
    def __init__(self, store: Store, server: Adapter, restart: str | None) -> None:
        self.store, self.server, self.restart_command = store, server, restart
        workload = Workload(store, server)
        self.reads = workload.reads([m for m in store.messages if m["kind"] == "personal" and not m["seen"]])
        self.searches = workload.searches("body", "body", "INBOX")

    def concurrent(self) -> str:
        """Reads from several mailboxes, which a shared connection could mix up."""
        cases = list(islice(self.reads, 80))
        started = time.perf_counter()
        with ThreadPoolExecutor(8) as pool:
            failed = [result for result in pool.map(outcome, cases) if not result.startswith("ok")]
        summary = f"{len(cases) - len(failed)} of {len(cases)} reads right in {time.perf_counter() - started:.2f} s"
        return f"{summary}; {failed[0]}" if failed else summary

    def read_behind_search(self) -> str:
        with ThreadPoolExecutor(1) as pool:
            search = pool.submit(outcome, next(self.searches))
            time.sleep(0.1)
            return f"read {outcome(next(self.reads))}; search {search.result()}"

    def large(self) -> str:
        with new_message(self.store, SCRATCH_MAILBOX, 18_250_000) as ref:  # 25 MB in base64
            before = peak_rss_megabytes(self.server.pids())
            self.server.client.allow(TIMEOUT)
            act = partial(self.server.read, self.server.handle(ref))
            result = outcome(Case(act, partial(check_body, {"marker": "reflargez"})))
            return f"{result}; peak RSS {before:.0f} -> {peak_rss_megabytes(self.server.pids()):.0f} MB"

    def new_mail(self) -> str:
        with new_message(self.store, "INBOX", 100):
            self.server.client.allow(TIMEOUT)
            act = partial(self.server.newest, "INBOX", 50)
            return outcome(Case(act, lambda rows: None if "Scans" in "".join(rows) else "not among the newest 50"))

    def restart_idle(self) -> str:
        assert self.restart_command
        subprocess.run(self.restart_command, shell=True, check=True, stdout=subprocess.DEVNULL)
        self.server.client.allow(TIMEOUT)
        return "next reads: " + ", ".join(outcome(case) for case in islice(self.reads, 2))

    def restart_in_call(self) -> str:
        with ThreadPoolExecutor(1) as pool:
            search = pool.submit(outcome, next(self.searches))
            time.sleep(0.1)
            after = self.restart_idle()
            return f"search {search.result()}; {after}"

    def all(self) -> dict[str, Callable[[], str]]:
        scenarios = {
            "8 concurrent calls": self.concurrent,
            "read during a body search": self.read_behind_search,
            "25 MB message": self.large,
            "new mail is listed": self.new_mail,
        }
        if self.restart_command:
            scenarios |= {"restart while idle": self.restart_idle, "restart in mid-call": self.restart_in_call}
        return scenarios


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_account_arguments(parser)
    parser.add_argument("--server", type=server_argument, action="append", required=True, metavar="ADAPTER=COMMAND")
    parser.add_argument("--restart", help="restarts the mail server and returns once it accepts logins")
    args = parser.parse_args()

    store = Store(account_from(args), args.corpus)
    for name, command in args.server:
        print(f"{name}\n")
        store.prepare()
        unseen = store.unseen("INBOX")
        with fresh(name, command, store.account) as server:
            scenarios = Scenarios(store, server, args.restart)
            for title, scenario in scenarios.all().items():
                with suppress(Unsupported):
                    server.build_index()
                server.start(TIMEOUT)
                try:
                    outcome(next(scenarios.reads))  # so that its connection is open
                    print(f"- {title}: {scenario()}", flush=True)
                finally:
                    server.stop()
        print(f"- reading left mail unread: {'yes' if store.unseen('INBOX') == unseen else 'NO'}\n")


if __name__ == "__main__":
    main()
