#!/usr/bin/env python3
"""Generate a seeded synthetic mail account: one .eml per message, plus truth.json.

    corpus.py DIR --count 10000

DIR/<mailbox>/<number>.eml holds the messages (CRLF, numbered oldest first, file time =
Date header). DIR/truth.json holds the right answers:

    mailboxes  name -> {total, unread}
    messages   one record per message, indexed by its number
    needles    kind -> [{query, hits: [message number]}]
    threads    "inbox" | "spanning" -> [[message number, oldest first]]

Every body ends with a unique `marker`, so a cut-off read can be told from a whole one.
"""

from __future__ import annotations

import argparse
import base64
import binascii
import itertools
import json
import os
import random
import textwrap
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.header import Header
from email.utils import format_datetime, formataddr
from pathlib import Path
from typing import Any

from material import ATTACHMENTS, CELL, COMMON, CSS, FIRST, FOREIGN, LEGACY_CHARSET, SYLLABLES, TABLE

OWNER = ("Robin Owner", "owner@example.com")
END = int(datetime(2026, 12, 31, tzinfo=UTC).timestamp())
SPAN = 3 * 365 * 86400
VARIANTS = 21  # of each needle and thread kind: one warm-up and twenty timed calls
SMALLEST = 300  # messages that leave room for the needles of a trial run
FOLDERS = {"INBOX": 70, "Archive": 19, "Folders/Projects": 5, "Folders/Receipts": 4, "Folders/Travel": 2}

Address = tuple[str, str]


@dataclass
class Plan:
    """What one message will be, decided before any text is written."""

    time: int
    mailbox: str
    sender: Address
    to: Address
    subject: str
    kind: str  # "personal" or "newsletter"
    language: str
    encoding: str
    ancestors: list[Plan] = field(default_factory=list)
    attachment: bool = False
    planted: str = ""
    number: int = 0
    quotable: str = ""

    @property
    def message_id(self) -> str:
        return f"<m{self.number:07d}.{self.time}@mail.example.com>"

    @property
    def marker(self) -> str:
        return f"ref{self.number:07d}z"

    @property
    def html_only(self) -> bool:
        return self.kind == "newsletter" and self.number % 2 == 1


def time_of(message_id: str) -> int:
    """The date of a message, which no other in its corpus has."""
    return int(message_id.partition(".")[2].partition("@")[0])


def zipf(size: int) -> list[float]:
    return list(itertools.accumulate(1 / (rank + 2.7) for rank in range(size)))


def encoded(header: str) -> str:
    return header if header.isascii() else Header(header, "utf-8").encode(linesep="\r\n")


def base64_lines(data: bytes) -> bytes:
    return base64.encodebytes(data).replace(b"\n", b"\r\n")


def text_part(subtype: str, text: str, encoding: str, charset: str = "utf-8") -> bytes:
    data = text.replace("\n", "\r\n").encode(charset, "replace")
    if encoding == "base64":
        data = base64_lines(data)
    elif encoding == "quoted-printable":
        data = binascii.b2a_qp(data)
    elif data.isascii():
        encoding = "7bit"
    head = f"Content-Type: text/{subtype}; charset={charset}\r\nContent-Transfer-Encoding: {encoding}"
    return head.encode() + b"\r\n\r\n" + data


def multipart(subtype: str, boundary: str, parts: list[bytes]) -> bytes:
    line = f"\r\n--{boundary}".encode()
    head = f'Content-Type: multipart/{subtype}; boundary="{boundary}"\r\n'.encode()
    return head + b"".join(line + b"\r\n" + part for part in parts) + line + b"--\r\n"


