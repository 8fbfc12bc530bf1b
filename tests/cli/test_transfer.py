"""`import` and `export`: Python's own mbox files, a kill, and a disk that fills up."""

import imaplib
import json
import mailbox
import resource
import ssl
from email.message import EmailMessage
from subprocess import DEVNULL

from support import PROOF, Case, until

BODY = "Grüße.\n\nFrom here on\nnothing is lost.\n"


def write_mbox(path, count, body=BODY):
    box = mailbox.mbox(path)
    for number in range(count):
        message = EmailMessage()
        message["From"], message["Subject"] = "dora@example.net", f"N{number:04}"
        message.set_content(body)
        stored = mailbox.mboxMessage(message)
        stored.set_flags("RF" if number % 2 else "")
        box.add(stored)
    box.close()


class Transfer(Case):
    def setUp(self):
        super().setUp()
        self.bridge, self.files = self.simulate(), self.folder / "files"
        self.files.mkdir()
        self.init(self.bridge, preset="autonomous", storage="live")
        self.ok("clients", "add", "default", "--tools", "mail,transfer", *PROOF)
        self.ok("policy", "constraints", "set", "--import-dirs", self.files, "--export-dirs", self.files, *PROOF)
        self.importing = ("import", self.files / "in.MBOX", "--mailbox", "Archive", "--json")
        self.exporting = ("export", self.files / "out.mbox", "--query", "in:archive from:dora", "--json")

    def exported(self):
        box = mailbox.mbox(self.files / "out.mbox", create=False)
        self.addCleanup(box.close)
        return sorted(box, key=lambda message: message["Subject"])

    def kill(self, command, is_under_way):
        child = self.start(*self.program, *command)
        until(is_under_way)
        child.kill()
        child.wait()
        latest = self.call("operations_status")["operations"][0]["operation"]
        self.assertIn("Repeat the call", self.call("operations_status", operation=latest)["message"])

    def test_python_reads_our_mbox_and_we_read_its(self):
        write_mbox(self.files / "in.MBOX", 2)
        self.assertEqual(json.loads(self.ok(*self.importing))["imported"], 2)
        self.assertEqual(self.ok(*self.exporting[:-1]), "2 transferred, 0 skipped, 0 failed.\n")
        self.assertEqual([set(message.get_flags()) for message in self.exported()], [set("O"), set("ROF")])
        for message in self.exported():
            # Python leaves the quoting of a "From " line in.
            self.assertEqual(message.get_payload(decode=True).decode().replace(">From", "From"), BODY)
        self.refused(1, "nothing is overwritten", *self.exporting)

    def test_a_killed_transfer_goes_on_with_no_duplicate_and_no_gap(self):
        write_mbox(self.files / "in.MBOX", 900)
        imap = self.enterContext(imaplib.IMAP4(self.bridge["host"], self.bridge["imap_port"]))
        imap.starttls(ssl.create_default_context(cafile=self.bridge["certificate"]))
        imap.login(self.bridge["username"], self.bridge["password"])
        self.kill(self.importing, lambda: int(imap.select("Archive", readonly=True)[1][0]) > 250)
        self.assertGreater(json.loads(self.ok(*self.importing))["resumed"], 0)
        self.kill(self.exporting, lambda: any(b"N0" in part.read_bytes() for part in self.files.glob(".*.part")))
        self.assertFalse((self.files / "out.mbox").exists())
        self.ok(*self.exporting)
        self.assertEqual([message["Subject"] for message in self.exported()], [f"N{n:04}" for n in range(900)])
        self.assertEqual(sorted(path.name for path in self.files.iterdir()), ["in.MBOX", "out.mbox"])

    def test_a_disk_that_takes_no_more_leaves_no_file(self):
        write_mbox(self.files / "in.MBOX", 1, body=("x" * 70 + "\n") * 20_000)
        self.ok(*self.importing)

        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))

        for form in ("mbox", "eml"):
            command = (*self.exporting, "--format", form)
            child = self.start(*self.program, *command, preexec_fn=limit, restore_signals=False, stderr=DEVNULL)
            self.assertRegex(json.load(child.stdout)["message"], "failed.*cannot be written.*disk's space")
            self.assertEqual([path.name for path in self.files.rglob("*") if path.is_file()], ["in.MBOX"])
