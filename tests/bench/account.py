"""The mail account under test, and a direct IMAP line to it for checking and restoring its state."""

from __future__ import annotations

import argparse
import imaplib
import ipaddress
import json
import re
import ssl
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from email import message_from_bytes, policy
from email.message import EmailMessage
from itertools import pairwise
from pathlib import Path
from typing import Any

MOVE_FROM = "Archive"  # not INBOX: a message that is moved back gets a new UID
SCRATCH_MAILBOX = "Folders/Benchmark"


@dataclass(frozen=True)
class Account:
    imap_host: str
    imap_port: int
    smtp_host: str
    smtp_port: int
    user: str
    password: str
    implicit_tls: bool  # of imap_port; otherwise STARTTLS
    imap_tls_port: int | None  # a port with implicit TLS, for servers that cannot do STARTTLS
    certificate: Path | None


@dataclass(frozen=True)
class Ref:
    """One message as IMAP sees it."""

    mailbox: str
    uidvalidity: int
    uid: int
    message_id: str
    seen: bool


def loopback(host: str) -> str:
    if not ipaddress.ip_address(host).is_loopback:
        raise argparse.ArgumentTypeError("must be a loopback address")
    return host


def add_account_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--corpus", type=Path, required=True, help="what the account was loaded with")
    parser.add_argument("--imap-host", type=loopback, default="127.0.0.1")
    parser.add_argument("--imap-port", type=int, required=True)
    parser.add_argument("--smtp-host", type=loopback, default="127.0.0.1")
    parser.add_argument("--smtp-port", type=int, required=True, help="only configured; nothing is sent")
    parser.add_argument("--user", required=True)
    parser.add_argument("--password", required=True)
    parser.add_argument("--implicit-tls", action="store_true", help="the IMAP port speaks TLS, not STARTTLS")
    parser.add_argument("--imap-tls-port", type=int, help="a second IMAP port, with implicit TLS")
    parser.add_argument("--certificate", type=Path, help="the mail server's certificate (PEM)")


def account_from(args: argparse.Namespace) -> Account:
    return Account(
        imap_host=args.imap_host,
        imap_port=args.imap_port,
        smtp_host=args.smtp_host,
        smtp_port=args.smtp_port,
        user=args.user,
        password=args.password,
        implicit_tls=args.implicit_tls,
        imap_tls_port=args.imap_port if args.implicit_tls else args.imap_tls_port,
        certificate=args.certificate and args.certificate.resolve(),
    )


def checked(response: tuple[str, list[Any]]) -> list[Any]:
    if response[0] != "OK":
        raise imaplib.IMAP4.error(response)
    return response[1]


def uid_set(refs: Iterable[Ref]) -> str:
    return ",".join(str(uid) for uid in sorted(ref.uid for ref in refs))


