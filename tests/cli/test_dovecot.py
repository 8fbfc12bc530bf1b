"""A real IMAP server that is not Bridge: the benchmark's private Dovecot."""

import json
import socket
import subprocess
import sys

from support import MAIL, PROOF, ROOT, Case

LETTER = (
    "From: Bo <bo@example.net>\nSubject: =?utf-8?q?Gr=C3=BC=C3=9Fe?=\nMessage-ID: <2@example.net>\n\nFrom Berlin.\n"
)


class Dovecot(Case):
    def start_dovecot(self, mails):
        corpus, root = self.folder / "corpus", self.folder / "dovecot"
        corpus.mkdir()
        # Dovecot reads mail as a user of its own.
        self.folder.chmod(0o711)
        messages = []
        for number, (mailbox, text) in enumerate(mails.items()):
            size = (corpus / f"{number}.eml").write_bytes(text.replace("\n", "\r\n").encode())
            place = {"file": f"{number}.eml", "mailbox": mailbox, "number": number}
            messages.append({**place, "size": size, "seen": False, "time": 1_790_000_000 + number})
        (corpus / "truth.json").write_text(json.dumps({"mailboxes": list(mails), "messages": messages}))
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        script = [sys.executable, ROOT / "tests/bench/dovecot.py"]
        self.addCleanup(subprocess.run, [*script, "stop", root], check=True)
        start = [*script, "start", root, "--corpus", corpus, "--port", str(port), "--tls-port", "0"]
        *_, username, _, password = subprocess.check_output(start, text=True).replace(",", "").split()
        login = {"host": "127.0.0.1", "imap_port": port, "username": username, "password": password}
        return {**login, "certificate": root / "cert.pem"}, root / "mail"

    def test_without_smtp_init_warns_and_mail_is_listed_and_read(self):
        server, maildir = self.start_dovecot({"INBOX": (MAIL / "INBOX/lunch.eml").read_text(), "Archive": LETTER})
        closed = self.enterContext(socket.socket())
        closed.bind(("127.0.0.1", 0))
        result = self.attempt("init", "--yes", *self.flags({**server, "smtp_port": closed.getsockname()[1]}), *PROOF)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("without SMTP this account cannot send", result.stderr)
        self.serve()
        self.assertEqual(self.owner("sync", "--wait")[0]["progress"]["messages"], 2)

        self.assertEqual((self.subjects(), self.subjects("Archive")), (["Lunch on Friday"], ["Grüße"]))
        self.assertCountEqual(self.subjects("All Mail"), ["Lunch on Friday", "Grüße"])
        [found] = self.call("messages_search", query="café")["messages"]
        [message] = self.call("messages_get", ids=[found["id"]])["messages"]
        self.assertEqual(message["from"], "Ann Lee <ann@example.com>")
        self.assertEqual(message["body"].strip(), "Shall we try the café by the harbour?")
        self.assertEqual([file["name"] for file in message["attachments"]], ["map.png"])
        self.assertEqual([file.name.split(":")[1] for file in (maildir / "cur").iterdir()], ["2,"])
        self.assertIn("SMTP", self.call("mail_reply", id=found["id"], body="Yes.")["message"])
        self.assertEqual(self.doctor()["smtp:proton"]["health"], "warning")