class Generator:
    def __init__(self, count: int, seed: int) -> None:
        self.count = count
        self.variants = min(VARIANTS, count // 100)
        self.rng = random.Random(seed)
        self.vocabulary = list(dict.fromkeys(COMMON + [self.coin() for _ in range(60_000)]))
        self.word_weights = zipf(len(self.vocabulary))
        self.people = [self.person() for _ in range(max(200, count // 12))]
        self.people_weights = zipf(len(self.people))
        self.brands = [(name.title(), f"news@{name}.test") for name in (self.coin(3) for _ in range(150))]
        self.brand_weights = zipf(len(self.brands))
        self.conversations: list[list[Plan]] = []

    # Words

    def coin(self, syllables: int = 0) -> str:
        return "".join(self.rng.choices(SYLLABLES, k=syllables or self.rng.randint(2, 4)))

    def person(self) -> Address:
        last = self.coin(3)
        return f"{self.rng.choice(FIRST)} {last.title()}", f"{last}@{self.coin(2)}.test"

    def words(self, count: int, language: str = "en") -> str:
        if language == "en":
            return " ".join(self.rng.choices(self.vocabulary, cum_weights=self.word_weights, k=count))
        return ("" if language == "ja" else " ").join(self.rng.choices(FOREIGN[language], k=count))

    def paragraph(self, language: str) -> str:
        stop = "。" if language == "ja" else ". "
        sentences = (self.words(self.rng.randint(6, 18), language) for _ in range(self.rng.randint(2, 4)))
        return "".join(sentence.capitalize() + stop for sentence in sentences).rstrip()

    def token(self, size: int) -> str:
        return base64.urlsafe_b64encode(self.rng.randbytes(size)).decode().rstrip("=")

    # Planning

    def conversation(self, room: int) -> list[Plan]:
        rng = self.rng
        language = rng.choices(["en", "de", "ru", "ja"], [88, 6, 3, 3])[0]
        mailbox = rng.choices(list(FOLDERS), list(FOLDERS.values()))[0]
        time = END - 14 * 86400 - rng.randrange(SPAN)
        topic = self.words(rng.randint(3, 7), language).capitalize()
        subject = f"{topic} #{100_000 + len(self.conversations)}"
        if rng.random() < 0.55:
            brand = rng.choices(self.brands, cum_weights=self.brand_weights)[0]
            encoding = rng.choices(["quoted-printable", "base64"], [85, 15])[0]
            return [Plan(time, mailbox, brand, OWNER, subject, "newsletter", language, encoding)]
        people = rng.choices(self.people, cum_weights=self.people_weights, k=2)
        length = rng.choices([1, 2, 3, 4, 6, 10], [62, 15, 9, 7, 5, 2])[0]
        owner_replies = rng.random() < 0.7
        thread: list[Plan] = []
        for turn in range(min(length, room)):
            sent = owner_replies and turn % 2 == 1
            plan = Plan(
                time=time,
                mailbox="Sent" if sent else mailbox,
                sender=OWNER if sent else people[turn % 2],
                to=people[0] if sent else OWNER,
                subject=f"Re: {subject}" if turn else subject,
                kind="personal",
                language=language,
                encoding=rng.choices(["8bit", "quoted-printable", "base64"], [40, 45, 15])[0],
                ancestors=list(thread),
                attachment=rng.random() < 0.083,
            )
            thread.append(plan)
            time += rng.randint(300, 86400)
        return thread

    def plan(self) -> list[Plan]:
        room = self.count
        while room:
            self.conversations.append(self.conversation(room))
            room -= len(self.conversations[-1])
        plans = sorted(itertools.chain(*self.conversations), key=lambda plan: plan.time)
        previous = 0
        for number, plan in enumerate(plans):
            plan.number = number
            plan.time = previous = max(plan.time, previous + 1)
        return plans

    def needle_word(self, kind: str, variant: int) -> tuple[str, str]:
        """A word that occurs nowhere else (the vocabulary has no q, x or z), and its language."""
        if kind != "non_ascii":
            return f"qz{self.coin(3)}x", "en"
        language = ("de", "ru", "ja")[variant % 3]
        letters = {"de": "äöüßkrt", "ru": "жщфцюыэбг", "ja": "カキクケコサシスセソ"}[language]
        return letters[0] + "".join(self.rng.choices(letters, k=8)), language

    def plant(self) -> dict[str, list[dict[str, Any]]]:
        """Plant needles in messages that nobody quotes; all but `anywhere` lie in INBOX."""
        singles = [thread[0] for thread in self.conversations if len(thread) == 1]
        self.rng.shuffle(singles)
        inbox = [plan for plan in singles if plan.mailbox == "INBOX"]
        personal = [plan for plan in inbox if plan.kind == "personal"]
        bulk = [plan for plan in inbox if plan.kind == "newsletter"]
        filed = [plan for plan in singles if plan.mailbox != "INBOX" and plan.kind == "personal"]
        needles: dict[str, list[dict[str, Any]]] = {}
        for kind in ("sender", "subject", "body", "base64", "non_ascii", "anywhere"):
            for variant in range(self.variants):
                query, language = self.needle_word(kind, variant)
                pools = {"sender": [bulk] * 5, "subject": [bulk] * 3, "anywhere": [personal, filed, filed]}
                hits = [pool.pop() for pool in pools.get(kind, [personal] * 2)]
                if kind == "sender":
                    query = f"{query}@rare.test"
                for plan in hits:
                    if kind == "sender":
                        plan.sender = (plan.sender[0], query)
                    elif kind == "subject":
                        plan.subject = plan.subject.replace(" #", f" {query} #")
                    else:
                        plan.planted, plan.language = query, language
                        plan.encoding = {"base64": "base64", "non_ascii": "quoted-printable"}.get(kind, "8bit")
                found = {"query": query, "hits": sorted(plan.number for plan in hits)}
                needles.setdefault(kind, []).append(found)
        return needles

    def threads(self) -> dict[str, list[list[int]]]:
        def within(*mailboxes: str) -> list[list[int]]:
            return [
                [plan.number for plan in thread]
                for thread in self.conversations
                if 3 <= len(thread) <= 6 and {plan.mailbox for plan in thread} == set(mailboxes)
            ][: self.variants]

        return {"inbox": within("INBOX"), "spanning": within("INBOX", "Sent")}

    # Writing

    def personal_body(self, plan: Plan) -> bytes:
        paragraphs = [self.paragraph(plan.language) for _ in range(self.rng.randint(1, 5))]
        lines = [textwrap.fill(text, 36 if plan.language == "ja" else 72) for text in paragraphs]
        if plan.planted:
            lines.insert(1, plan.planted)
        text = "\n\n".join([*lines, f"{plan.marker}\n{plan.sender[0]}\n"])
        if plan.ancestors:
            parent = plan.ancestors[-1]
            when = format_datetime(datetime.fromtimestamp(parent.time, UTC))
            text += f"\nOn {when}, {parent.sender[0]} <{parent.sender[1]}> wrote:\n"
            text += "".join(f"> {line}\n" for line in parent.quotable.splitlines())
        plan.quotable = text
        if plan.language != "en" and not plan.planted and self.rng.random() < 0.25:
            return text_part("plain", text, plan.encoding, LEGACY_CHARSET[plan.language])
        return text_part("plain", text, plan.encoding)

    def newsletter_body(self, plan: Plan) -> bytes:
        rng, domain = self.rng, plan.sender[1].partition("@")[2]

        def link() -> str:
            return f"https://click.{domain}/ls/click?upn={self.token(150)}&utm_source=newsletter&utm_medium=email"

        rows, plain = [], []
        for index in range(rng.randint(5, 14)):
            title, text, url = self.words(5, plan.language).capitalize(), self.paragraph(plan.language), link()
            plain.append(f"{title}\n\n{text}\n\nRead more: {url}\n")
            rows.append(
                f'<tr><td class="col-{index}" align="center" valign="top">\n'
                f'<!--[if mso]><table width="600"><tr><td><![endif]-->\n{TABLE}\n'
                f'<tr><td><a href="{link()}"><img src="https://img.{domain}/{self.token(24)}.png" alt="" '
                f'width="552" style="display:block;border:0;outline:none;height:auto"></a></td></tr>\n'
                f'<tr><td style="{CELL}"><h2 style="margin:0;font-size:22px">{title}</h2></td></tr>\n'
                f'<tr><td style="{CELL}"><p style="margin:0 0 12px">{text}</p></td></tr>\n'
                f'<tr><td style="{CELL}"><a href="{url}" style="background:#6d4aff;border-radius:4px;'
                f'color:#ffffff;padding:12px 20px;text-decoration:none">Read more</a></td></tr>\n'
                f"</table>\n<!--[if mso]></td></tr></table><![endif]-->\n</td></tr>"
            )
        html = (
            f'<!DOCTYPE html>\n<html><head><meta name="viewport" content="width=device-width">\n'
            f'<style type="text/css">\n{CSS}\n</style></head>\n<body style="margin:0;background:#f4f4f4">\n'
            f'<div style="display:none;max-height:0;overflow:hidden">{self.words(12, plan.language)}'
            f"{'&zwnj;&nbsp;' * 70}</div>\n{TABLE}\n{''.join(rows)}\n"
            f'<tr><td style="{CELL}"><p>{plan.marker}</p></td></tr>\n'
            f'<tr><td style="{CELL}">You receive this because you subscribed. '
            f'<a href="{link()}">Unsubscribe</a> | <a href="{link()}">Preferences</a></td></tr></table>\n'
            f'<img src="https://open.{domain}/{self.token(120)}" width="1" height="1" alt=""></body></html>\n'
        )
        body = text_part("html", html, plan.encoding)
        if plan.html_only:
            return body
        alternative = text_part("plain", "\n".join([*plain, plan.marker, ""]), plan.encoding)
        return multipart("alternative", f"=_alt{plan.number}", [alternative, body])

    def attachment(self) -> bytes:
        mime, extension, magic = self.rng.choice(ATTACHMENTS)
        size = min(int(self.rng.lognormvariate(10.6, 1.1)), 3_000_000)
        head = (
            f"Content-Type: {mime}\r\nContent-Transfer-Encoding: base64\r\n"
            f'Content-Disposition: attachment; filename="{self.coin()}.{extension}"\r\n\r\n'
        )
        return head.encode() + base64_lines(magic + self.rng.randbytes(size))

    def render(self, plan: Plan) -> bytes:
        date = format_datetime(datetime.fromtimestamp(plan.time, UTC))
        domain = plan.sender[1].partition("@")[2]
        signature = "\r\n\t".join(self.token(48) for _ in range(5))
        headers = [
            f"Return-Path: <{plan.sender[1]}>",
            (
                f"Received: from mx.{domain} (mx.{domain} [192.0.2.{plan.number % 250 + 1}])\r\n"
                f"\tby mail.example.com with ESMTPS id {self.token(9)}; {date}"
            ),
            f"Authentication-Results: mail.example.com; dkim=pass header.d={domain}; spf=pass",
            f"DKIM-Signature: v=1; a=rsa-sha256; d={domain}; s=mail; h=from:to:subject:date;\r\n\tb={signature}",
            f"From: {formataddr(plan.sender)}",
            f"To: {formataddr(plan.to)}",
            f"Subject: {encoded(plan.subject)}",
            f"Date: {date}",
            f"Message-ID: {plan.message_id}",
            "MIME-Version: 1.0",
        ]
        if plan.ancestors:
            headers.append(f"In-Reply-To: {plan.ancestors[-1].message_id}")
            headers.append("References: " + "\r\n ".join(parent.message_id for parent in plan.ancestors))
        if plan.kind == "newsletter":
            headers.append(f"List-Id: <news.{domain}>")
            headers.append(f"List-Unsubscribe: <https://click.{domain}/unsubscribe/{self.token(60)}>")
        body = self.newsletter_body(plan) if plan.kind == "newsletter" else self.personal_body(plan)
        if plan.attachment:
            body = multipart("mixed", f"=_mix{plan.number}", [body, self.attachment()])
        return "\r\n".join([*headers, ""]).encode() + body


def generate(root: Path, count: int, seed: int) -> dict[str, Any]:
    generator = Generator(count, seed)
    plans = generator.plan()
    needles = generator.plant()
    mailboxes = {name: {"total": 0, "unread": 0} for name in [*FOLDERS, "Sent"]}
    for name in mailboxes:
        (root / name).mkdir(parents=True)
    messages = []
    for plan in plans:
        data = generator.render(plan)
        file = f"{plan.mailbox}/{plan.number:07d}.eml"
        (root / file).write_bytes(data)
        os.utime(root / file, (plan.time, plan.time))
        seen = generator.rng.random() >= {"INBOX": 0.3, "Sent": 0.0}.get(plan.mailbox, 0.05)
        mailboxes[plan.mailbox]["total"] += 1
        mailboxes[plan.mailbox]["unread"] += not seen
        messages.append(
            {
                "number": plan.number,
                "file": file,
                "mailbox": plan.mailbox,
                "message_id": plan.message_id,
                "sender": plan.sender[1],
                "subject": plan.subject,
                "time": plan.time,
                "seen": seen,
                "kind": plan.kind,
                "html_only": plan.html_only,
                "language": plan.language,
                "attachment": plan.attachment,
                "size": len(data),
                "marker": plan.marker,
            }
        )
    truth = {
        "seed": seed,
        "owner": OWNER[1],
        "mailboxes": mailboxes,
        "needles": needles,
        "threads": generator.threads(),
        "messages": messages,
    }
    (root / "truth.json").write_text(json.dumps(truth, ensure_ascii=False), encoding="utf-8")
    return truth


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("directory", type=Path, help="a new or empty directory")
    parser.add_argument("--count", type=int, default=10_000, help=f"number of messages, at least {SMALLEST}")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if args.count < SMALLEST:
        parser.error(f"--count must be at least {SMALLEST} to leave room for the needles")
    if args.directory.exists() and any(args.directory.iterdir()):
        parser.error(f"{args.directory} is not empty")
    truth = generate(args.directory, args.count, args.seed)
    mean = sum(message["size"] for message in truth["messages"]) / args.count
    print(f"{args.count} messages, mean {mean / 1000:.1f} kB: {json.dumps(truth['mailboxes'])}")


if __name__ == "__main__":
    main()
