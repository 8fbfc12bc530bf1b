"""The limits of docs/limits.md, tried on programs that are capped in memory and CPU time."""

import http.client
import json
import socket
from subprocess import PIPE
from urllib.parse import urlsplit

from support import DRAWBRIDGE, PATIENCE, Case, list_inbox

CAPPED = ["prlimit", f"--data={300 << 20}", "--cpu=30", DRAWBRIDGE]
HEAD = "From: ann@example.org\nDate: Mon, 2 Mar 2026 10:00:00 +0000\n"
LETTER = {"to": ["ann@example.org"], "subject": "Hello", "body": "Hello."}
MIB = 1 << 20


def multipart(boundary):
    return f"Content-Type: multipart/mixed; boundary={boundary}\n\n--{boundary}\n"


class Limits(Case):
    def begin(self, **mail):
        """Starts a host on these messages, by their subjects, and a launcher."""
        self.files = self.folder / "files"
        self.files.mkdir()
        for subject, rest in {"Usual": "\nHello.", **mail}.items():
            (self.files / f"{subject}.eml").write_text(f"{HEAD}Subject: {subject}\n{rest}")
        self.init(self.simulate(mail=self.files), preset="autonomous", storage="metadata")
        self.token = self.owner("clients", "add", "default", "--tools", "mail,transfer", "--http-token")["token"]
        self.owner("policy", "constraints", "set", "--import-dirs", self.files, "--attachment-dirs", self.files)
        self.owner("policy", "constraints", "set", "--approval-wait-seconds=0")
        self.program = CAPPED
        self.host = self.start(*CAPPED, "serve", "--http=127.0.0.1:0", "--json")
        self.url = urlsplit(json.loads(self.host.stdout.readline())["url"])
        self.owner("sync", "--wait")
        self.launcher = self.start(*CAPPED, "mcp", stdin=PIPE)
        self.ids = {row["subject"]: row["id"] for row in json.loads(list_inbox(self.launcher))["messages"]}

    def tearDown(self):
        self.assertIn("Hello.", self.answer("messages_get", ids=[self.ids["Usual"]]))
        self.assertIsNone(self.host.poll())

    def answer(self, tool, **arguments):
        """The launcher's whole answer, which is short whatever was asked."""
        request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
        print(json.dumps(request), file=self.launcher.stdin, flush=True)
        while "method" in json.loads(line := self.launcher.stdout.readline()):
            pass
        self.assertLess(len(line), 60_000)
        return line

    def sparse(self, name, size, start=""):
        with (self.files / name).open("w") as file:
            file.write(start)
            file.truncate(size)
        return str(self.files / name)

    def test_a_call_past_a_limit_is_refused_with_the_next_step(self):
        self.begin()
        usual, crowd = self.ids["Usual"], [f"p{number}@example.org" for number in range(100_000)]
        huge_mail = self.sparse("huge.txt", 1 << 30, HEAD + "\n")
        for tool, arguments, pattern in [
            ("messages_search", {"query": "a" * 16_001}, "16000 bytes; split"),
            ("messages_search", {"query": "a " * 301}, "300 terms.*; split"),
            ("messages_search", {"query": "(" * 15_000}, "16 deep; split"),
            ("messages_get", {"ids": [usual] * 501}, "500 ids; split"),
            ("attachments_get", {"ids": [usual] * 100_000}, "500 ids; split"),
            ("drafts_send", {"ids": [usual] * 51}, "50 drafts; split"),
            ("mailboxes_create", {"name": "a/" * 300}, "too long.*; choose"),
            ("mail_send", {**LETTER, "to": crowd[:51]}, "50 recipients"),
            ("mail_send", {**LETTER, "to": crowd}, "1000 recipients.*[Ss]plit"),
            ("drafts_create", {"bcc": crowd}, "1000 recipients.*[Ss]plit"),
            ("mail_send", {**LETTER, "subject": "a" * 3 * MIB}, "subject.*Shorten"),
            ("mail_send", {**LETTER, "body": "a" * 1_000_001}, "1000000 bytes. Shorten"),
            ("mail_send", {**LETTER, "body": "<div>" * 100_000, "format": "html"}, "200 elements.*Close"),
            ("mail_send", {**LETTER, "body": "> " * 10_000, "format": "markdown"}, "200 elements.*Close"),
            ("mail_send", {**LETTER, "attachments": [usual] * 101}, "100 files; send fewer"),
            ("mail_send", {**LETTER, "attachments": [huge_mail]}, "limit_exceeded.*25"),
            ("imports_mbox", {"path": self.sparse("a.mbox", 17 << 30), "mailbox": "INBOX"}, "16 GiB; split"),
            ("imports_eml", {"path": huge_mail, "mailbox": "INBOX"}, "larger than Proton takes.*; keep"),
            ("messages_list", {"mailbox": "a" * 4 * MIB}, "4 MiB; send less"),
            ("messages_list", {"mailbox": json.loads("[" * 200 + "]" * 200)}, '"id":1,.*128 deep'),
            ("messages_list", {"mailbox": "half an emoji \ud83d"}, '"id":1,.*surrogate'),
        ]:
            with self.subTest(tool=tool, pattern=pattern):
                self.assertRegex(self.answer(tool, **arguments), pattern)

    def test_a_request_past_the_limit_is_refused_at_every_other_door(self):
        self.begin()
        large = json.dumps({"mailbox": "a" * 4 * MIB})
        self.assertIn("4 MiB; send less", self.attempt("call", "messages_list", "-", input=large).stdout)
        with socket.socket(socket.AF_UNIX) as door, door.makefile("rwb") as lines:
            door.settimeout(PATIENCE)
            door.connect(str(next(self.folder.rglob("agent*.sock"))))
            lines.write(b'{"version":1,"purpose":{"call":{"client":"default"}}}\n' + b" " * 4 * MIB)
            lines.flush()
            self.assertIn(b"4 MiB; send less", lines.readline() + lines.readline())
        web = http.client.HTTPConnection(self.url.netloc, timeout=PATIENCE)
        self.addCleanup(web.close)
        kinds = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
        web.request("POST", self.url.path, b" " * (4 * MIB + 1), {"Authorization": f"Bearer {self.token}", **kinds})
        response = web.getresponse()
        self.assertEqual(response.status, 413)
        self.assertIn(b"4 MiB; send less", response.read())

    def test_mail_past_a_limit_is_read_up_to_there_and_says_so(self):
        page = "Content-Type: text/html\n\nstart"
        mail = {
            "Deep": multipart("a") + "\nstart\n--a\n" + "".join(multipart(f"b{level}") for level in range(5000)),
            "Parts": multipart("a") + "\nstart" + "\n--a\nContent-Type: image/png\n\nx" * 50_000,
            "Nested": page + "<div>" * 100_000,
            "Styled": page + "<style>" + " " * 2 * MIB,
        }
        self.begin(**mail, Long="\nstart" + ("." * 900 + "\n") * 5000, Huge="\n" + ("a" * 999 + "\n") * 100_001)
        for subject in mail:
            with self.subTest(subject):
                self.assertRegex(self.answer("messages_get", ids=[self.ids[subject]]), "may be missing.*start")
        self.assertIn("too long to read", self.answer("messages_get", ids=[self.ids["Long"]], cursor="0.3990000"))
        self.assertRegex(self.answer("messages_get", ids=[self.ids["Huge"]]), "100 MB.*; ask")
