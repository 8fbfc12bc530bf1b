"""`drawbridge init`, with and without `--yes`."""

import hashlib
import json
import ssl
from pathlib import Path

from support import DRAWBRIDGE, KEY, PASSPHRASE, PROOF, Case, Terminal, write_secret


def fingerprint(bridge):
    return hashlib.sha256(ssl.PEM_cert_to_DER_cert(Path(bridge["certificate"]).read_text())).digest().hex(":").upper()


class Init(Case):
    def test_it_pins_each_mode_of_tls_and_prints_a_client_entry(self):
        for name, args, security in [("first", [], "starttls"), ("second", ["--implicit-tls"], "tls")]:
            bridge = self.simulate(*args)
            entry = self.init(bridge, account=name, tls_ca_file=None, fingerprint=fingerprint(bridge).lower())
            self.assertEqual(entry["mcpServers"]["drawbridge"]["command"], DRAWBRIDGE)
            account = next(one["account"] for one in self.owner("accounts") if one["id"] == name)
            for port in (account["imap"], account["smtp"]):
                self.assertEqual((port["security"], port["pin"]), (security, fingerprint(bridge)))

    def test_several_accounts_keep_their_own_mail(self):
        (self.folder / "mail/INBOX").mkdir(parents=True)
        (self.folder / "mail/INBOX/1.eml").write_text("From: boss@example.net\nSubject: Budget\n\nSoon.\n")
        self.init(self.simulate(), account="home")
        self.init(self.simulate(mail=self.folder / "mail"), account="work", preset=None)
        self.owner("sync", "--wait")
        self.assertEqual(self.subjects(account="home"), ["Lunch on Friday"])
        self.assertEqual(self.subjects(account="work"), ["Budget"])
        self.assertRegex(self.call("messages_list", mailbox="INBOX")["message"], "home.*work")
        self.owner("accounts", "remove", "home")
        self.assertEqual(self.subjects(), ["Budget"])

    def test_what_is_missing_or_wrong_is_named_and_nothing_is_saved(self):
        bridge = self.simulate()
        wrong = write_secret(self.folder / "wrong", "not it")
        exposed = write_secret(self.folder / "exposed", bridge["password"])
        (self.folder / "exposed").chmod(0o644)
        for status, pattern, changes in [
            (1, f"{fingerprint(bridge)}; .*--fingerprint", {"tls_ca_file": None}),
            (1, "no password was sent", {"tls_ca_file": None, "fingerprint": "0" * 64}),
            (1, "not your Proton password", {"secret_ref": wrong}),
            (1, "chmod 600", {"secret_ref": exposed}),
            (1, "UNSET is not set", {"secret_ref": "env:UNSET"}),
            (2, "env:VAR or file:PATH", {"secret_ref": bridge["password"]}),
            (2, "--preset", {"preset": None}),
            (2, "--username", {"username": None}),
            (1, "64 hex digits", {"key_ref": wrong}),
        ]:
            with self.subTest(pattern):
                result = self.refused(status, pattern, "init", "--yes", *self.flags(bridge, **changes), *PROOF)
                self.assertNotIn(bridge["password"], result.stderr)
                self.refused(1, "drawbridge init", "accounts")
        self.refused(2, "passphrase", "init", "--yes", *self.flags(bridge))
        self.refused(2, "needs a terminal.*--yes", "init")

    def test_a_second_init_needs_proof(self):
        bridge = self.simulate()
        self.init(bridge, preset="reader")
        self.refused(3, "passphrase", "init", "--yes", *self.flags(bridge, preset="autonomous"))
        self.assertIn("reader", (self.home / "policy.toml").read_text().split("\npreset =")[1].splitlines()[0])

    def wizard(self, bridge):
        secret = write_secret(self.folder / "password", bridge["password"])
        key = write_secret(self.folder / "key", KEY)
        wizard = Terminal(self, DRAWBRIDGE, "init", "--secret-ref", secret, "--key-ref", key)
        wizard.answer("User name: ", f" {bridge['username']} ")
        wizard.answer(r"account \[proton\]: ", "")
        wizard.answer(r"Host \[127.0.0.1\]: ", "")
        wizard.answer(r"IMAP port \[1143\]: ", "many")
        wizard.answer(r"(?s)try again.*IMAP port \[1143\]: ", bridge["imap_port"])
        wizard.expect(fingerprint(bridge))
        return wizard

    def test_the_wizard_asks_for_everything(self):
        bridge = self.simulate()
        wizard = self.wizard(bridge)
        wizard.answer(r"Trust.*\[y/N\]: ", "y")
        wizard.answer(r"SMTP port \[1025\]: ", bridge["smtp_port"])
        wizard.answer(r"choice \[assistant\]: ", "1")
        wizard.answer(r"choice \[index\]: ", "Metadata")
        wizard.answer("New passphrase.*: ", "short", hidden=True)
        wizard.expect("at least 8")
        for again in ("mistyped", PASSPHRASE):
            wizard.answer("New passphrase.*: ", PASSPHRASE, hidden=True)
            wizard.answer("The same again: ", again, hidden=True)
        wizard.answer(r"screen is locked\? \[y/N\]: ", "y")
        self.assertEqual(wizard.finish(), 0, wizard.shown)
        self.assertIn("mcpServers", wizard.shown)
        self.assertNotIn(PASSPHRASE, wizard.shown)
        policy = self.owner("policy", "show")
        values = {row["id"]: row["value"] for row in policy["actions"] + policy["constraints"]}
        self.assertEqual((values["send"], values["lock_on_screen_lock"]), ("deny", "false"))
        self.assertEqual(self.owner("sync", "--wait")[0]["account"]["storage"], "metadata")
        self.assertEqual(self.subjects(), ["Lunch on Friday"])

    def test_return_does_not_trust_a_certificate(self):
        wizard = self.wizard(self.simulate())
        wizard.answer(r"Trust.*\[y/N\]: ", "")
        self.assertEqual(wizard.finish(), 1)
        self.assertEqual(json.loads(self.attempt("accounts", "--json").stdout)["error"], "not_configured")
