"""Writes `folders/VERSION`: a data folder with one of everything, and what the release says of it."""

import json
import shutil
import time
import unittest
from datetime import UTC, datetime, timedelta
from pathlib import Path

from support import DRAWBRIDGE, MAIL, PROOF, Case
from test_stored import FOLDERS, KEY

# The journal keeps the paths of programs and files, so they are the same wherever this runs.
PLACE = Path("/tmp/drawbridge-folder")
SUBJECTS = ["Flagged", "Moved", "Labelled", "Trashed", "Restored", "Spam", "Marked", "Snoozed", "Destroyed", "Doomed"]
NEWSLETTER = "List-Id: <news.example.net>\nList-Unsubscribe: <mailto:leave@example.net>\n"
TABLE = "Content-Type: text/csv\nContent-Disposition: attachment; filename=fruit.csv\n"
# Later releases may put these in other words, and the rest tell of the moment.
PASSING = {"message", "summary", "reasons", "verb", "because", "label", "snippet"}
PASSING |= {"problem", "progress", "offline", "stale", "last_call", "cursor"}


def lasting(value):
    if isinstance(value, dict):
        return {name: lasting(item) for name, item in value.items() if name not in PASSING}
    return [lasting(item) for item in value] if isinstance(value, list) else value


class Making(Case):
    def setUp(self):
        super().setUp()
        PLACE.mkdir()
        self.addCleanup(shutil.rmtree, PLACE)
        self.program = [shutil.copy(DRAWBRIDGE, PLACE / "drawbridge")]
        shutil.copytree(MAIL, mail := self.folder / "mail")
        letters = [(subject, "") for subject in SUBJECTS] + [("News", NEWSLETTER), ("Table", TABLE)]
        for subject, headers in letters:
            text = f"From: bo@example.net\nSubject: {subject}\nMessage-ID: <{subject}@example.net>\n{headers}"
            (mail / f"INBOX/{subject}.eml").write_text(f"{text}\nquince,medlar\n")
        (mail / "INBOX/Code.eml").write_text("From: bo@example.net\nSubject: Code\n\nYour login code is 482913.\n")
        (files := PLACE / "files").mkdir()
        for name in ("one", "two"):
            (files / f"{name}.eml").write_text(f"From: cy@example.net\nSubject: Imported {name}\n\nHello.\n")
        bridge = self.simulate(mail=mail)
        self.env |= {"KEY": KEY, "PASSWORD": bridge["password"]}
        self.init(bridge, preset="autonomous", key_ref="env:KEY", secret_ref="env:PASSWORD")
        limits = ["--import-dirs", files, "--export-dirs", files, "--known-recipients", "example.com"]
        settings = ["--approval-wait-seconds", 0, "--pending-per-client", 20]
        self.owner("policy", "constraints", "set", *limits, *settings)
        self.owner("clients", "add", "default", "--tools", "mail,transfer,automation,advanced")

    def does(self, tool, status="done", **arguments):
        result = self.call(tool, **arguments)
        self.assertEqual(result.get("status"), status, result)
        self.owner("sync", "--wait")
        return result

    def id(self, subject):
        return self.call("messages_search", query=f"in:anywhere -from:owner subject:{subject}")["messages"][0]["id"]

    def change_mail(self):
        """Gives the operations whose undo can be planned without Bridge."""
        self.does("messages_trash", query="subject:Restored OR subject:Destroyed OR subject:Doomed")
        self.does("messages_expunge", ids=[self.id("Destroyed")])
        self.does("mail_reply", id=self.id("Lunch"), body="Gladly.")
        self.does("imports_eml", path=f"{PLACE}/files/one.eml", mailbox="Archive")
        self.does("exports_messages", query="subject:Lunch", path=f"{PLACE}/files/out.mbox", format="mbox")
        for name in ("Folders/Old", "Folders/Spare", "Labels/Red", "Labels/Gone"):
            self.does("mailboxes_create", name=name)
        done = [
            self.does("mailboxes_create", name="Labels/Blue"),
            self.does("mailboxes_rename", mailbox="Folders/Old", to="Folders/Work"),
            self.does("mailboxes_delete", mailbox="Labels/Gone"),
            self.does("mailboxes_subscribe", mailbox="Folders/Spare", subscribed=False),
            self.does("messages_set_flags", query="subject:Flagged", read=True, starred=True),
            self.does("messages_move", query="subject:Moved", to="Folders/Work"),
            self.does("labels_apply", query="subject:Labelled", add=["Red"]),
            self.does("messages_trash", query="subject:Trashed"),
            self.does("messages_restore", ids=[self.id("Restored")]),
            self.does("messages_mark_spam", query="subject:Spam"),
            self.does("messages_mark_deleted", query="subject:Marked"),
        ]
        self.does("drafts_create", reply_to_id=self.id("Lunch"), subject="Draft", body="Perhaps.")
        return [result["operation"] for result in done]

    def automate(self, at):
        self.does("jobs_send", at=at, to=["ann@example.com"], subject="Scheduled", body="Later.")
        self.does("jobs_snooze", at=at, query="subject:Snoozed")
        self.does("jobs_remind", at=at, id=self.id("Lunch"), unless_replied=True)
        self.does("rules_create", name="Star Ann", query="from:ann subject:urgent", starred=True)
        self.does("saved_searches_create", name="Fruit", query="quince")

    def ask(self):
        """Leaves a request of each kind waiting."""
        for action in ("send", "draft", "delete", "delete_mailbox", "import", "export", "unsubscribe"):
            self.owner("policy", "set", action, "ask")
        for tool, arguments in {
            "mail_send": {"to": ["ann@example.com"], "subject": "Waiting", "body": "Hello."},
            "drafts_create": {"subject": "Asked"},
            "messages_get": {"ids": [self.id("Code")], "reveal": True},
            "messages_expunge": {"ids": [self.id("Doomed")]},
            "messages_mark_deleted": {"ids": [self.id("Doomed")]},
            "mailboxes_delete": {"mailbox": "Folders/Spare"},
            "mail_unsubscribe": {"query": "subject:News"},
            "imports_eml": {"path": f"{PLACE}/files/two.eml", "mailbox": "Archive"},
            "exports_messages": {"query": "subject:Table"},
            "webhooks_create": {"url": "https://second.example/events"},
        }.items():
            self.does(tool, "approval_pending", **arguments)
        self.call("messages_list", client="newcomer")

    def test_making(self):
        host = self.serve()
        self.owner("sync", "--wait")
        self.call("events_list")
        self.call("messages_digest")
        undoable = self.change_mail()
        due = datetime.now(UTC).replace(microsecond=0) + timedelta(days=2)
        self.automate(due.isoformat())
        token = self.owner("clients", "add", "remote", "--http-token")["token"]
        self.owner("clients", "add", "former")
        self.owner("clients", "revoke", "former")
        self.owner("accounts", "addresses", "--add", "alias@example.org")
        self.owner("policy", "set", "send", "deny", "--client", "remote")
        self.ask()
        self.owner("policy", "grant", "export", "--minutes", 600, "--client", "remote")
        # It comes last, so that it has nothing to post.
        hook = self.does("webhooks_create", "approval_pending", url="https://hooks.example/events")
        self.ok("approvals", "approve", hook["operation"], "--yes", *PROOF)
        host.terminate()
        host.wait()

        folder = FOLDERS / self.ok("--version").split()[1]
        passing = shutil.ignore_patterns("host.lock", "*.sock", "drawbridge.log")
        shutil.copytree(self.home, folder / "home", ignore=passing)
        facts = {"made": int(time.time()), "due": int(due.timestamp()), "token": token}
        del self.env["PASSWORD"]
        self.serve()
        lines = [facts, *([command, lasting(self.owner(*command))] for command in self.looks(undoable))]
        (folder / "answers.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in lines))

    def looks(self, undoable):
        yield ["activity", "--limit", "1000", "--client", "default"]
        yield from (["accounts"], ["accounts", "addresses"], ["clients", "list"], ["approvals", "list"])
        yield from ([kind, "list"] for kind in ("jobs", "rules", "searches", "webhooks"))
        yield ["policy", "show", "--client", "remote"]
        for tool, arguments in [
            ("mailboxes_list", {}),
            ("messages_search", {"query": "in:anywhere", "limit": 100}),
            ("messages_search", {"query": "harbour"}),
            ("conversations_get", {"id": self.id("Lunch")}),
            ("attachments_get", {"ids": [self.id("Table")]}),
            ("saved_searches_run", {"name": "Fruit"}),
            ("events_list", {}),
            ("operations_status", {}),
            *(("operations_undo", {"operation": operation, "dry_run": True}) for operation in undoable),
        ]:
            yield ["call", tool, json.dumps(arguments)]


if __name__ == "__main__":
    unittest.main()
