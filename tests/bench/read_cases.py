"""The tools that read, for `everything.py`. No two turns of a search are the same, so no kept answer helps."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import pairwise

import fixtures
from account import Store
from agent import DAY, Agent, day, expect, expect_needle, originals
from corpus import END, SPAN
from material import COMMON, FOREIGN, SYLLABLES
from mcp_client import Json

Case = Callable[[Agent, int], None]
HIDDEN = "Folders/Receipts"  # from the client `walled`
OLD = f"before:{day(END)}"  # the corpus, without what the benchmark has added
LETTERS = sorted({syllable[0] for syllable in SYLLABLES})
LONG_WORDS = [word for word in COMMON if len(word) > 5]
JAPANESE = [word for word in FOREIGN["ja"] if len(word) > 1]


def word_queries(turn: int) -> dict[str, tuple[str, list[str]]]:
    """Each with words that every hit must have."""
    word, first, second = COMMON[turn], COMMON[turn % 4], COMMON[4 + turn // 4]
    long, other, letter, japanese = LONG_WORDS[turn], LONG_WORDS[turn + 1], LETTERS[turn], JAPANESE[turn]
    return {
        "a common word": (word, [word]),
        "a common word after body:": (f"body:{word}", [word]),
        "a common word after subject:": (f"subject:{word}", [word]),
        "a phrase of the commonest words": (f'"{first} {second}"', [first, second]),
        "a prefix of one letter": (f"{letter}*", [letter]),
        "a prefix of two letters": (f"{letter}e*", [f"{letter}e"]),
        "a prefix of four letters": (f"{long[:4]}*", [long[:4]]),
        "OR and a negation": (f"({long} OR {other}) {first} -{second}", [first]),
        "a Japanese word": (japanese, [japanese]),
    }


FILTERS: dict[str, Callable[[Json], bool]] = {
    "is:awaiting-reply": lambda message: bool(message["mailbox"] == "Sent"),
    "is:needs-reply": lambda message: message["mailbox"] != "Sent" and message["kind"] == "personal",
    "has:attachment": lambda message: bool(message["attachment"]),
    "to:me": lambda message: bool(message["mailbox"] != "Sent"),
    "from:me": lambda message: bool(message["mailbox"] == "Sent"),
}


class Reads:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.inbox, self.folder = (
            [message for message in reversed(store.messages) if message["mailbox"] == name]
            for name in ("INBOX", HIDDEN)
        )

    def accounts(self, agent: Agent, _: int) -> None:
        expect(self.store.truth["owner"] in agent.time("accounts_list")["accounts"][0]["addresses"], "addresses")
        expect(agent.time("accounts_health")["accounts"][0]["status"] == "ok", "health")
        expect(agent.time("accounts_capabilities")["capabilities"], "capabilities")
        agent.time("accounts_sync")
        totals = {row["name"]: row.get("total") for row in agent.time("mailboxes_list")["mailboxes"]}
        expect(totals[HIDDEN] == self.store.truth["mailboxes"][HIDDEN]["total"], totals)

    def listings(self, agent: Agent, turn: int) -> None:
        answer = agent.time("messages_list", limit=50 - turn)
        expect(len(answer["messages"]) == 50 - turn and answer["total"] >= len(self.inbox), "a page of INBOX")
        answer = agent.time("messages_list", "with snippets", mailbox=HIDDEN, limit=50 - turn, snippets=True)
        expect(originals(self.store, answer) == self.folder[: 50 - turn], "the newest in a folder")

    def paging(self, agent: Agent, turn: int) -> None:
        end = END - SPAN // 2 - turn * DAY
        query = f"in:INBOX before:{day(end)}"
        pages = [agent.ask("messages_search", query=query, limit=40)]
        while "cursor" in pages[-1] and len(pages) < 5:
            pages += [agent.time("messages_search", "deep pages", query=query, limit=40, cursor=pages[-1]["cursor"])]
        found = [message for page in pages for message in originals(self.store, page)]
        expected = [message for message in self.inbox if message["time"] < end - end % DAY]
        expect(found and found == expected[: len(found)], "pages with no gap")

    def words(self, case: str, agent: Agent, turn: int) -> None:
        query, words = word_queries(turn)[case]
        found = originals(self.store, agent.time("messages_search", case, query=f"{query} {OLD}"))
        expect(found and all(self.store.has_words(message, words) for message in found), query)

    def needles(self, case: str, kind: str, field: str, agent: Agent, turn: int) -> None:
        needles = self.store.truth["needles"][kind]
        needle = needles[turn % len(needles)]
        expect_needle(self.store, agent.time("messages_search", case, query=field + needle["query"]), needle)

    def filtered(self, term: str, agent: Agent, turn: int) -> None:
        found = originals(
            self.store, agent.time("messages_search", term, query=f"{term} before:{day(END - turn * DAY)}")
        )
        expect(found and all(map(FILTERS[term], found)), term)
        expect(all(newer["time"] > older["time"] for newer, older in pairwise(found)), "newest first")

    def ranked(self, agent: Agent, turn: int) -> None:
        words = [LONG_WORDS[turn], COMMON[turn]]
        answer = agent.time("messages_search", "by relevance", query=f"{' '.join(words)} {OLD}", sort="relevance")
        found = originals(self.store, answer)
        expect(found and all(self.store.has_words(message, words) for message in found), words)

    def reading(self, agent: Agent, turn: int) -> None:
        rows = agent.ask("messages_search", query=f"-is:list before:{day(END - 20 * turn * DAY)}", limit=10)["messages"]
        ids, markers = [row["id"] for row in rows], [m["marker"] for m in originals(self.store, {"messages": rows})]
        expect(markers[0] in agent.time("messages_get", ids=ids[:1])["messages"][0]["body"], "the body")
        bodies = [row["body"] for row in agent.time("messages_get", "ten", ids=ids)["messages"] if "cut" not in row]
        expect(len(bodies) > 1 and all(map(str.__contains__, bodies, markers)), "the bodies")
        expect("Message-I" in agent.time("messages_get", "raw", ids=ids[1:2], show="raw")["messages"][0]["raw"], "raw")

    def thread(self, agent: Agent, turn: int) -> None:
        threads = self.store.truth["threads"]["spanning"]
        members = [self.store.messages[number] for number in threads[turn % len(threads)]]
        start = agent.id_of(members[0])
        expect(originals(self.store, agent.time("conversations_get", id=start)) == members, "the thread")

    def files(self, agent: Agent, _: int) -> None:
        message = agent.plant(self.store, fixtures.letter(files=12))
        one = agent.time("attachments_get", ids=[f"{message}.1"])["attachments"]
        every = agent.time("attachments_get", "12 files of one message", ids=[message])["attachments"]
        tables = [file for file in one + every if fixtures.CELL in file.get("text", "")]
        expect((len(every), len(tables)) == (12, 7), "the files")

    def stats(self, agent: Agent, _: int) -> None:
        for by in ("sender", "list", "mailbox", "month"):
            answer = agent.time("stats_get", f"by {by}", query=OLD, by=by)
            expect(answer["total"] == len(self.store.messages) and answer["groups"], f"stats by {by}")

    def digest(self, agent: Agent, turn: int) -> None:
        expect(agent.time("messages_digest")["total"], "a digest")
        answer = agent.time("messages_digest", "of a query", query=f"is:unread before:{day(END - turn * DAY)}")
        found = originals(self.store, {"messages": answer["people"] + answer["lists"]})
        expect(found and not any(message["seen"] for message in found), "unread mail")

    def walled(self, agent: Agent, turn: int) -> None:
        """For a client from whom policy hides a folder."""
        case, word = "with a hidden folder", COMMON[turn]
        names = [row["name"] for row in agent.time("mailboxes_list", case)["mailboxes"]]
        total = agent.time("messages_list", case, mailbox="All Mail")["total"]
        expect(total == agent.ask("stats_get", query="in:anywhere")["total"], "the listing's count")
        found = originals(self.store, agent.time("messages_search", case, query=f"{word} {OLD}"))
        expect(found and HIDDEN not in names + [message["mailbox"] for message in found], "nothing hidden")
        visible = len(self.store.messages) - self.store.truth["mailboxes"][HIDDEN]["total"]
        expect(agent.time("stats_get", case, query=OLD, by="sender")["total"] == visible, "the count")
        expect(agent.time("messages_digest", case)["total"], "a digest")

    def all(self) -> list[Case]:
        rare = [("a sender", "sender", "from:"), ("a rare subject", "subject", "subject:"), ("a rare word", "body", "")]
        return [
            *(self.accounts, self.listings, self.paging, self.reading, self.thread, self.files, self.stats),
            *(self.digest, self.ranked),
            *(partial(self.filtered, term) for term in FILTERS),
            *(partial(self.words, case) for case in word_queries(0)),
            *(partial(self.needles, *kind) for kind in rare),
        ]
