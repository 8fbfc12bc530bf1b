"""The tools that change something, for `everything.py`. Each turn leaves the corpus's mail as it found it."""

from __future__ import annotations

import time
import uuid
from datetime import UTC, datetime
from functools import partial
from typing import Any

import fixtures
from account import SCRATCH_MAILBOX
from agent import DAY, Agent, day, expect
from host import Rig
from mcp_client import Json
from read_cases import Case

TRANSFERRED = 100
FRIEND = f"friend@{fixtures.DOMAIN}"


def unique() -> str:
    return uuid.uuid4().hex[:12]


def tomorrow() -> str:
    return datetime.fromtimestamp(int(time.time()) + DAY, UTC).isoformat()


def change(agent: Agent, count: int, tool: str, case: str = "", /, **arguments: Any) -> Json:
    answer = agent.time(tool, case, **arguments)
    expect(answer.get("changed") == count, f"{tool} said {answer}")
    return answer


def listed(answer: Json) -> list[str]:
    """The ids in a list of jobs, rules, searches or webhooks."""
    return [row["id"] for rows in answer.values() if isinstance(rows, list) for row in rows]


class Changes:
    def __init__(self, rig: Rig, webhook: str) -> None:
        self.host, self.store, self.webhook = rig.host, rig.store, webhook
        self.has_withdrawn: list[Agent] = []

    def newest(self, most: int) -> tuple[str, int]:
        """A query for whole days of INBOX that hold at most so many messages, and how many they hold."""
        times = [message["time"] for message in reversed(self.store.messages) if message["mailbox"] == "INBOX"]
        start = (times[min(most, len(times) - 1)] // DAY + 1) * DAY
        return f"in:INBOX after:{day(start)} before:{day(times[0] + DAY)}", sum(time >= start for time in times)

    def filing(self, agent: Agent, _: int) -> None:
        ids, one = [agent.plant(self.store, fixtures.letter())], partial(change, agent, 1)
        starred = one("messages_set_flags", ids=ids, starred=True)["operation"]
        agent.time("operations_status", operation=starred)
        expect(agent.time("operations_status", "the latest")["operations"][0]["operation"] == starred, "operations")
        agent.time("operations_resume", operation=starred)
        one("operations_undo", operation=starred)
        one("messages_move", ids=ids, to=SCRATCH_MAILBOX)
        for tool in (
            "messages_archive",
            "messages_mark_spam",
            "messages_not_spam",
            "messages_trash",
            "messages_restore",
        ):
            one(tool, ids=ids)
        agent.ask("messages_trash", ids=ids)
        for deleted in (True, False):
            one("messages_mark_deleted", ids=ids, deleted=deleted)
        expect(agent.time("messages_expunge", ids=ids)["deleted"] == 1, "a deleted message")

    def mailboxes(self, agent: Agent, _: int) -> None:
        ids, label = [agent.plant(self.store, fixtures.letter())], f"Labels/{unique()}"
        agent.time("mailboxes_create", name=f"{label}x")
        agent.time("mailboxes_rename", mailbox=f"{label}x", to=label)
        agent.time("mailboxes_subscribe", mailbox=label, subscribed=False)
        change(agent, 1, "labels_apply", ids=ids, add=[label])
        agent.time("mailboxes_delete", mailbox=label)
        agent.ask("messages_trash", ids=ids)
        expect(agent.time("mailboxes_empty", mailbox="Trash")["deleted"], "an emptied Trash")

    def drafts(self, agent: Agent, _: int) -> None:
        draft = agent.time("drafts_create", to=[FRIEND], subject=unique(), body="First")["id"]
        draft = agent.time("drafts_update", id=draft, body="Second")["id"]
        expect(agent.time("drafts_send", ids=[draft])["sent"] == 1, "a sent draft")
        draft = agent.ask("drafts_create", subject=unique(), body="Third")["id"]
        change(agent, 1, "drafts_delete", ids=[draft])

    def sending(self, agent: Agent, _: int) -> None:
        message = agent.plant(self.store, fixtures.letter(files=2))
        sends = [
            agent.time("mail_send", to=[FRIEND], subject=unique(), body="Hello"),
            agent.time("mail_reply", id=message, body="Thanks"),
            agent.time("mail_forward", id=message, to=[FRIEND]),
        ]
        expect(all(answer["sent"] == 1 and "repeat" not in answer for answer in sends), sends)
        expect("repeat" not in agent.time("mail_unsubscribe", ids=[message]), "a new unsubscription")
        agent.time("mail_reconcile", operation=sends[0]["operation"])

    def transfer(self, agent: Agent, _: int) -> None:
        folder, (query, count) = self.host.files / unique(), self.newest(TRANSFERRED)
        folder.mkdir()
        (folder / "in.eml").write_bytes(fixtures.letter().as_bytes())
        (folder / "in.mbox").write_bytes(fixtures.mbox(fixtures.letter() for _ in range(TRANSFERRED)))
        one = agent.time("imports_eml", path=str(folder / "in.eml"), mailbox=SCRATCH_MAILBOX)
        many = agent.time("imports_mbox", "100 messages", path=str(folder / "in.mbox"), mailbox=SCRATCH_MAILBOX)
        expect((one["imported"], many["imported"]) == (1, TRANSFERRED), [one, many])
        agent.time("exports_messages", "100 messages", query=query, path=str(folder / "out"), format="eml")
        expect(len(list(folder.glob("out/**/*.eml"))) == count, "the exported files")
        agent.time("exports_attachment", id=f"{agent.plant(self.store, fixtures.letter(files=2))}.1", path=str(folder))
        expect(fixtures.CELL in (folder / "table0.csv").read_text(), "the exported file")

    def events(self, agent: Agent, _: int) -> None:
        cursor = agent.ask("events_list")["cursor"]
        message = agent.plant(self.store, fixtures.letter())
        answer = agent.time("events_list", "after new mail", cursor=cursor)
        expect(message in listed(answer), answer)
        agent.time("events_list", cursor=answer["cursor"])

    def orders(self, agent: Agent, _: int) -> None:
        def end(kind: str, tool: str) -> None:
            ids = listed(agent.time(f"{kind}_list"))
            expect(len(ids) >= 1, kind)
            agent.time(f"{kind}_{tool}", id=ids[0], ending="cancelled")

        message, name = agent.plant(self.store, fixtures.letter()), unique()
        agent.time("jobs_send", at=tomorrow(), to=[FRIEND], subject=name, body="Later")
        end("jobs", "cancel")
        agent.time("jobs_remind", at=tomorrow(), id=message)
        end("jobs", "cancel")
        agent.time("jobs_snooze", at=tomorrow(), ids=[message])
        end("jobs", "cancel")
        agent.time("rules_create", name=name, query=f"subject:{name}", starred=True)
        end("rules", "delete")
        agent.time("saved_searches_create", name=name, query="is:unread")
        expect(len(agent.time("saved_searches_run", name=name)["messages"]) == 20, "a saved search")
        end("saved_searches", "delete")
        create = partial(agent.time, "webhooks_create", ending="approval_pending")
        # Once for each way in, since a client may withdraw only ten requests a minute.
        if agent not in self.has_withdrawn:
            self.has_withdrawn.append(agent)
            asked = create(url=f"{self.webhook}/{unique()}")["operation"]
            agent.time("operations_cancel", operation=asked, ending="cancelled")
        self.host.run("approvals", "approve", create(url=f"{self.webhook}/{name}")["operation"], "--yes")
        end("webhooks", "delete")

    def bulk(self, most: int, tool: str, arguments: Json, agent: Agent, _: int) -> None:
        (query, count), case = self.newest(most), f"up to {most:,} by query"
        planned = agent.time(tool, f"{case}, dry run", query=query, dry_run=True, **arguments)
        expect(planned["policy"] == "allow", planned)
        done = change(agent, count, tool, case, query=query, **arguments)
        change(agent, count, "operations_undo", f"{tool}, {case}", operation=done["operation"])

    def all(self) -> list[Case]:
        return [
            *(self.filing, self.mailboxes, self.drafts, self.sending, self.transfer, self.events, self.orders),
            *(partial(self.bulk, most, "messages_set_flags", {"starred": True}) for most in (500, 10_000)),
            *(partial(self.bulk, most, "messages_archive", {}) for most in (500, 10_000)),
        ]
