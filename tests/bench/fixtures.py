"""Mail that a benchmark adds to its corpus."""

from __future__ import annotations

import random
import uuid
from collections.abc import Iterable
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate

from corpus import OWNER
from material import COMMON

DOMAIN = "planted.test"
CELL = "turnover"


def letter(files: int = 0) -> EmailMessage:
    """A new note from a sender and a list of its own. Half of its files are short tables, and half are archives."""
    name, message = uuid.uuid4().hex, EmailMessage(SMTP)
    message["From"], message["To"], message["Subject"] = f"{name}@{DOMAIN}", OWNER[1], f"Note {name}"
    message["Date"], message["Message-ID"] = formatdate(usegmt=True), f"<{name}@{DOMAIN}>"
    message["List-Id"], message["List-Unsubscribe"] = f"<{name}.{DOMAIN}>", f"<mailto:leave-{name}@{DOMAIN}>"
    message.set_content(" ".join(random.choices(COMMON, k=150)))
    for number in range(files // 2):
        message.add_attachment(f"month,{CELL}\nMarch,{number}\n", "csv", filename=f"table{number}.csv")
        message.add_attachment(random.randbytes(500_000), "application", "zip", filename=f"scans{number}.zip")
    return message


def mbox(messages: Iterable[EmailMessage]) -> bytes:
    separator = b"From - Thu Jan  1 00:00:00 2026\n"
    return b"".join(separator + message.as_bytes().replace(b"\r\n", b"\n") + b"\n" for message in messages)