class Store:
    """Holds no connection between uses, so the mail server has no extra session to keep up to date."""

    def __init__(self, account: Account, corpus: Path) -> None:
        self.account, self.corpus = account, corpus
        self.truth: dict[str, Any] = json.loads((corpus / "truth.json").read_text(encoding="utf-8"))
        self.messages: list[dict[str, Any]] = self.truth["messages"]
        self.by_date = {message["time"]: message for message in self.messages}
        self.refs: dict[str, Ref] = {}  # by Message-ID

    @contextmanager
    def connect(self, mailbox: str | None = None) -> Iterator[imaplib.IMAP4]:
        account = self.account
        tls = ssl.create_default_context()
        tls.check_hostname, tls.verify_mode = False, ssl.CERT_NONE  # self-signed, on loopback
        if account.implicit_tls:
            imap: imaplib.IMAP4 = imaplib.IMAP4_SSL(account.imap_host, account.imap_port, ssl_context=tls)
        else:
            imap = imaplib.IMAP4(account.imap_host, account.imap_port)
            imap.starttls(tls)
        with imap:
            imap.login(account.user, account.password)
            if mailbox:
                checked(imap.select(f'"{mailbox}"'))
            yield imap

    def ref(self, message: dict[str, Any]) -> Ref:
        return self.refs[message["message_id"]]

    def parsed(self, message: dict[str, Any]) -> EmailMessage:
        return message_from_bytes((self.corpus / message["file"]).read_bytes(), policy=policy.default)

    def has_words(self, message: dict[str, Any], words: Iterable[str]) -> bool:
        """The truth has no list of every message's words, so the message is read."""
        parsed = self.parsed(message)
        texts = [str(parsed.get(name, "")) for name in ("Subject", "From", "To", "List-Id")]
        for part in parsed.walk():
            texts.append(part.get_content() if part.get_content_maintype() == "text" else part.get_filename(""))
        text = re.sub(r"\r?\n(> )*", "", " ".join(texts)).lower()  # Japanese is wrapped inside its words
        return all(word in text for word in words)

    def scan(self, mailbox: str) -> list[Ref]:
        with self.connect(mailbox) as imap:
            uidvalidity = int(imap.response("UIDVALIDITY")[1][0])
            if imap.response("EXISTS")[1][-1] == b"0":
                return []
            unseen = self._unseen(imap)
            parts = checked(imap.uid("FETCH", "1:*", "(BODY.PEEK[HEADER.FIELDS (MESSAGE-ID)])"))
        refs = []
        for part, tail in pairwise(parts):
            if isinstance(part, tuple):
                uid = int(re.findall(rb"UID (\d+)", part[0] + tail)[0])
                message_id = part[1].partition(b":")[2].strip().decode()
                refs.append(Ref(mailbox, uidvalidity, uid, message_id, uid not in unseen))
        return refs

    @staticmethod
    def _unseen(imap: imaplib.IMAP4) -> set[int]:
        return {int(uid) for uid in (checked(imap.uid("SEARCH", "UNSEEN"))[0] or b"").split()}

    def unseen(self, mailbox: str) -> set[int]:
        with self.connect(mailbox) as imap:
            return self._unseen(imap)

    def set_seen(self, refs: list[Ref], seen: bool) -> None:
        for start in range(0, len(refs), 1000):
            with self.connect(refs[0].mailbox) as imap:
                change = "+FLAGS.SILENT" if seen else "-FLAGS.SILENT"
                checked(imap.uid("STORE", uid_set(refs[start : start + 1000]), change, r"(\Seen)"))

    def move_back(self) -> None:
        known = {message["message_id"] for message in self.messages}
        if moved := [ref for ref in self.scan(SCRATCH_MAILBOX) if ref.message_id in known]:
            with self.connect(SCRATCH_MAILBOX) as imap:
                checked(imap.uid("MOVE", uid_set(moved), f'"{MOVE_FROM}"'))

    def restore(self, mailboxes: Iterable[str]) -> None:
        """Make these mailboxes match truth.json, and learn their UIDs."""
        self.move_back()
        for mailbox in mailboxes:
            seen = {m["message_id"]: m["seen"] for m in self.messages if m["mailbox"] == mailbox}
            refs = self.scan(mailbox)
            if sorted(ref.message_id for ref in refs) != sorted(seen):
                raise SystemExit(f"{mailbox} holds {len(refs)} messages, not the corpus's {len(seen)}")
            for state in (True, False):
                self.set_seen([ref for ref in refs if seen[ref.message_id] == state != ref.seen], state)
            self.refs |= {ref.message_id: ref for ref in refs}

    def prepare(self) -> None:
        """Refuse any account but a corpus, since the benchmark changes flags and moves mail."""
        expected = {message["message_id"] for message in self.messages if message["mailbox"] == "INBOX"}
        if {ref.message_id for ref in self.scan("INBOX")} != expected:
            raise SystemExit("INBOX is not this corpus's INBOX; nothing was changed")
        with self.connect() as imap:
            imap.create(f'"{SCRATCH_MAILBOX}"')  # says NO if it exists
        self.restore(self.truth["mailboxes"])
