"""Messages that are large in one way each, for `growth.py`. Every text begins with FIRST."""

from __future__ import annotations

import base64
import quopri
import random
from collections.abc import Callable

from material import COMMON

FIRST = "Aardvark"
PLAIN, HTML = "text/plain; charset=utf-8", "text/html; charset=utf-8"


def prose(size: int) -> str:
    """Lines of words, numbers and accents, in which masking has words of its own to weigh."""
    chance = random.Random(size)
    words = [*COMMON, "café", "confirm", "order", *(str(chance.randrange(10**6)) for _ in range(20))]
    lines = [" ".join(chance.choices(words, k=9)) + ".\n" for _ in range(min(size // 40 + 1, 5000))]
    text = "".join(lines)
    return f"{FIRST} {text * (size // len(text) + 1)}"[:size]


def part(media_type: str, text: str) -> bytes:
    """Quoted-printable, as Bridge hands text over."""
    header = f"Content-Type: {media_type}\nContent-Transfer-Encoding: quoted-printable\n\n"
    return header.encode() + quopri.encodestring(text.encode())


def file(name: str, content: bytes) -> bytes:
    header = f'Content-Type: application/octet-stream\nContent-Disposition: attachment; filename="{name}"\n'
    return f"{header}Content-Transfer-Encoding: base64\n\n".encode() + base64.encodebytes(content)


def mixed(parts: list[bytes], level: int = 0) -> bytes:
    line = f"\n--level{level}x".encode()
    header = f"Content-Type: multipart/mixed; boundary=level{level}x\n".encode()
    return header + b"".join(line + b"\n" + each for each in parts) + line + b"--\n"


def message(subject: str, content: bytes) -> bytes:
    header = f"From: ann@example.com\nSubject: {subject}\nMessage-ID: <{subject}@example.com>\n"
    rest = "Received: by example.com\nDate: Mon, 2 Mar 2026 10:00:00 +0000\nMIME-Version: 1.0\n"
    return ((header + rest).encode() + content).replace(b"\n", b"\r\n")


def newsletter(size: int) -> str:
    cell = '<td style="padding:8px;font-family:Arial,sans-serif;color:#333333" align="left">'
    link = '<a href="https://news.example.com/track/{0:090}">More</a>'
    lines = enumerate(prose(size // 5).splitlines())
    return "".join(f"<table><tr>{cell}{line} {link.format(at)}</td></tr></table>\n" for at, line in lines)


def with_file(name: str, content: bytes) -> bytes:
    return mixed([part(PLAIN, FIRST), file(name, content)])


def nested_parts(depth: int) -> bytes:
    content = part(PLAIN, prose(20_000))
    for level in range(depth):
        content = mixed([content], level)
    return content


def styled(rules: int) -> bytes:
    sheet = "".join(f"table td.c{at} > p {{ color: #222; font-size: 14px }}\n" for at in range(rules))
    rows = "".join(f'<tr><td class="c{at}"><p>{FIRST} {at}</p></td></tr>' for at in range(rules))
    return part(HTML, f"<style>{sheet}</style><table>{rows}</table>")


def replies(count: int) -> bytes:
    header = "From: Bo <bo@example.com>\nSent: Monday, March 2, 2026 9:00 AM\nTo: Ann\nSubject: RE: Plans\n"
    return part(PLAIN, f"{prose(400)}\n\n" + f"{header}\n{prose(400)}\n\n" * count)


def recipients(count: int) -> bytes:
    people = ",\n ".join(f"Person {at} <person{at}@example.com>" for at in range(count))
    return f"To: {people}\n".encode() + part(PLAIN, FIRST)


def table(rows: int) -> bytes:
    return part(HTML, f"{FIRST}<table>" + "<tr><td>Item</td><td></td><td>12.50</td></tr>" * rows)


# The usual size, and its multiples by ten as far as docs/limits.md allows.
GROWING: dict[str, tuple[list[int], Callable[[int], bytes]]] = {
    "text bytes": ([30_000, 300_000, 3_000_000], lambda size: part(PLAIN, prose(size))),
    "file bytes": ([250_000, 2_500_000, 25_000_000], lambda size: with_file("a.bin", random.randbytes(size))),
    "parts": ([10, 100, 1000], lambda count: mixed([part(PLAIN, FIRST), *[file("a.bin", bytes(2000))] * count])),
    "MIME nesting": ([3, 30], nested_parts),
    "HTML bytes": ([80_000, 800_000, 8_000_000], lambda size: part(HTML, newsletter(size))),
    "HTML nesting": ([40, 400, 4000], lambda depth: part(HTML, f"<table><tr><td>{FIRST}" * depth)),
    "table rows": ([200, 2000, 20_000], table),
    "CSS rules": ([100, 1000, 10_000], styled),
    "quoted replies": ([10, 100, 1000], replies),
    "recipients": ([50, 500, 5000], recipients),
}

# Each is about 25 MB as a message, but for the last: Proton's largest file, which is 34 MB in base64.
HUGE: dict[str, Callable[[], bytes]] = {
    "binary file": lambda: with_file("a.pdf", random.randbytes(18_250_000)),
    "CSV file": lambda: with_file("a.csv", prose(18_000_000).replace(" ", ",").replace("\n", "\r\n").encode()),
    "text body": lambda: part(PLAIN, prose(24_000_000)),
    "HTML body": lambda: part(HTML, newsletter(19_000_000)),
    "picture in HTML": lambda: part(HTML, f'{FIRST} <img src="data:image/png;base64,{"Ab3/" * 6_000_000}">'),
    "25 MB file": lambda: with_file("a.zip", random.randbytes(25_000_000)),
}
