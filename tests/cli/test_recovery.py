"""What goes wrong around Drawbridge: each fault names its next step, and a running host picks up once it is mended."""

import subprocess

from support import DRAWBRIDGE, PASSPHRASE, PROOF, Case, Relay, Terminal, until, write_secret

LUNCH = ["Lunch on Friday"]


class Recovery(Case):
    def setUp(self):
        super().setUp()
        bridge = self.simulate()
        self.ports = {name: bridge[name] for name in ("imap_port", "smtp_port")}
        self.relays = {name: Relay(port) for name, port in self.ports.items()}
        self.addCleanup(self.unplug)
        self.bridge = {**bridge, **{name: relay.port for name, relay in self.relays.items()}}

    def unplug(self):
        for relay in self.relays.values():
            relay.close()

    def plug(self, ports):
        for name, relay in self.relays.items():
            relay.open(ports[name])

    def problem(self):
        return self.owner("accounts")[0]["problem"]

    def assert_recovers(self):
        until(lambda: self.problem() is None and self.subjects() == LUNCH)
        until(lambda: self.doctor()["account:proton"]["health"] == "ok")

    def test_bridge_is_down(self):
        self.unplug()
        self.refused(4, "Bridge.*running|start.*Bridge", "init", "--yes", *self.flags(self.bridge), *PROOF)
        self.plug(self.ports)
        self.init(self.bridge)
        self.serve()
        self.owner("sync", "--wait")
        self.unplug()
        self.refused(4, "Bridge.*running|start.*Bridge", "sync", *PROOF)
        self.assertEqual(self.doctor()["imap:proton"]["health"], "failed")
        self.assertEqual(self.subjects(), LUNCH)
        self.plug(self.ports)
        self.assert_recovers()

    def test_the_password_is_wrong(self):
        self.init(self.bridge)
        write_secret(self.folder / "password", "an old one")
        self.serve()
        self.assertEqual(until(self.problem)["error"], "login_refused")
        self.assertIn("drawbridge init", self.doctor()["account:proton"]["detail"])
        self.assertEqual(self.call("messages_list", mailbox="INBOX").get("error", "login_refused"), "login_refused")
        write_secret(self.folder / "password", f"\ufeff {self.bridge['password']}\r\n")
        self.assert_recovers()

    def test_the_certificate_has_changed(self):
        self.init(self.bridge)
        self.serve()
        self.owner("sync", "--wait")
        # In a new folder, since two simulators that start together can number their inboxes alike.
        (later := self.folder / "later/Folders/Later").mkdir(parents=True)
        (later / "1.eml").write_text("From: bo@example.net\nSubject: Later\n\nHello.\n")
        other = self.simulate(mail=self.folder / "later")
        self.unplug()
        self.plug(other)
        self.refused(1, "certificate.*drawbridge init", "sync", *PROOF)
        self.assertIn("drawbridge init --account proton", self.doctor()["imap:proton"]["detail"])
        self.refused(1, "--fingerprint", "init", "--yes", *PROOF)
        self.owner("init", "--yes", "--tls-ca-file", other["certificate"])
        until(lambda: self.problem() is None and self.call("messages_search", query="subject:Later").get("total"))

    def test_the_key_is_missing(self):
        self.init(self.bridge)
        away = (self.folder / "key").rename(self.folder / "away")
        host = self.serve()
        self.assertIn("key cannot be read", host.stderr.readline())
        self.assertEqual(self.call("messages_list", mailbox="INBOX")["error"], "secret_unavailable")
        self.assertEqual(self.doctor()["setup"]["health"], "failed")
        away.rename(self.folder / "key")
        until(lambda: self.subjects() == LUNCH)

    def start_keyring(self):
        """A real Secret Service, on a bus of its own."""
        bus = self.start_session_bus()
        command = ["gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"]
        keyring = self.start(*command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL)
        with keyring.stdin:
            keyring.stdin.write("the login password")
        ask = ["dbus-send", "--print-reply", "--dest=org.freedesktop.secrets", "/", "org.freedesktop.DBus.Peer.Ping"]
        until(lambda: subprocess.run(ask, env=self.env, capture_output=True, check=False).returncode == 0)
        return keyring, bus

    def test_the_credential_store_is_missing(self):
        init = ["init", "--yes", *self.flags(self.bridge, secret_ref=None, key_ref=None), *PROOF]
        (self.folder / "password").unlink()
        password = self.bridge["password"]
        self.refused(1, "credential store.*--secret-ref", *init, input=password)
        services = self.start_keyring()
        self.ok(*init, input=password)
        for service in services:
            service.terminate()
            service.wait()

        self.serve()
        self.assertIn("credential store", self.call("messages_list", mailbox="INBOX")["message"])
        self.assertIn("credential store", self.doctor()["setup"]["detail"])
        self.start_keyring()
        until(lambda: self.subjects() == LUNCH)
        for file in filter(lambda path: path.is_file(), self.folder.rglob("*")):
            for planted in (password, PASSPHRASE, "harbour"):
                self.assertNotIn(planted.encode(), file.read_bytes(), file)

    def test_the_wizard_asks_again_for_a_mistyped_password(self):
        self.start_keyring()
        flags = self.flags(self.bridge, secret_ref=None, key_ref=None, account="proton", storage="index")
        wizard = Terminal(self, DRAWBRIDGE, "init", *flags, *PROOF)
        wizard.answer("Password that Bridge shows.*: ", "mistyped", hidden=True)
        wizard.answer("(?s)refused.*Password that Bridge shows.*: ", f" {self.bridge['password']} ", hidden=True)
        wizard.answer(r"\[y/N\]: ", "")
        self.assertEqual(wizard.finish(), 0, wizard.shown)
        self.assertNotIn(self.bridge["password"], wizard.shown)
        self.assertEqual(self.owner("sync", "--wait")[0]["progress"]["messages"], 1)
