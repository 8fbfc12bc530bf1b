"""Checks that a short answer has not become short by leaving things out."""

from __future__ import annotations

import re
from collections import Counter
from html.parser import HTMLParser
from urllib.parse import urlsplit

from workload import Workload

NEWSLETTERS = 10


class Page(HTMLParser):
    """The words that a corpus newsletter shows, and the host of each link that has some."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.words: Counter[str] = Counter()
        self.hosts: Counter[str] = Counter()
        self._hidden, self._host = False, ""
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {name: value or "" for name, value in attrs}
        self._hidden = tag == "style" or "display:none" in attributes.get("style", "")
        self._host = urlsplit(attributes.get("href", "")).netloc

    def handle_endtag(self, tag: str) -> None:
        self._hidden, self._host = False, ""

    def handle_data(self, data: str) -> None:
        if not self._hidden:
            self.words += words(data)
            if self._host:
                self.hosts[self._host] += 1


def words(text: str) -> Counter[str]:
    return Counter(re.findall(r"[a-z0-9]+", text.replace("\\n", " ").lower()))


def listing(workload: Workload) -> str | None:
    """Subjects are checked, whole, in every timed listing."""
    client = workload.server.client
    client.replies.clear()
    workload.server.newest("INBOX", 50)
    shown = "".join(reply.text for reply in client.replies)
    missing = [message for message in workload.inbox[-50:] if message["sender"] not in shown]
    return f"{len(missing)} of 50 senders' addresses are missing" if missing else None


def newsletters(workload: Workload) -> str | None:
    """English ones, so that a server may escape other letters as it likes. A link may be cut to its host."""
    chosen = [message for message in workload.inbox if message["html_only"] and message["language"] == "en"]
    for message in chosen[:NEWSLETTERS]:
        page = Page(workload.store.parsed(message).get_content())
        shown = workload.server.read(workload.handle(message))
        if lost := page.words - words(shown):
            return f"{lost.total()} visible words of {message['file']} are missing"
        if any(shown.count(host) < count for host, count in page.hosts.items()):
            return f"links of {message['file']} are missing"
    return None
